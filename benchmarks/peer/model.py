"""Sample Factory's policies: masked by availability, and scored on the arguments that they use."""

from argparse import Namespace
from itertools import pairwise

import torch
from benchmarks.peer.heads import heads_for
from gymnasium import spaces
from sample_factory.algo.utils.action_distributions import TupleActionDistribution
from sample_factory.algo.utils.tensor_dict import TensorDict
from sample_factory.model.actor_critic import ActorCritic
from torch import Tensor, nn

from sc2agent.encoding.compact.grid import GRID
from sc2agent.encoding.compact.units import Feature

WIDTH, UNIT_WIDTH, OVERVIEW_WIDTH = 128, 48, 32
NEVER = -1e4
_VECTORS = ("figures", "available", "last_function")


def _layers(*widths: int) -> nn.Sequential:
    layers = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.ReLU()]
        nn.init.xavier_uniform_(layers[-2].weight)
        nn.init.zeros_(layers[-2].bias)
    return nn.Sequential(*layers)


def _output(outputs: int) -> nn.Linear:
    """Starts near zero, so that a new policy is near uniform."""
    layer = nn.Linear(WIDTH, outputs)
    nn.init.normal_(layer.weight, std=0.003)
    nn.init.zeros_(layer.bias)
    return layer


class Mlp(nn.Module):
    def __init__(self, seen: spaces.Dict, sizes: list[int]) -> None:
        super().__init__()
        self._names = list(seen)
        self.hidden = _layers(spaces.flatdim(seen), WIDTH, WIDTH)
        self.logits = _output(sum(sizes))

    def forward(self, seen: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        context = self.hidden(torch.cat([seen[name].flatten(1) for name in self._names], 1))
        return context, self.logits(context)


class Pointer(nn.Module):
    """`compact`'s design: pooled units give the context, and a click picks a cell or a unit."""

    def __init__(self, seen: spaces.Dict, sizes: list[int]) -> None:
        super().__init__()
        size = {name: spaces.flatdim(space) for name, space in seen.items()}
        self.units = _layers(seen["units"].shape[1], UNIT_WIDTH, UNIT_WIDTH)
        self.overview = _layers(size["minimap_cells"], OVERVIEW_WIDTH)
        summary = 3 * UNIT_WIDTH + OVERVIEW_WIDTH + sum(size[name] for name in _VECTORS)
        self.context = _layers(summary, WIDTH)
        cell_features = seen["screen_cells"].shape[0]
        self._parts = [sizes[0], GRID**2, cell_features, UNIT_WIDTH, sum(sizes[2:])]
        self.queries = _output(sum(self._parts))

    def forward(self, seen: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        units = seen["units"]
        keys, other = self.units(units), units[..., Feature.enemy] + units[..., Feature.neutral]
        members = torch.stack([units[..., Feature.selected], units[..., Feature.own], other], 1)
        shares = members / members.sum(-1, keepdim=True).clamp(min=1)
        overview = self.overview(seen["minimap_cells"].flatten(1) / 2)
        vectors = (seen[name].flatten(1) for name in _VECTORS)
        summary = [(shares @ keys).flatten(1), overview, *vectors]
        context = self.context(torch.cat(summary, 1))

        function, cells, cell_query, unit_query, rest = self.queries(context).split(self._parts, 1)
        cells = cells + 2 * (cell_query[:, None] @ seen["screen_cells"])[:, 0]
        # The ground, our units and the others start with equal mass.
        mass = (shares[:, 1] + shares[:, 2]) * GRID**2
        targets = (keys @ unit_query[:, :, None])[..., 0] + mass.log().clamp(min=NEVER)
        return context, torch.cat([function, cells, targets, rest], 1)


class Calls(TupleActionDistribution):
    def __init__(self, space: spaces.Tuple, logits: Tensor, used: Tensor) -> None:
        super().__init__(space, logits)
        self._used = used

    def _calc_log_probs(self, choices: list[Tensor]) -> Tensor:
        heads = zip(self.distributions, choices, strict=True)
        log_probs = torch.stack([head.log_prob(choice) for head, choice in heads], 1)
        return (log_probs * self._used[choices[0][:, 0].long()]).sum(1)

    def entropy(self) -> Tensor:
        odds_of_use = self.distributions[0].probs.detach() @ self._used
        entropies = torch.stack([head.entropy() for head in self.distributions], 1)
        return (entropies * odds_of_use).sum(1)


class Policy(ActorCritic):
    """The head does all the work, since the tail isn't shown the observation."""

    def __init__(self, cfg: Namespace, seen: spaces.Dict, actions: spaces.Tuple) -> None:
        super().__init__(seen, actions, cfg)
        heads = heads_for(cfg.env, cfg.setting)
        self._used = torch.tensor(heads.used, dtype=torch.float32)
        self.body = (Pointer if heads.points else Mlp)(seen, heads.sizes)
        self.value = nn.Sequential(_layers(WIDTH, 64), nn.Linear(64, 1))

    def device_for_input_tensor(self, name: str) -> torch.device:
        return torch.device("cpu")

    def type_for_input_tensor(self, name: str) -> torch.dtype:
        return torch.float32

    def forward_head(self, seen: dict[str, Tensor]) -> Tensor:
        context, logits = self.body(seen)
        functions = seen["available"].shape[1]
        masked = logits[:, :functions] + NEVER * (1 - seen["available"])
        return torch.cat([self.value(context), masked, logits[:, functions:]], 1)

    def forward_core(self, outputs: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
        return outputs, states

    def forward_tail(self, outputs: Tensor, values_only: bool, sample_actions: bool) -> TensorDict:
        result = TensorDict(values=outputs[:, 0])
        if not values_only:
            result["action_logits"] = logits = outputs[:, 1:]
            self.last_action_distribution = Calls(self.action_space, logits, self._used)
            self._maybe_sample_actions(sample_actions, result)
        return result

    def forward(self, seen: dict, states: Tensor, values_only: bool = False) -> TensorDict:
        result = self.forward_tail(self.forward_head(seen), values_only, sample_actions=True)
        result["new_rnn_states"] = states
        return result
