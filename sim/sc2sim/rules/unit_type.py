"""The columns of the table of unit types. Distances are world units, and times game loops."""

from enum import IntFlag, auto
from typing import Annotated

from sc2sim.catalog import LOOPS_PER_GAME_SECOND as SECOND
from sc2sim.records import Record
from sc2sim.rules.kinds import ABILITY_COUNT, Ability, Card, card


class Trait(IntFlag):
    light = auto()
    armored = auto()
    biological = auto()
    mechanical = auto()
    psionic = auto()
    structure = auto()
    walks = auto()
    flies = auto()
    brood = auto()  # A larva or a shell, which lies where it is and is in nobody's way.
    upgrade = auto()
    worker = auto()
    army = auto()  # What `select_army` takes.
    town_hall = auto()
    gas_mine = auto()
    addon = auto()
    reactor = auto()
    needs_power = auto()
    needs_creep = auto()
    morph = auto()  # Its maker turns into it.
    minerals = auto()
    invulnerable = auto()
    untargetable = auto()
    walkable = auto()  # A structure that is in the way of building only.


class Weapon(Record):
    damage: float
    bonus: float
    bonus_against: int  # A Trait.
    extra_hits: int  # In each attack, after the first.
    range: float  # Edge to edge, as is the next.
    scan_range: float
    period: float
    damage_point: float  # From the start of an attack to the shot.
    backswing: float  # After the shot, until the unit will move of its own accord.
    missile_speed: float  # 0 hits at once.
    blast_radius: float  # Above 0, the unit attacks by exploding, which it also does when killed.
    flame_length: float  # Above 0, it hits all along a line.


class Recipe(Record):
    """How a kind is made. It puts that ability on its maker's command card."""

    maker: int  # A Kind.
    ability_id: int
    raw_function: int  # How pysc2 names it in a unit's orders.
    time: int
    requires: int  # A Kind that the player must own; for an add-on, attached to the maker.
    twins: bool


class Price(Record):
    minerals: int
    gas: int
    supply: float


class UnitType(Record):
    type_id: int  # Of an upgrade, its own id.
    race: int
    traits: int
    health: float
    armor: float
    regeneration: float
    shield: float
    first_energy: float  # Above 0, it has energy.
    radius: float  # As the game reports and draws it.
    width: int  # A structure's footprint, in cells.
    height: int
    speed: float
    speed_on_creep: float  # 0 if creep makes no difference.
    acceleration: float
    sight: int
    weapon: Weapon  # Against the ground.
    air_weapon: Weapon
    minerals: int  # Its worth, with that of what it morphed from. So are the next two.
    gas: int
    supply: float
    supply_provided: int
    recipe: Recipe
    price: Price  # Of one order. It is worked out from the rest.
    shell: int  # The Kind that it is while it morphs.
    toughened_by: int  # An upgrade, which adds its own `health`.
    lifetime: int
    power_radius: float
    creep_radius: float
    contents: int
    harvest_amount: int  # Of a resource, as is the next. A harvester's own beat them.
    harvest_time: float
    ideal_harvesters: int
    card: Annotated[Card, ABILITY_COUNT]  # Without what it makes.


AT_ONCE = 1000 / SECOND**2  # As an acceleration.
FIGHTER = Trait.walks | Trait.army

MOVER_CARD = card(Ability.smart, Ability.stop, Ability.move, Ability.patrol, Ability.hold)
FIGHTER_CARD = MOVER_CARD | card(Ability.attack)
HARVEST_CARD = card(Ability.gather, Ability.return_cargo)
SITE_CARD = card(Ability.cancel_construction)
PRODUCER_CARD = SITE_CARD | card(Ability.smart, Ability.cancel_last, Ability.rally_units)
TOWN_HALL_CARD = SITE_CARD | card(Ability.smart, Ability.cancel_last, Ability.rally_workers)
TOWER_CARD = SITE_CARD | card(Ability.smart, Ability.stop, Ability.attack)

#: What the races' rows have in common.
WORKER = {
    "radius": 0.375, "speed": 2.8125 / SECOND, "acceleration": 2.5 / SECOND**2, "sight": 8,
    "minerals": 50, "supply": 1,
    "weapon": Weapon(
        damage=5, range=0.1, scan_range=5, period=1.5 * SECOND, damage_point=0.167 * SECOND,
        backswing=0.5 * SECOND,
    ),
}  # fmt: skip
SMALL = {"radius": 1.125, "width": 2, "height": 2}
MEDIUM = {"radius": 1.8125, "width": 3, "height": 3}
LARGE = {"radius": 2.75, "width": 5, "height": 5}
GAS_MINE = {
    "radius": 1.6875, "width": 3, "height": 3, "armor": 1, "sight": 9, "minerals": 75,
    "harvest_amount": 4, "harvest_time": 1.981 * SECOND, "ideal_harvesters": 3, "card": SITE_CARD,
}  # fmt: skip
