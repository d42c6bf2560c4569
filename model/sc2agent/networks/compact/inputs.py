"""All that `compact` reads of an observation. Needs no TensorFlow."""

import numpy as np

from sc2agent.networks.aims import MINIMAP, SCREEN, Aims
from sc2agent.networks.compact.minimap import MINIMAP_LAYERS, describe_minimap
from sc2agent.networks.compact.room import find_room
from sc2agent.networks.compact.scalars import describe_player
from sc2agent.networks.compact.screen import describe_screen
from sc2agent.networks.compact.top_units import slots_for, top_units
from sc2agent.networks.compact.unit_counts import count_units
from sc2agent.networks.compact.units import describe_units, relate_to_each_other
from sc2agent.settings import NetworkSpec
from sc2agent.unit_kinds import type_rows
from sc2sim.interface import Interface, Observation, Panel

MOST_UNITS = 128


def interface_for(spec: NetworkSpec) -> Interface:
    return Interface(spec.screen, spec.minimap, (), MINIMAP_LAYERS, MOST_UNITS)


def describe(observation: Observation, aims: Aims, spec: NetworkSpec) -> dict[str, np.ndarray]:
    slots = slots_for(observation.unit_count.max())
    everyone = describe_units(observation, aims[:, SCREEN].copy(), spec.screen, slots)
    units, room = top_units(everyone), find_room(everyone, spec.screen)
    relate_to_each_other(units.features, units.counts)
    minimap = describe_minimap(observation.minimap, aims[:, MINIMAP].copy())
    return {
        "types": units.types,
        "units": units.features,
        "pixels": units.pixels,
        "room": room,
        "screen_cells": describe_screen(everyone, room),
        "minimap_cells": minimap.cells,
        "landmarks": minimap.landmarks,
        "player": describe_player(observation),
        "selected_type": type_rows(observation.panel[:, Panel.unit_type]),
        "focus": everyone.focus,
        "unit_counts": count_units(observation, everyone),
    }
