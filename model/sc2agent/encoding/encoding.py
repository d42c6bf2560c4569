"""What every network's encoding does, and what each must say for itself."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from sc2agent.encoding.aims import Aims
from sc2agent.encoding.arguments import digits_of
from sc2agent.encoding.repertoire import Repertoire
from sc2agent.settings import NetworkSpec
from sc2sim.actions import POINT_ARGUMENTS, Action
from sc2sim.interface import Interface, Observation

#: Arrays by name, with one row per state, but for `functions`: the repertoire's ids.
Inputs = dict[str, NDArray[Any]]

#: No network makes more choices for one action.
MAX_CHOICES = 24
#: The logit of an option that is not allowed. Minus infinity times a probability of 0 is NaN.
MASKED = -1e9


class Encoding(ABC):
    #: The inputs whose second axis has slots, of which some steps need more than others.
    padded: ClassVar[tuple[str, ...]] = ("available",)

    def __init__(self, spec: NetworkSpec) -> None:
        self.spec = spec

    @property
    @abstractmethod
    def interface(self) -> Interface:
        """What a game must fill in."""

    @abstractmethod
    def describe(self, observation: Observation, aims: Aims) -> Inputs:
        """Fresh arrays for the torso. Padding them with zeros must not change the outputs."""

    @abstractmethod
    def point_choices(self, name: str, pixels: NDArray[Any], inputs: Inputs) -> NDArray[Any]:
        """[B, choices]: those with which the network comes nearest to `pixels` [B, (x, y)]."""

    @abstractmethod
    def probs_by_pixel(self, name: str, probs: NDArray[Any], inputs: Inputs) -> NDArray[Any]:
        """[B, height, width], from the probabilities [B, N] of the point's first choice."""

    def encode(
        self,
        observation: Observation,
        repertoire: Repertoire,
        last_function: NDArray[np.int32],
        aims: Aims,
    ) -> Inputs:
        functions, available = repertoire.encode(observation.available)
        return {
            "functions": functions,
            "available": available,
            "last_function": last_function,
            **self.describe(observation, aims),
        }

    def choices_for(
        self, actions: NDArray[np.int32], inputs: Inputs
    ) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """The choices that come nearest to these actions, and in which rows they are allowed."""
        slots = inputs["available"] & (inputs["functions"] == actions[:, Action.function, None])
        *points, others = np.split(actions[:, 1:], 2 * np.arange(1, len(POINT_ARGUMENTS) + 1), 1)
        choices = [
            slots.argmax(axis=1, keepdims=True),
            *(
                self.point_choices(*each, inputs)
                for each in zip(POINT_ARGUMENTS, points, strict=True)
            ),
            digits_of(others, self.spec.queued),
        ]
        return np.concatenate(choices, axis=1, dtype=np.int32), slots.any(axis=1)

    def size_of(self, point: str) -> tuple[int, int]:
        """The width and height of what this argument points at."""
        return self.spec.minimap if point == "minimap" else self.spec.screen
