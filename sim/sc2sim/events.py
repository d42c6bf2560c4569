"""All that is done to a game from outside it, as data that a replay can hold.

Each `apply` returns a `Refusal`. The fields' limits keep a damaged file from reaching the kernels.
"""

from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from sc2sim.actions import Action
from sc2sim.engine.commands import command
from sc2sim.engine.lifecycle import create, kill
from sc2sim.engine.spells import MOST_ENERGY
from sc2sim.engine.state import NEUTRAL, Game
from sc2sim.engine.units import clamp, find, is_own, is_present, type_of
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.rules.abilities import ABILITY_BY_ID
from sc2sim.rules.kinds import Kind
from sc2sim.rules.messages import Refusal
from sc2sim.rules.units import KIND_BY_TYPE_ID
from sc2sim.view.camera import Viewport, move_camera
from sc2sim.view.functions import call_function
from sc2sim.view.selection import select_tags

LARGEST_TAG = 2**31 - 1

Int32 = Annotated[int, Field(ge=-LARGEST_TAG - 1, le=LARGEST_TAG)]
Finite = Annotated[float, Field(allow_inf_nan=False)]


def _known_type(type_id: int) -> int:
    if type_id not in KIND_BY_TYPE_ID:
        raise ValueError(f"there is no unit type {type_id}")
    return type_id


class _Event(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_inf_nan="constants")


class Call(_Event):
    """One of pysc2's functions."""

    kind: Literal["call"] = "call"
    row: Annotated[list[Int32], Field(min_length=len(Action), max_length=len(Action))]

    def apply(self, game: Game, player: int, viewport: Viewport) -> int:
        return call_function(game, player, viewport, np.array(self.row, np.int32))


class RawCommand(_Event):
    kind: Literal["command"] = "command"
    ability_id: int
    tags: list[Int32]
    target: Int32
    point: tuple[float, float]
    queued: bool
    selects: bool

    def apply(self, game: Game, player: int, viewport: Viewport) -> int:
        ability, tags = int(ABILITY_BY_ID.get(self.ability_id, 0)), np.array(self.tags, np.int32)
        order = ability, self.target, *self.point, self.queued
        return _command(game, player, tags, self.selects, *order)


class CameraMove(_Event):
    kind: Literal["camera"] = "camera"
    point: tuple[float, float]

    def apply(self, game: Game, player: int, viewport: Viewport) -> int:
        move_camera(game, player, *self.point)
        return Refusal.Success


class RepairToggle(_Event):
    kind: Literal["toggle_repair"] = "toggle_repair"
    tags: list[Int32]

    def apply(self, game: Game, player: int, viewport: Viewport) -> int:
        _toggle_repair(game, player, np.array(self.tags, np.int32))
        return Refusal.Success


class Creation(_Event):
    kind: Literal["create"] = "create"
    type_id: Annotated[int, AfterValidator(_known_type)]
    owner: Annotated[int, Field(ge=0, le=NEUTRAL)]
    point: tuple[Finite, Finite]

    def apply(self, game: Game, player: int, viewport: Viewport) -> int:
        is_made = _create(game, int(KIND_BY_TYPE_ID[self.type_id]), self.owner, *self.point)
        return Refusal.Success if is_made else Refusal.CouldntAllocateUnit


class LifeChange(_Event):
    kind: Literal["set_life"] = "set_life"
    tag: Int32
    life: float  # 0 kills.

    def apply(self, game: Game, player: int, viewport: Viewport) -> int:
        _set_life(game, self.tag, self.life)
        return Refusal.Success


class ChargeChange(_Event):
    kind: Literal["set_shield", "set_energy"]
    tag: Int32
    value: Finite

    def apply(self, game: Game, player: int, viewport: Viewport) -> int:
        _set_charge(game, self.tag, self.kind == "set_energy", self.value)
        return Refusal.Success


class Ending(_Event):
    """A player leaves, or declares the result."""

    kind: Literal["end"] = "end"
    outcome: Literal[-1, 1]

    def apply(self, game: Game, player: int, viewport: Viewport) -> int:
        game.over = True
        game.players[player].outcome, game.players[1 - player].outcome = self.outcome, -self.outcome
        return Refusal.Success


Event = Annotated[
    Call | RawCommand | CameraMove | RepairToggle | Creation | LifeChange | ChargeChange | Ending,
    Field(discriminator="kind"),
]


@kernel
def _command(
    game: Game,
    player: int,
    tags: Array[int],
    selects: bool,
    ability: int,
    target: int,
    x: float,
    y: float,
    queued: bool,
) -> int:
    if selects:
        select_tags(game, player, tags)
    return command(game, player, tags, ability, target, x, y, queued)


@kernel
def _toggle_repair(game: Game, player: int, tags: Array[int]) -> None:
    for tag in tags:
        unit = find(game, tag)
        if is_own(unit, player) and unit.kind == Kind.scv:
            unit.auto_repair = not unit.auto_repair


@kernel
def _create(game: Game, kind: int, owner: int, x: float, y: float) -> bool:
    return is_present(create(game, kind, owner, x, y))


@kernel
def _set_life(game: Game, tag: int, life: float) -> None:
    unit = find(game, tag)
    if life > 0:
        unit.health = min(life, unit.health_max)
    else:
        kill(game, unit)


@kernel
def _set_charge(game: Game, tag: int, is_energy: bool, value: float) -> None:
    unit = find(game, tag)
    if not is_energy:
        unit.shield = clamp(value, 0.0, type_of(unit).shield)
    elif type_of(unit).first_energy:
        unit.energy = clamp(value, 0.0, MOST_ENERGY)
