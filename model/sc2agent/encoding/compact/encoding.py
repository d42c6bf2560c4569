"""All that `compact` reads of an observation, and how its choices of a point map to pixels."""

import numpy as np

from sc2agent.encoding.aims import MINIMAP, SCREEN, Aims
from sc2agent.encoding.compact.grid import CELLS, GRID, SIDE, SUBGRID
from sc2agent.encoding.compact.minimap import MINIMAP_LAYERS, describe_minimap
from sc2agent.encoding.compact.pickups import describe_pickups
from sc2agent.encoding.compact.pools import find_pools
from sc2agent.encoding.compact.room import find_room
from sc2agent.encoding.compact.scalars import describe_player
from sc2agent.encoding.compact.screen import describe_screen
from sc2agent.encoding.compact.top_units import top_units
from sc2agent.encoding.compact.unit_counts import count_producers, count_units
from sc2agent.encoding.compact.units import Floats, Ints, describe_units, relate_to_each_other
from sc2agent.encoding.encoding import Encoding, Inputs
from sc2agent.unit_kinds import type_rows
from sc2sim.interface import Interface, Observation, Panel

MOST_UNITS = 128


class CompactEncoding(Encoding):
    """A point is a unit, or a cell of the ground and then a spot within it. Cells come first."""

    padded = (*Encoding.padded, "types", "units", "pixels", "pools", "prior")

    @property
    def interface(self) -> Interface:
        return Interface(self.spec.screen, self.spec.minimap, (), MINIMAP_LAYERS, MOST_UNITS)

    def describe(self, observation: Observation, aims: Aims) -> Inputs:
        screen, slots = self.spec.screen, max(observation.unit_count.max(), 1)
        aim = aims[:, SCREEN].copy()
        everyone = describe_units(observation, aim, screen, slots)
        units, room = top_units(everyone), find_room(everyone, screen)
        relate_to_each_other(units.features, units.counts)
        describe_pickups(units, aim, screen)
        pools = find_pools(units)
        minimap = describe_minimap(observation.minimap, aims[:, MINIMAP].copy())
        return {
            "counts": units.counts.copy(),
            "types": units.types,
            "units": units.features,
            "pixels": units.pixels,
            "pools": pools.members,
            "pool_gains": pools.gains,
            "pool_sizes": pools.sizes,
            "prior": pools.prior,
            "room": room,
            "screen_cells": describe_screen(everyone, room),
            "minimap_cells": minimap.cells,
            "landmarks": minimap.landmarks,
            "bearings": minimap.bearings,
            "player": describe_player(observation),
            "selected_type": type_rows(observation.panel[:, Panel.unit_type]),
            "focus": everyone.focus,
            "unit_counts": count_units(observation, everyone),
            "producers": count_producers(observation, everyone),
        }

    def point_choices(self, name: str, pixels: Ints, inputs: Inputs) -> Ints:
        last_pixel = np.subtract(self.size_of(name), 1)
        x, y = np.round(pixels * (SIDE - 1) / last_pixel).astype(np.int32).T
        target, spot = y // SUBGRID * GRID + x // SUBGRID, y % SUBGRID * SUBGRID + x % SUBGRID
        if name == "screen":
            hit = (inputs["prior"] > 0) & (inputs["pixels"] == pixels[:, None]).all(axis=-1)
            target = np.where(hit.any(axis=1), CELLS + hit.argmax(axis=1), target)
        return np.stack([target, spot], axis=1)

    def probs_by_pixel(self, name: str, probs: Floats, inputs: Inputs) -> Floats:
        """Spreads each cell's share evenly, since only the chosen cell's spots are ever scored."""
        columns, rows = (np.arange(side) * GRID // side for side in self.size_of(name))
        cells = rows[:, None] * GRID + columns
        by_pixel = probs[:, cells] / np.bincount(cells.ravel())[cells].astype(np.float32)
        if name == "screen":
            x, y = np.moveaxis(inputs["pixels"], -1, 0)
            np.add.at(by_pixel, (np.arange(len(probs))[:, None], y, x), probs[:, CELLS:])
        return by_pixel
