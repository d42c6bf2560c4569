"""Debug commands: create, kill, set life and end the game."""

import math
from typing import Any

from s2clientprotocol import debug_pb2

from sc2sim.api.actions import tags_of, xy_of
from sc2sim.api.refusals import RefusedError, warn_once
from sc2sim.api.seat import Seat
from sc2sim.engine.state import MAX_UNITS, NEUTRAL
from sc2sim.events import ChargeChange, Creation, Ending, LifeChange
from sc2sim.rules.kinds import Kind
from sc2sim.rules.units import KIND_BY_TYPE_ID, UNIT_TYPES
from sc2sim.view.sightings import NEUTRAL_PLAYER_ID

_OWNERS = {0: NEUTRAL, 1: 0, 2: 1, NEUTRAL_PLAYER_ID: NEUTRAL}


def obey(seat: Seat, command: Any) -> None:
    match name := command.WhichOneof("command"):
        case "create_unit":
            _create_units(seat, command.create_unit)
        case "kill_unit":
            for tag in tags_of(command.kill_unit.tag):
                seat.do(LifeChange(tag=tag, life=0))
        case "unit_value" if command.unit_value.unit_value == debug_pb2.DebugSetUnitValue.Life:
            for tag in tags_of([command.unit_value.unit_tag]):
                seat.do(LifeChange(tag=tag, life=command.unit_value.value))
        case "unit_value":
            _set_charge(seat, command.unit_value)
        case "end_game":
            gives_up = command.end_game.end_result == debug_pb2.DebugEndGame.Surrender
            seat.do(Ending(outcome=-1 if gives_up else 1))
        case "draw":
            warn_once("The simulator has no window, so debug drawings are dropped.")
        case _:
            raise RefusedError(f"The simulator has no debug command {name}.")


def _set_charge(seat: Seat, order: Any) -> None:
    if not math.isfinite(order.value):
        raise RefusedError("A unit's energy and shields must be finite.")
    is_energy = order.unit_value == debug_pb2.DebugSetUnitValue.Energy
    for tag in tags_of([order.unit_tag]):
        seat.do(
            ChargeChange(
                kind="set_energy" if is_energy else "set_shield", tag=tag, value=order.value
            )
        )


def _create_units(seat: Seat, order: Any) -> None:
    kind, owner = KIND_BY_TYPE_ID.get(order.unit_type), _OWNERS.get(order.owner)
    if kind is None:
        raise RefusedError(f"The simulator has no unit type {order.unit_type}.")
    belongs_to_a_player = UNIT_TYPES[kind].race > 0
    if owner is None or belongs_to_a_player == (owner == NEUTRAL):
        owners = "player 1 or 2" if belongs_to_a_player else "no player (0 or 16)"
        raise RefusedError(f"In the simulator, a {Kind(kind).name} belongs to {owners}.")
    if not math.isfinite(order.pos.x + order.pos.y):
        raise RefusedError("A unit's position must be finite.")
    for _ in range(order.quantity):
        if seat.do(Creation(type_id=order.unit_type, owner=owner, point=xy_of(order.pos))):
            raise RefusedError(f"The simulator holds no more than {MAX_UNITS - 1} units.")
