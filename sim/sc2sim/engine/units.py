"""Questions about units: who, what and how far."""

import math

from sc2sim.engine.state import NEUTRAL, Game, Status, Unit
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Buff
from sc2sim.rules.unit_type import Trait, UnitType, Weapon
from sc2sim.rules.units import UNIT_TYPES

#: As in the real game, a tag is a slot shifted by this much, plus a serial number.
SLOT_SHIFT = 18

FAR = 1e9
STIM_FACTOR = 1.5  # On speed, and on the rate of fire.


@kernel
def type_of(unit: Unit) -> UnitType:
    return UNIT_TYPES[unit.kind]


@kernel
def has(unit: Unit, traits: int) -> bool:
    """Whether it has any of these traits."""
    return UNIT_TYPES[unit.kind].traits & traits != 0


@kernel
def slot_of(tag: int) -> int:
    return tag >> SLOT_SHIFT


@kernel
def find(game: Game, tag: int) -> Unit:
    """The unit with this tag, or else the empty one of slot 0, which is never present."""
    slot = slot_of(tag)
    return game.units[slot if 0 < slot < game.slots and game.units[slot].tag == tag else 0]


@kernel
def is_present(unit: Unit) -> bool:
    return unit.status == Status.present


@kernel
def is_own(unit: Unit, player: int) -> bool:
    return unit.owner == player and unit.status == Status.present


@kernel
def is_enemy(unit: Unit, player: int) -> bool:
    return unit.owner != player and unit.owner != NEUTRAL


@kernel
def is_seen(unit: Unit, player: int) -> bool:
    return unit.status == Status.present and unit.seen_by >> player & 1 != 0


@kernel
def is_known(unit: Unit, player: int) -> bool:
    """Whether the player sees it, or remembers it under the fog."""
    return is_seen(unit, player) or unit.remembered_progress[player] > 0


@kernel
def is_mobile(unit: Unit) -> bool:
    return has(unit, Trait.walks | Trait.flies)


@kernel
def weapon_against(unit: Unit, target: Unit) -> Weapon:
    """One with no damage, if it can't hit that target."""
    return type_of(unit).air_weapon if has(target, Trait.flies) else type_of(unit).weapon


@kernel
def fights_unbidden(unit: Unit) -> bool:
    """Whether it walks after enemies of its own accord."""
    return type_of(unit).weapon.damage > 0 and not has(unit, Trait.worker | Trait.structure)


@kernel
def addon_of(game: Game, host: Unit) -> Unit:
    """Finished or not; or else the empty unit."""
    partner = find(game, host.partner)
    return partner if is_present(partner) and has(partner, Trait.addon) else game.units[0]


@kernel
def is_stimmed(unit: Unit) -> bool:
    return unit.buff == Buff.Stimpack or unit.buff == Buff.StimpackMarauder


@kernel
def is_idle_worker(unit: Unit) -> bool:
    return unit.order_count == 0 and has(unit, Trait.worker)


@kernel
def current_ability(unit: Unit) -> int:
    return unit.orders[0].ability if unit.order_count else 0


@kernel
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)  # hypot is several times slower.


@kernel
def distance(unit: Unit, x: float, y: float) -> float:
    """From its centre."""
    return length(unit.x - x, unit.y - y)


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@kernel
def nearest_point(unit: Unit, x: float, y: float) -> tuple[float, float]:
    """The point of a structure's footprint that is nearest to (x, y); any other unit's centre."""
    half_width, half_height = type_of(unit).width / 2, type_of(unit).height / 2
    return (
        clamp(x, unit.x - half_width, unit.x + half_width),
        clamp(y, unit.y - half_height, unit.y + half_height),
    )


@kernel
def gap(unit: Unit, other: Unit) -> float:
    """From the edge of a mobile unit to the edge of any other."""
    if has(other, Trait.structure):
        x, y = nearest_point(other, unit.x, unit.y)
        return distance(unit, x, y) - type_of(unit).radius
    return distance(unit, other.x, other.y) - type_of(unit).radius - type_of(other).radius
