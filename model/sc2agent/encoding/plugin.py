"""What a user's network reads: the layers and units that it asks for, as the game gives them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sc2agent import plugins
from sc2agent.encoding.aims import Aims
from sc2agent.encoding.encoding import Encoding, Inputs
from sc2agent.settings import NetworkSpec
from sc2sim.interface import Interface, Observation, Unit


class PluginEncoding(Encoding):
    """A point is a pixel or, on the screen, one of the units. Pixels come first."""

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        body = plugins.find(spec.network)
        layers = tuple(body.screen_layers), tuple(body.minimap_layers)
        self._interface = Interface(spec.screen, spec.minimap, *layers, body.max_units)

    @property
    def interface(self) -> Interface:
        return self._interface

    def describe(self, observation: Observation, aims: Aims) -> Inputs:
        asked = self._interface  # The game may fill in more, for a teacher.
        units, size = observation.units[:, : asked.max_units].copy(), np.array(asked.screen)
        # pysc2 scales each axis as if it spanned the camera, which only the shorter one does.
        from_centre = (units[..., [Unit.x, Unit.y]] + 0.5 - size / 2) * size.min() / size
        return {
            "screen": observation.screen[:, : len(asked.screen_layers)].copy(),
            "minimap": observation.minimap[:, : len(asked.minimap_layers)].copy(),
            "player": observation.player.copy(),
            "units": units,
            "unit_mask": np.arange(asked.max_units) < observation.unit_count[:, None],
            "pixels": (from_centre + size / 2).clip(0, size - 1).astype(np.int32),
        }

    def point_choices(self, name: str, pixels: NDArray[Any], inputs: Inputs) -> NDArray[Any]:
        width, height = self.size_of(name)
        choice = pixels[:, 1] * width + pixels[:, 0]
        if name == "screen" and self._interface.max_units:
            hit = inputs["unit_mask"] & (inputs["pixels"] == pixels[:, None]).all(axis=-1)
            choice = np.where(hit.any(axis=1), width * height + hit.argmax(axis=1), choice)
        return choice[:, None]

    def probs_by_pixel(self, name: str, probs: NDArray[Any], inputs: Inputs) -> NDArray[Any]:
        width, height = self.size_of(name)
        by_pixel = probs[:, : width * height].reshape(-1, height, width).copy()
        if name == "screen":
            x, y = np.moveaxis(inputs["pixels"], -1, 0)
            np.add.at(by_pixel, (np.arange(len(probs))[:, None], y, x), probs[:, width * height :])
        return by_pixel
