"""Some of a flat vector's blocks, and their numbers packed end to end.

Most of a network's tables have a row for each function or unit type in the game, and a map offers
few of them. The other rows never get a gradient, so they need not be sent or stepped.
"""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from sc2agent.checkpoints import Vector

LEAST_WIDTH = 128
MOST_BLOCKS = 4096  # A longer vector has wider blocks.


@dataclass(frozen=True)
class Blocks:
    """A set of the blocks of a vector of `size` numbers. The vector's last block may be short."""

    size: int
    bits: int = 0  # The lowest stands for the first block.

    @classmethod
    def all(cls, size: int) -> Self:
        return cls(size, 2 ** len(range(0, size, cls(size).width)) - 1)

    @cached_property
    def width(self) -> int:
        return max(LEAST_WIDTH, -(-self.size // MOST_BLOCKS))

    @cached_property
    def packed_size(self) -> int:
        return self._count_before(self.size)

    @property
    def is_all(self) -> bool:
        return self.packed_size == self.size

    def __or__(self, other: Self) -> Self:
        return type(self)(self.size, self.bits | other.bits)

    def covering(self, vector: Vector) -> Self:
        """These blocks, and any other in which the vector is not all zero."""
        if self.is_all:
            return self
        starts = np.arange(0, self.size, self.width)
        # As integers, which is faster. The shift drops the sign, so that -0.0 is zero too.
        is_used = np.bitwise_or.reduceat(vector.view(np.uint32), starts) << 1 != 0
        used = int.from_bytes(np.packbits(is_used, bitorder="little").tobytes(), "little")
        return self | type(self)(self.size, used)

    def views(self, vector: Vector) -> list[Vector]:
        """Into a whole vector, one for each run of adjoining blocks."""
        if vector.shape != (self.size,):
            raise ValueError(f"Expected a vector of {self.size} numbers, not {vector.shape}.")
        return [vector[run] for run in _runs(self)]

    def locate(self, part: slice) -> slice:
        """Where a part of the whole vector lies in the packed one."""
        return slice(self._count_before(part.start), self._count_before(part.stop))

    def pack(self, vector: Vector) -> Vector:
        """May share the vector's memory."""
        return vector if self.is_all else np.concatenate([vector[:0], *self.views(vector)])

    def repack(self, packed: Vector, wider: Self, rest: Vector | None = None) -> Vector:
        """A copy, packed for a set that includes this one.

        The added blocks are taken from the whole vector `rest`, or else are zero.
        """
        if rest is None:
            repacked = np.zeros(wider.packed_size, np.float32)
        else:
            repacked = np.concatenate([rest[:0], *wider.views(rest)])
        for run in _runs(self):
            repacked[wider.locate(run)] = packed[self.locate(run)]
        return repacked

    def unpack(self, packed: Vector, rest: Vector | None = None) -> Vector:
        """A new whole vector. The other blocks are those of `rest`, or else are zero."""
        return self.repack(packed, self.all(self.size), rest)

    def _count_before(self, position: int) -> int:
        width = self.width
        block, offset = divmod(position, width)
        earlier = self.bits & ((1 << block) - 1)
        return earlier.bit_count() * width + offset * (self.bits >> block & 1)


@lru_cache(maxsize=16)
def _runs(blocks: Blocks) -> tuple[slice, ...]:
    width, runs = blocks.width, re.finditer("1+", f"{blocks.bits:b}"[::-1])
    return tuple(slice(run.start() * width, min(run.end() * width, blocks.size)) for run in runs)
