"""The weights and their optimiser, kept packed so that an update costs only what it changes."""

from collections.abc import Iterable

from sc2agent.checkpoints import Vector
from sc2agent.rl.optimizers import Group, OptimizerState, make_optimizer
from sc2agent.server.blocks import Blocks
from sc2agent.settings import OptimizerSpec

#: Past this share of the vector, all of it counts as live. `base` would cost more memory than
#: packing the weights and two moments saves.
MOST_LIVE_SHARE = 2 / 3


class Parameters:
    """Steps only the live blocks: those that have had a gradient, or came with statistics.

    A step of the whole vector would leave the others exactly as they are. No vector is written
    to once it is `packed` or `base`, so a reader may keep them.
    """

    def __init__(self, spec: OptimizerSpec, weights: Vector, state: OptimizerState) -> None:
        live = Blocks(weights.size)
        for moment in state.moments.values():
            live = live.covering(moment)
        self.live = live = _rounded_up(live)
        self.packed = live.pack(weights)
        self.base = None if live.is_all else weights  # Whole, but out of date in the live blocks.
        self._optimizer = make_optimizer(spec, weights.size, state)
        self._optimizer.rearrange(live.pack)

    def optimizer_state(self) -> OptimizerState:
        """With whole vectors, which later steps don't touch."""
        return self._optimizer.state(self.live.unpack)

    def step(self, gradient: Vector, blocks: Blocks, groups: Iterable[Group]) -> None:
        """The gradient is packed for `blocks`. The groups' parts are of the whole vector."""
        if blocks != self.live:
            self._grow(_rounded_up(self.live | blocks))
        if blocks != self.live:
            gradient = blocks.repack(gradient, self.live)
        located = [each._replace(parts=[*map(self.live.locate, each.parts)]) for each in groups]
        self.packed = self._optimizer.step(self.packed, gradient, located)

    def _grow(self, wider: Blocks) -> None:
        if wider != self.live:
            self._optimizer.rearrange(lambda moment: self.live.repack(moment, wider))
            self.packed = self.live.repack(self.packed, wider, self.base)
            self.live, self.base = wider, None if wider.is_all else self.base


def _rounded_up(live: Blocks) -> Blocks:
    return Blocks.all(live.size) if live.packed_size > MOST_LIVE_SHARE * live.size else live
