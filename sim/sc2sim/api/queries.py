"""The protocol's queries: how far a walk is, what a unit can do, and whether a structure fits."""

import math
from typing import Any

from sc2sim.api.actions import RESULTS, xy_of
from sc2sim.api.raw_units import add_abilities
from sc2sim.api.seat import Seat
from sc2sim.engine.cards import check_price, check_requirement, check_unit
from sc2sim.engine.ground import TERRAIN, clamp_to_playable, nearest_open, snap
from sc2sim.engine.paths import path_length
from sc2sim.engine.placement import ADDON_X, ADDON_Y, check_known_place
from sc2sim.engine.state import Game
from sc2sim.engine.units import find, is_known, is_own
from sc2sim.events import LARGEST_TAG
from sc2sim.jit import kernel
from sc2sim.rules.abilities import ABILITIES, ABILITY_BY_ID
from sc2sim.rules.kinds import Ability
from sc2sim.rules.messages import Refusal
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

_FARTHEST = 1e6  # Beyond any map, and still an exact int.


def answer_queries(seat: Seat, request: Any, answer: Any) -> None:
    game, player, is_free = seat.game, seat.player, request.ignore_resource_requirements
    for query in request.pathing:
        points = (*xy_of(query.start_pos), *xy_of(query.end_pos))
        tag = min(query.unit_tag, LARGEST_TAG)
        answer.pathing.add(distance=_walk(game, player, tag, *points) if _are_near(points) else 0)
    for query in request.abilities:
        kind = _offer_card(game, player, min(query.unit_tag, LARGEST_TAG), is_free)
        card = answer.abilities.add(unit_tag=query.unit_tag, unit_type_id=UNIT_TYPES[kind].type_id)
        add_abilities(kind, game.offered, card.abilities)
    for query in request.placements:
        ability, point = ABILITY_BY_ID.get(query.ability_id, Ability.none), xy_of(query.target_pos)
        kind = int(ABILITIES[ability].product)
        refusal: int = Refusal.NotSupported
        if UNIT_TYPES[kind].width:
            refusal = _fit(game, player, kind, *point) if _are_near(point) else Refusal.Error
        answer.placements.add(result=RESULTS[refusal])


def _are_near(coordinates: tuple[float, ...]) -> bool:
    return math.hypot(*coordinates) < _FARTHEST


@kernel
def _walk(game: Game, player: int, tag: int, x: float, y: float, to_x: float, to_y: float) -> float:
    """From a unit or, with tag 0, from a point. An end under a structure is moved beside it."""
    if tag:
        unit = find(game, tag)
        if not is_known(unit, player):
            return 0.0
        x, y = unit.x, unit.y
    is_playable = (to_x, to_y) == clamp_to_playable(game, to_x, to_y)
    if not is_playable or game.ground[int(to_y), int(to_x)] & TERRAIN:
        return 0.0
    x, y = nearest_open(game, x, y)
    to_x, to_y = nearest_open(game, to_x, to_y)
    return path_length(game, x, y, to_x, to_y)


@kernel
def _offer_card(game: Game, player: int, tag: int, is_free: bool) -> int:
    """Marks in `offered` what the player can have a unit do. Returns its kind, if that is known."""
    unit = find(game, tag)
    for ability, meaning in enumerate(game.setup.cards[unit.kind]):
        is_too_dear = not is_free and check_price(game, player, ability) != 0
        is_barred = check_unit(game, unit, ability) or check_requirement(game, player, ability)
        is_usable = is_own(unit, player) and not (is_barred or is_too_dear)
        game.offered[ability] = meaning == ability and is_usable
    return unit.kind if is_known(unit, player) else 0


@kernel
def _fit(game: Game, player: int, kind: int, x: float, y: float) -> int:
    """An add-on is asked for by the place of its host."""
    if UNIT_TYPES[kind].traits & Trait.addon:
        x, y = x + ADDON_X, y + ADDON_Y
    x, y = snap(kind, x, y)
    return check_known_place(game, player, kind, x, y)
