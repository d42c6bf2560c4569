"""Workers' round trips between resources and a town hall."""

from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.engine.ground import is_open, put_down
from sc2sim.engine.ledger import collect
from sc2sim.engine.lifecycle import kill
from sc2sim.engine.movement import CONTACT, approach
from sc2sim.engine.notices import alert
from sc2sim.engine.orders import finish_order, set_order, start_afresh
from sc2sim.engine.state import Game, Status, Unit
from sc2sim.engine.units import (
    FAR,
    current_ability,
    distance,
    find,
    has,
    is_known,
    is_own,
    is_present,
    type_of,
)
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Ability, Kind
from sc2sim.rules.messages import Alert
from sc2sim.rules.unit_type import Trait

SEARCH_RADIUS = 10.0

_RETURN_DELAY = 0.5 * LOOPS_PER_GAME_SECOND  # Spent at a mineral field after the harvest.


@kernel
def can_harvest(worker: Unit, resource: Unit) -> bool:
    if has(resource, Trait.minerals):
        return is_known(resource, worker.owner)
    is_mine = has(resource, Trait.gas_mine) and is_own(resource, worker.owner)
    return is_mine and has(worker, Trait.worker)


@kernel
def deposit_of(game: Game, resource: Unit) -> Unit:
    """The unit that holds a resource's contents: for a gas mine, its geyser."""
    return find(game, resource.partner) if has(resource, Trait.gas_mine) else resource


@kernel
def workplace_of(worker: Unit) -> int:
    """The tag of the resource that a worker is assigned to, or 0. A MULE takes no place."""
    ability = current_ability(worker) if worker.kind != Kind.mule else Ability.none
    if ability == Ability.gather:
        return worker.orders[0].target
    return worker.resource if ability == Ability.return_cargo else 0


@kernel
def workers_at(game: Game, resource: Unit, player: int) -> int:
    count = 0
    for worker in game.units[1 : game.slots]:
        count += worker.owner == player and workplace_of(worker) == resource.tag
    return count


@kernel
def is_field_near(field: Unit, x: float, y: float) -> bool:
    return (
        has(field, Trait.minerals) and is_present(field) and distance(field, x, y) < SEARCH_RADIUS
    )


@kernel
def harvesters_of(game: Game, structure: Unit) -> tuple[int, int]:
    """How many workers a town hall or a gas mine has, and how many it has room for."""
    if has(structure, Trait.gas_mine):
        ideal = type_of(structure).ideal_harvesters if deposit_of(game, structure).contents else 0
        return workers_at(game, structure, structure.owner), ideal
    assigned = ideal = 0
    for unit in game.units[1 : game.slots]:
        if is_field_near(unit, structure.x, structure.y):
            ideal += type_of(unit).ideal_harvesters
        elif unit.owner == structure.owner and workplace_of(unit):
            assigned += is_field_near(find(game, workplace_of(unit)), structure.x, structure.y)
    return assigned, ideal


@kernel
def quietest_field(game: Game, worker: Unit, x: float, y: float) -> Unit:
    """Of the mineral fields around a point, the one with the fewest others, then the nearest."""
    best, best_rank = game.units[0], FAR
    for field in game.units[1 : game.slots]:
        if is_field_near(field, x, y):
            others = workers_at(game, field, worker.owner) - (workplace_of(worker) == field.tag)
            rank = others * SEARCH_RADIUS + distance(field, x, y)
            if rank < best_rank:
                best, best_rank = field, rank
    return best


@kernel
def gather(game: Game, worker: Unit) -> None:
    order = worker.orders[0]
    resource = find(game, order.target)
    if worker.work > 0:
        _dig(game, worker, resource)
    elif not can_harvest(worker, resource):
        _head_for(game, worker, quietest_field(game, worker, order.x, order.y))
    elif approach(game, worker, resource, CONTACT, True) and resource.progress == 1:
        _arrive(game, worker, resource)


@kernel
def _head_for(game: Game, worker: Unit, resource: Unit) -> None:
    if resource.tag:
        set_order(worker.orders[0], Ability.gather, resource.tag, resource.x, resource.y)
        start_afresh(worker)
    else:
        finish_order(game, worker)


