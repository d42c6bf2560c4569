"""Between weights by name and the one flat vector that the server works on."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]

#: What the names of a separate critic's torso begin with, and those of any network's value head.
CRITIC, VALUE = "critic/", "value"
#: A dense layer that is stored with a row for each output, whose last entry is the bias.
FUNCTION_HEAD = "function_head/vectors"


def has_critic(names: Iterable[str]) -> bool:
    """Whether the arrays of these names include a separate critic's."""
    return any(name.startswith(CRITIC) for name in names)


@dataclass(frozen=True)
class Layout:
    """The shape of each named array. In the vector they lie raveled, in order of name."""

    shapes: Mapping[str, tuple[int, ...]]

    @classmethod
    def of(cls, weights: Mapping[str, Vector]) -> "Layout":
        return cls({name: array.shape for name, array in weights.items()})

    @cached_property
    def size(self) -> int:
        return sum(math.prod(shape) for shape in self.shapes.values())

    @cached_property
    def slices(self) -> dict[str, slice]:
        """Where each array lies in the vector, in that order."""
        slices, start = {}, 0
        for name, shape in sorted(self.shapes.items()):
            slices[name] = slice(start, start := start + math.prod(shape))
        return slices

    def flatten(self, weights: Mapping[str, Vector]) -> Vector:
        arrays = [weights[name].ravel() for name in self.slices]
        return np.concatenate(arrays, dtype=np.float32)

    def split(self, vector: Vector) -> dict[str, Vector]:
        """Views into the vector, by name."""
        return {name: vector[part].reshape(self.shapes[name]) for name, part in self.slices.items()}
