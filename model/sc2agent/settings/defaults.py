"""The defaults that depend on the map, the network or the game."""

from collections.abc import Mapping
from typing import Any

from sc2agent.settings.stage import StageSettings
from sc2sim.scenarios import Scenario

PAPER_NETWORKS = ("Baseline", "PlusFC", "PlusConv")
COMBAT_MAPS = ("DefeatRoaches", "DefeatZerglingsAndBanelings")
LONG_MAPS = ("CollectMineralsAndGas", "BuildMarines", "Simple64")

_PLAIN_COMPACT: dict[str, tuple[Any, ...]] = {"network": ("compact",), "exploration": ("sample",)}
_TRAINED_ALONE: dict[str, tuple[Any, ...]] = {"starts_trained": (True,), "members": (1,)}
_FRESH_A3C: dict[str, tuple[Any, ...]] = {"algorithm": ("a3c",), "starts_trained": (False,)}
_FRESH_SHARDS: dict[str, tuple[Any, ...]] = {
    "map": ("CollectMineralShards",),
    "starts_trained": (False,),
}

#: Each row is (when, then): when a stage has one of the listed values for every key on the left,
#: it gets the defaults on the right. A later row beats an earlier one and sees what that one set.
#: What the user wrote beats them all. A map of the user's counts as its `closest_map`.
DEFAULTS: list[tuple[dict[str, tuple[Any, ...]], dict[str, Any]]] = [
    ({"game": ("sim",)}, {"randomize": True}),
    # Where `ppo` measures better than `a3c`. See docs/results.md.
    ({**_PLAIN_COMPACT, "map": COMBAT_MAPS, "starts_trained": (True,)}, {"algorithm": "ppo"}),
    ({**_PLAIN_COMPACT, **_TRAINED_ALONE, "map": ("Simple64",)}, {"algorithm": "ppo"}),
    ({**_PLAIN_COMPACT, **_FRESH_SHARDS}, {"algorithm": "ppo"}),
    ({**_PLAIN_COMPACT, "game": ("starcraft",)}, {"algorithm": "ppo"}),
    # There is little to explore here, so long steps and frequent updates win.
    (
        {"map": ("MoveToBeacon",), "network": ("compact",)},
        {
            "discount": 0.95,
            "games_per_actor": 32,
            "learning_rate": 6e-3,
            "entropy": 0.003,
            "target_balance": 0.003,
            "value_weight": 0.5,
        },
    ),
    # With a lower discount the agent skips the last few, and so never gets the next wave.
    (
        {"map": ("CollectMineralShards", "FindAndDefeatZerglings")},
        {"discount": 0.997, "reward_scale": 0.2},
    ),
    # With less entropy it reaches 80 sooner, and then stays near 95.
    (
        {"map": ("CollectMineralShards",)},
        {"learning_rate": 3e-3, "value_weight": 1.0, "target_balance": 0.005},
    ),
    (
        {"map": ("FindAndDefeatZerglings",)},
        {"entropy": 0.005, "entropy_decay": 1.0, "target_balance_decay": 1.0},
    ),
    # Attacks settle on the ground without the pull, and stay scattered if it lasts.
    (
        {"map": ("DefeatRoaches",)},
        {
            "reward_scale": 0.1,
            "learning_rate": 2e-3,
            "gae_lambda": 0.9,
            "value_weight": 0.5,
            "entropy": 0.01,
            "entropy_decay": 1.0,
            "target_balance": 0.03,
            "target_balance_decay": 1.0,
        },
    ),
    ({"map": ("DefeatZerglingsAndBanelings",)}, {"reward_scale": 0.05}),
    ({"map": ("CollectMineralsAndGas",)}, {"reward_scale": 0.002}),
    ({"map": ("BuildMarines",)}, {"reward_scale": 0.1}),
    # Rewards come late here, and episodes are dear.
    (
        {"map": LONG_MAPS},
        {"discount": 0.998, "gae_lambda": 0.95, "games_per_actor": 32, "eval_episodes": 32},
    ),
    ({"map": ("Simple64",)}, {"reward": "win_loss", "discount": 0.999}),
    ({"map": ("Simple64",), "reward": ("score",)}, {"reward_scale": 0.005}),
    # Where a gradient is mostly noise, a larger batch loses nothing, and each step costs less.
    ({**_FRESH_A3C, "map": ("DefeatRoaches",)}, {"games_per_actor": 128, "learning_rate": 3e-3}),
    ({**_FRESH_A3C, "map": LONG_MAPS}, {"games_per_actor": 64, "unroll": 32}),
    # With a short horizon, RL would undo the teacher's work for the nearest reward.
    (
        {"is_taught": (True,)},
        {
            "unroll": 48,
            "gae_lambda": 0.97,
            "learning_rate": 4e-4,
            "entropy": 0.0,
            "target_balance": 0.0,
            "value_weight": 0.5,
            "value_coupling": 0.2,
            "label_smoothing": 0.01,
        },
    ),
    (
        {"algorithm": ("ppo",), "network": ("compact",)},
        {"critic": "separate", "ppo_minibatch": 512, "value_weight": 0.5},
    ),
    (
        {"algorithm": ("ppo",), "map": ("MoveToBeacon",)},
        {"learning_rate": 3e-3, "ppo_minibatch": 256},
    ),
    (
        {"algorithm": ("ppo",), **_FRESH_SHARDS},
        {"entropy": 0.005, "entropy_decay": 1.0, "target_balance_decay": 1.0},
    ),
    # A flank or a bait pays late. With shorter returns, the critic's errors undo it.
    (
        {"algorithm": ("ppo",), "map": COMBAT_MAPS},
        {
            "games_per_actor": 32,
            "unroll": 64,
            "discount": 0.995,
            "gae_lambda": 0.97,
            "learning_rate": 1.5e-3,
        },
    ),
    (
        {"algorithm": ("ppo",), "map": COMBAT_MAPS, "starts_trained": (True,)},
        {"entropy": 0.002, "entropy_decay": 0.0, "target_balance": 0.0, "learning_rate_decay": 0.8},
    ),
    # Unheld, the policy gives up its flank, and its entropy, before it has learned to aim. Held
    # to the end, it only draws level with its teacher.
    (
        {"algorithm": ("ppo",), "map": ("DefeatRoaches",), "starts_trained": (True,)},
        {
            "learning_rate": 1.2e-3,
            "entropy": 0.005,
            "entropy_decay": 1.0,
            "anchor_weight": 0.01,
            "anchor_decay": 1.0,
        },
    ),
    # Its agents have almost no entropy, so one long step can flip a whole tactic.
    ({"algorithm": ("ppo",), "map": ("DefeatZerglingsAndBanelings",)}, {"learning_rate": 6e-4}),
    # A critic that has not seen this policy on this map gives advantages that are mostly noise.
    (
        {**_TRAINED_ALONE, "critic": ("separate",), "is_taught": (False,)},
        {"value_warmup": 0.03},
    ),
    # One random click in a hundred would lose a long game.
    (
        {"is_taught": (True,), "map": LONG_MAPS},
        {"unroll": 64, "learning_rate": 1e-4, "label_smoothing": 0.001},
    ),
    # The advantages here are mostly the critic's error, and a policy left to them drifts to ruin.
    ({**_TRAINED_ALONE, "map": LONG_MAPS}, {"anchor_weight": 0.3}),
    (
        {"algorithm": ("ppo",), "starts_trained": (True,), "map": LONG_MAPS},
        {
            "unroll": 128,
            "ppo_epochs": 1,
            "ppo_minibatch": 1024,
            "gae_lambda": 0.97,
            "learning_rate": 2e-4,
            "entropy": 0.0,
            "target_balance": 0.0,
        },
    ),
    # Its labels are slow, so they must make many gradients.
    ({"is_taught_by_code": (True,)}, {"games_per_actor": 16}),
    ({"league": (True,)}, {"opponent": "medium"}),
    ({"exploration": ("epsilon_greedy",)}, {"epsilon": 0.1}),
    # With whole steps for their wide layers, one function has all the probability before the
    # first few rewards have come.
    (
        {"network": PAPER_NETWORKS},
        {
            "screen": 64,
            "minimap": 64,
            "games_per_actor": 2,
            "unroll": 16,
            "learning_rate": 1e-3,
            "full_step_inputs": 8,
            "entropy": 0.01,
            "value_weight": 0.5,
            "eval_episodes": 8,
            "checkpoint_seconds": 600,
            "keep_checkpoints": 2,
        },
    ),
    ({"network": PAPER_NETWORKS, "map": ("MoveToBeacon",)}, {"discount": 0.9, "gae_lambda": 0.9}),
    (
        {"network_kind": ("plug-in",)},
        {"screen": 32, "games_per_actor": 16, "eval_episodes": 32, "value_weight": 0.5},
    ),
    (
        {"network_kind": ("plug-in",), "map": ("MoveToBeacon",)},
        {"discount": 0.95, "learning_rate": 3e-3, "entropy": 0.003, "target_balance": 0.003},
    ),
    (
        {"game": ("starcraft",)},
        {
            "games_per_actor": 2,
            "unroll": 32,
            "learning_rate": 5e-4,
            "imitation_learning_rate": 5e-4,
            "eval_episodes": 8,
        },
    ),
    # Each of its steps is dear, and its batches are small.
    ({"game": ("starcraft",), "algorithm": ("ppo",)}, {"ppo_epochs": 4, "learning_rate": 2e-4}),
    (
        {"game": ("starcraft",), "algorithm": ("ppo",), "starts_trained": (False,)},
        {"learning_rate": 2e-3},
    ),
    # The map's reset doesn't bring back a mineral field that was mined out.
    ({"game": ("starcraft",), "map": ("BuildMarines",)}, {"relaunch_episodes": 1}),
    ({"game": ("starcraft",), "map": ("Simple64",)}, {"relaunch_episodes": 10}),
]