@kernel
def _arrive(game: Game, worker: Unit, resource: Unit) -> None:
    """Starts to harvest; or, if another is at it, looks once for a better field and then waits."""
    is_gas = has(resource, Trait.gas_mine)
    worker.resource = resource.tag
    if worker.cargo and worker.cargo_is_gas == is_gas:
        _turn_back(game, worker)
    elif deposit_of(game, resource).contents == 0:
        finish_order(game, worker)
    elif worker.kind == Kind.mule:
        worker.work = 1
    elif resource.busy_until < game.loop:
        worker.work, resource.busy_until = 1, game.loop + 1
        worker.status = Status.inside if is_gas else Status.present
    elif worker.speed > 0 and not is_gas:
        _head_for(game, worker, quietest_field(game, worker, resource.x, resource.y))


@kernel
def _dig(game: Game, worker: Unit, resource: Unit) -> None:
    worker.work += 1
    if not is_present(resource):
        _come_out(game, worker)
        _turn_back(game, worker)
        return
    is_mule, is_gas = worker.kind == Kind.mule, has(resource, Trait.gas_mine)
    kind = type_of(worker) if is_mule else type_of(resource)
    if worker.work < kind.harvest_time:
        if not is_mule:
            resource.busy_until = game.loop + 1
    elif worker.work - 1 < kind.harvest_time:
        deposit = deposit_of(game, resource)
        worker.cargo, worker.cargo_is_gas = min(kind.harvest_amount, deposit.contents), is_gas
        deposit.contents -= worker.cargo
        if deposit.contents == 0 and worker.cargo:
            alert(game, worker.owner, Alert.VespeneExhausted if is_gas else Alert.MineralsExhausted)
        if deposit.contents == 0 and not is_gas:
            kill(game, resource)
    if worker.work >= kind.harvest_time + (0 if is_gas else _RETURN_DELAY):
        _come_out(game, worker)
        _turn_back(game, worker)


@kernel
def _come_out(game: Game, worker: Unit) -> None:
    worker.status = Status.present
    if not is_open(game, worker.x, worker.y):  # Something was built here meanwhile.
        put_down(game, worker, worker.x, worker.y)


@kernel
def _turn_back(game: Game, worker: Unit) -> None:
    """Takes the load home, unless another order is waiting. The order keeps the field's place."""
    if worker.order_count > 1:
        finish_order(game, worker)
    else:
        worker.orders[0].ability, worker.orders[0].target = Ability.return_cargo, 0
        start_afresh(worker)


@kernel
def is_town_hall(unit: Unit, player: int) -> bool:
    return has(unit, Trait.town_hall) and is_own(unit, player) and unit.progress == 1


@kernel
def _nearest_town_hall(game: Game, worker: Unit) -> Unit:
    best, best_distance = game.units[0], FAR
    for unit in game.units[1 : game.slots]:
        if is_town_hall(unit, worker.owner) and distance(unit, worker.x, worker.y) < best_distance:
            best, best_distance = unit, distance(unit, worker.x, worker.y)
    return best


@kernel
def return_cargo(game: Game, worker: Unit) -> None:
    order = worker.orders[0]
    town_hall = find(game, order.target)
    if not is_present(town_hall):
        town_hall = _nearest_town_hall(game, worker)
        order.target = town_hall.tag
    if not is_present(town_hall):
        finish_order(game, worker)
    elif worker.cargo == 0 or approach(game, worker, town_hall, CONTACT, True):
        gas = worker.cargo if worker.cargo_is_gas else 0
        collect(game.players[worker.owner], worker.cargo - gas, gas)
        worker.cargo = 0
        worker.work += 1
        if worker.work > game.dynamics.unloading:
            _go_back(game, worker, town_hall)


@kernel
def _go_back(game: Game, worker: Unit, town_hall: Unit) -> None:
    resource = find(game, worker.resource)
    if worker.order_count > 1:
        resource = game.units[0]
    elif not is_present(resource):
        resource = quietest_field(game, worker, town_hall.x, town_hall.y)
    _head_for(game, worker, resource)
