"""Between pysc2's observations and calls, and the arrays that networks use."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pysc2.lib import actions, features

from sc2sim.actions import FUNCTIONS, Action, arguments_of, columns_of
from sc2sim.interface import Interface, Observation, Panel, Unit

_UNIT_COLUMNS = [features.FeatureUnit[column.name] for column in Unit]
_LAYER_RANGE = np.iinfo(np.int16)


def interface_format(interface: Interface, **options: Any) -> features.AgentInterfaceFormat:
    """What to ask of SC2Env, so that `encode` finds all that it needs."""
    return features.AgentInterfaceFormat(
        feature_dimensions=features.Dimensions(interface.screen, interface.minimap),
        use_feature_units=interface.max_units > 0,
        **options,
    )


def encode(seen: Mapping[str, Any], interface: Interface) -> Observation:
    """A TimeStep's observation, as one row. Unit types stay as they are, known or not."""
    out = Observation.zeros(interface, rows=1)
    out.game_loop[:] = seen["game_loop"]
    out.player[0], out.score[0] = seen["player"], seen["score_cumulative"]
    out.available[0, seen["available_actions"]] = True
    out.control_groups[0] = seen["control_groups"]

    selected = np.asarray(seen["single_select" if len(seen["single_select"]) else "multi_select"])
    if len(selected):
        out.panel[0, Panel.unit_type] = selected[0, features.UnitLayer.unit_type]
    out.panel[0, Panel.selected] = len(selected)
    out.panel[0, Panel.queue_length] = len(seen["build_queue"])

    if interface.max_units and len(seen["feature_units"]):
        units = np.asarray(seen["feature_units"])[: interface.max_units, _UNIT_COLUMNS]
        out.unit_count[0], out.units[0, : len(units)] = len(units), units
    for layers, names, key in (
        (out.screen, interface.screen_layers, "feature_screen"),
        (out.minimap, interface.minimap_layers, "feature_minimap"),
    ):
        for index, name in enumerate(names):
            layers[0, index] = np.asarray(seen[key][name]).clip(_LAYER_RANGE.min, _LAYER_RANGE.max)
    return out


def action_row(call: actions.FunctionCall) -> NDArray[np.int32]:
    """Raises ValueError or IndexError if the arguments don't fit the function."""
    row = np.zeros(len(Action), np.int32)
    row[Action.function] = call.function
    for name, value in zip(FUNCTIONS[call.function].arguments, call.arguments, strict=True):
        row[columns_of(name)] = value
    return row


def function_call(action: NDArray[np.int32]) -> actions.FunctionCall:
    return actions.FunctionCall(int(action[Action.function]), arguments_of(action))
