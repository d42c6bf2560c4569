"""What the paper's networks read: feature layers. They point at pixels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sc2agent.encoding.aims import Aims
from sc2agent.encoding.encoding import Encoding, Inputs
from sc2agent.unit_kinds import kinds_of
from sc2sim.interface import PAPER_MINIMAP_LAYERS, PAPER_SCREEN_LAYERS, Interface, Observation

LAYERS = {"screen": PAPER_SCREEN_LAYERS, "minimap": PAPER_MINIMAP_LAYERS}


class PaperEncoding(Encoding):
    @property
    def interface(self) -> Interface:
        return Interface(
            self.spec.screen, self.spec.minimap, LAYERS["screen"], LAYERS["minimap"], max_units=0
        )

    def describe(self, observation: Observation, aims: Aims) -> Inputs:
        return {
            "screen": _with_kinds(observation.screen, LAYERS["screen"]),
            "minimap": _with_kinds(observation.minimap, LAYERS["minimap"]),
            "player": observation.player.copy(),
        }

    def point_choices(self, name: str, pixels: NDArray[Any], inputs: Inputs) -> NDArray[Any]:
        width, _ = self.size_of(name)
        return pixels[:, 1:] * width + pixels[:, :1]

    def probs_by_pixel(self, name: str, probs: NDArray[Any], inputs: Inputs) -> NDArray[Any]:
        width, height = self.size_of(name)
        return probs.reshape(-1, height, width)


def _with_kinds(layers: NDArray[np.int16], names: tuple[str, ...]) -> NDArray[np.int16]:
    """A copy of `layers` [B, layer, y, x] with unit types as kinds. It stays small until used."""
    encoded = layers[:, : len(names)].copy()  # Any others are a teacher's.
    if "unit_type" in names:
        index = names.index("unit_type")
        encoded[:, index] = kinds_of(layers[:, index])
    return encoded
