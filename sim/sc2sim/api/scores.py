"""The protocol's score, with its details by category."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import score_pb2

from sc2sim.engine.orders import product_of
from sc2sim.engine.state import Game, Status
from sc2sim.interface import Score
from sc2sim.jit import kernel
from sc2sim.rules.kinds import KIND_COUNT, Kind
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES, UPGRADES

_DETAILS = [column.name for column in Score][1:]
_CATEGORIES = ("none", "army", "economy", "technology", "upgrade")


def _category_of(kind: Kind) -> str:
    row = UNIT_TYPES[kind]
    if row.traits & (Trait.army | Trait.upgrade):
        return "army" if row.traits & Trait.army else "upgrade"
    is_economy = row.supply_provided or row.traits & Trait.gas_mine or not row.race
    return "technology" if row.traits & Trait.structure and not is_economy else "economy"


_MEMBERS = np.array([[_category_of(kind) == name for kind in Kind] for name in _CATEGORIES])
#: [category, kind]: what one unit adds.
_MINERALS, _GAS, _FOOD = (
    _MEMBERS * np.asarray(UNIT_TYPES)[field] for field in ("minerals", "gas", "supply")
)


def fill_score(game: Game, player: int, figures: list[int], score: Any) -> None:
    """`figures` is a row of `Score`."""
    score.score_type = score_pb2.Score.Melee if game.setup.melee else score_pb2.Score.Curriculum
    score.score, details = figures[Score.score], score.score_details
    for name, value in zip(_DETAILS, figures[1:], strict=True):
        setattr(details, name, value)
    me, used = game.players[player], np.zeros(KIND_COUNT, np.int32)
    tally, used[UPGRADES] = me.tally, np.asarray(me.owned)[UPGRADES]
    _count_in_use(game, player, used)
    _fill_categories(details.food_used, _FOOD @ used)
    counts: dict[str, Any] = {
        "killed": tally.killed,
        "lost": me.lost,
        "friendly_fire": tally.killed_own,
        "used": used,
        "total_used": tally.made,
    }
    for name, by_kind in counts.items():
        _fill_categories(getattr(details, f"{name}_minerals"), _MINERALS @ by_kind)
        _fill_categories(getattr(details, f"{name}_vespene"), _GAS @ by_kind)
    details.total_damage_dealt.life = tally.damage_dealt
    details.total_damage_taken.life = tally.damage_taken
    details.total_damage_dealt.shields = tally.shield_damage_dealt
    details.total_damage_taken.shields = tally.shield_damage_taken
    details.total_healed.life = tally.healed


def _fill_categories(details: Any, values: NDArray[np.int32]) -> None:
    details.none, details.army, details.economy, details.technology, details.upgrade = (
        values.tolist()
    )


@kernel
def _count_in_use(game: Game, player: int, counts: NDArray[np.int32]) -> None:
    """By kind: what is alive, being built or in training."""
    for unit in game.units[1 : game.slots]:
        if unit.owner == player and (unit.status == Status.present or unit.status == Status.inside):
            counts[unit.kind] += 1
            for order in unit.orders[: unit.order_count]:
                counts[product_of(order)] += order.progress > 0