def with_defaults(given: Mapping[str, Any]) -> StageSettings:
    """A stage from the keys that its user gave. Raises pydantic's ValidationError."""
    stage = StageSettings.model_validate(given)
    if stage.scenario:  # Its file is read once.
        given = {**given, "map": stage.map, "scenario": stage.scenario}
    defaults: dict[str, Any] = {"opponent": stage.ladder[-1]} if stage.ladder else {}
    for when, then in DEFAULTS:
        facts = {key: getattr(stage, "closest_map" if key == "map" else key) for key in when}
        if all(facts[key] in values for key, values in when.items()):
            defaults |= then
            stage = StageSettings.model_validate({**defaults, **given})
    if stage.scenario:
        defaults["reward_scale"] = 1 / _usual_reward(stage.scenario)
    return StageSettings.model_validate({**defaults, **given})


def _usual_reward(scenario: Scenario) -> float:
    """The most points for one event: a unit, 50 hit points, 500 minerals, or 10 seconds."""
    score = scenario.score
    events = [*score.kill.values(), *score.lose.values(), *score.make.values()]
    events += [50 * score.damage, 500 * score.minerals, 500 * score.gas, 10 * score.second]
    return max(map(abs, events)) or max(abs(score.victory), abs(score.defeat)) or 1.0


def rehearsal_settings(stage: StageSettings, map: str) -> StageSettings:
    """How a stage rehearses another map: by its own algorithm, with that map's defaults."""
    shared = {"name", "steps", "game", "network", "algorithm", "critic", "race", "opponent_race"}
    return with_defaults({**stage.model_dump(include=shared), "map": map, "fine_tune": True})
