"""Units coming into the world and leaving it."""

from sc2sim.engine.ground import clamp_to_playable, is_open, mark_footprint, put_down, snap
from sc2sim.engine.ledger import count_in, value_of
from sc2sim.engine.listing import enlist
from sc2sim.engine.orders import drop_orders
from sc2sim.engine.state import MAX_UNITS, NEUTRAL, Game, Status, Unit
from sc2sim.engine.territory import update_territory
from sc2sim.engine.units import SLOT_SHIFT, find, has, is_present, type_of
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Kind
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

BOTH_PLAYERS = 0b11

_BLANK = Unit.zeros(1)
_SERIALS = (1 << SLOT_SHIFT) - 1


@kernel
def found(game: Game, kind: int, owner: int, x: float, y: float) -> Unit:
    """Adds an unfinished unit. With every slot taken, the unit returned is not present."""
    slot = 1
    while slot < game.slots and game.units[slot].status != Status.free:
        slot += 1
    if slot == MAX_UNITS:
        return game.units[0]
    if slot == game.slots:
        game.slots += 1
        enlist(game, slot)
    game.serial = game.serial % _SERIALS + 1
    game.units[slot] = _BLANK[0]
    unit = game.units[slot]
    unit.status, unit.kind, unit.owner = Status.present, kind, owner
    unit.tag = slot << SLOT_SHIFT | game.serial
    unit.health = unit.health_max = full_health(game, owner, kind)
    unit.shield, unit.contents, unit.heading_y = type_of(unit).shield, type_of(unit).contents, -1
    unit.seen_by = 1 << owner & BOTH_PLAYERS if game.setup.fog else BOTH_PLAYERS
    if owner != NEUTRAL and not game.setup.fog:
        game.players[1 - owner].sees_enemy = True
    unit.x, unit.y = clamp_to_playable(game, x, y)
    unit.post_x, unit.post_y = unit.x, unit.y
    if has(unit, Trait.walks):
        put_down(game, unit, x, y)
    elif has(unit, Trait.structure):
        _occupy_ground(game, unit)
    return unit


@kernel
def full_health(game: Game, owner: int, kind: int) -> float:
    upgrade = UNIT_TYPES[kind].toughened_by
    return UNIT_TYPES[kind].health + UNIT_TYPES[upgrade].health * game.players[owner].owned[upgrade]


@kernel
def _occupy_ground(game: Game, structure: Unit) -> None:
    structure.x, structure.y = snap(structure.kind, structure.x, structure.y)
    game.players[structure.owner].structures += 1
    mark_footprint(game, structure, True)
    for unit in game.units[1 : game.slots]:
        if is_present(unit) and has(unit, Trait.walks) and not is_open(game, unit.x, unit.y):
            put_down(game, unit, unit.x, unit.y)
        elif has(structure, Trait.gas_mine) and is_geyser_at(unit, structure.x, structure.y):
            structure.partner, unit.partner = unit.tag, structure.tag


@kernel
def is_geyser_at(unit: Unit, x: float, y: float) -> bool:
    return is_present(unit) and unit.kind == Kind.geyser and unit.x == x and unit.y == y


@kernel
def complete(game: Game, unit: Unit) -> None:
    """Makes a unit count: for supply, for requirements and in the score."""
    player = game.players[unit.owner]
    unit.progress, unit.energy = 1, type_of(unit).first_energy
    if type_of(unit).lifetime:
        unit.duration = type_of(unit).lifetime
        unit.expires_at = game.loop + unit.duration
    count_in(game, unit.owner, unit.kind, 1)
    player.tally.made[unit.kind] += 1
    if has(unit, Trait.structure):
        player.tally.total_value_structures += value_of(unit.kind)
        update_territory(game, unit)
    else:
        player.tally.total_value_units += value_of(unit.kind)


@kernel
def create(game: Game, kind: int, owner: int, x: float, y: float) -> Unit:
    """Adds a finished unit for free, as a map's script or a debug command does."""
    unit = found(game, kind, owner, x, y)
    if is_present(unit):
        game.players[owner].tally.assets += value_of(kind)
        complete(game, unit)
    return unit


@kernel
def transform(game: Game, unit: Unit, kind: int) -> None:
    """Changes a finished unit's kind, and keeps its share of its health."""
    count_in(game, unit.owner, unit.kind, -1)
    count_in(game, unit.owner, kind, 1)
    health = full_health(game, unit.owner, kind)
    unit.kind, unit.health, unit.health_max = kind, unit.health / unit.health_max * health, health
    unit.energy = type_of(unit).first_energy


@kernel
def consume(game: Game, unit: Unit) -> None:
    """Removes a unit whose worth lives on in what it has become."""
    remove(game, unit)
    game.players[unit.owner].tally.assets += value_of(unit.kind)


@kernel
def kill(game: Game, unit: Unit) -> None:
    """Takes a unit out of play. It is buried at the end of the loop."""
    if unit.status == Status.present or unit.status == Status.inside:
        unit.status = Status.dying
        game.dying += 1


@kernel
def remove(game: Game, unit: Unit) -> None:
    """Takes a unit out of the world at once, without its counting as lost."""
    player = game.players[unit.owner]
    drop_orders(game, unit, 0)
    player.tally.assets -= value_of(unit.kind)
    if unit.progress == 1:
        count_in(game, unit.owner, unit.kind, -1)
    unit.status, unit.selected_by, unit.groups = Status.remembered, 0, 0
    game.census += 1
    if has(unit, Trait.structure):
        player.structures -= 1
        if find(game, unit.partner).kind != Kind.geyser:
            mark_footprint(game, unit, False)
        update_territory(game, unit)
    for viewer in range(2):
        if unit.seen_by >> viewer & 1:
            unit.remembered_progress[viewer] = 0
    release_if_forgotten(unit)


@kernel
def release_if_forgotten(unit: Unit) -> None:
    if unit.remembered_progress[0] == 0 and unit.remembered_progress[1] == 0:
        unit.status, unit.tag = Status.free, 0
