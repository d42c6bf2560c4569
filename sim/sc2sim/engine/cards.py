"""Which abilities a unit can use right now, and why not."""

from sc2sim.engine.orders import on_order, product_of
from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import addon_of, has, is_mobile, is_present
from sc2sim.jit import kernel
from sc2sim.rules.abilities import ABILITIES
from sc2sim.rules.kinds import Ability, Kind, card
from sc2sim.rules.messages import Refusal
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

QUEUE_SIZE, REACTOR_QUEUE_SIZE = 5, 8

_WHILE_UNFINISHED = card(
    Ability.smart, Ability.rally_units, Ability.rally_workers, Ability.cancel_construction
)


@kernel
def check_requirement(game: Game, owner: int, ability: int) -> int:
    required = ABILITIES[ability].requires
    if required == Kind.none or game.players[owner].owned[required]:
        return Refusal.Success
    is_structure = UNIT_TYPES[ABILITIES[ability].product].traits & Trait.structure
    return Refusal.BuildTechRequirementsNotMet if is_structure else Refusal.TechRequirementsNotMet


@kernel
def check_price(game: Game, owner: int, ability: int) -> int:
    player, price = game.players[owner], UNIT_TYPES[ABILITIES[ability].product].price
    if player.minerals < price.minerals:
        return Refusal.NotEnoughMinerals
    return Refusal.NotEnoughVespene if player.gas < price.gas else Refusal.Success


@kernel
def check_unit(game: Game, unit: Unit, asked: int) -> int:
    """Whether the unit's own state allows an ability, whatever its owner can afford."""
    ability = game.setup.cards[unit.kind, asked]
    if ability == Ability.none:
        return Refusal.NotSupported
    if unit.progress < 1:
        is_allowed = _WHILE_UNFINISHED[ability]
        return Refusal.Success if is_allowed else Refusal.BuildingIsUnderConstruction
    if ability == Ability.cancel_construction or ability == Ability.cancel_last:
        has_order = ability == Ability.cancel_last and is_producing(unit)
        return Refusal.Success if has_order else Refusal.CantFindCancelOrder
    if ability == Ability.return_cargo:
        return Refusal.Success if unit.cargo else Refusal.NotSupported
    if ability == Ability.halt:
        is_building = unit.order_count > 0 and product_of(unit.orders[0]) > 0 and unit.work > 0
        return Refusal.Success if is_building else Refusal.NotSupported
    row = ABILITIES[ability]
    if unit.energy < row.energy:
        return Refusal.NotEnoughEnergy
    if unit.health <= row.health:
        return Refusal.NotEnoughLife
    if row.product and has(unit, Trait.structure):
        return _check_producer(game, unit, row.product)
    return Refusal.Success


@kernel
def is_producing(unit: Unit) -> bool:
    return unit.order_count > 0 and unit.orders[0].paid and not is_mobile(unit)


@kernel
def _check_producer(game: Game, producer: Unit, kind: int) -> int:
    addon, product = addon_of(game, producer), UNIT_TYPES[kind]
    if producer.unpowered:
        return Refusal.CantTrainTooFarFromTrainPowerSource
    if is_present(addon) and addon.progress < 1:
        return Refusal.BuildingIsUnderConstruction
    if product.traits & Trait.structure:  # An add-on, or what it morphs into.
        if is_present(addon):
            return Refusal.NotSupported
        return Refusal.NotWhileOccupied if producer.order_count else Refusal.Success
    if is_producing(producer) and UNIT_TYPES[product_of(producer.orders[0])].traits & Trait.morph:
        return Refusal.NotWhileOccupied
    required = product.recipe.requires
    if UNIT_TYPES[required].traits & Trait.addon and addon.kind != required:
        return Refusal.TechRequirementsNotMet
    if product.traits & Trait.upgrade and (
        game.players[producer.owner].owned[kind] or on_order(game, producer.owner, kind)
    ):
        return Refusal.NotSupported
    size = REACTOR_QUEUE_SIZE if has(addon, Trait.reactor) else QUEUE_SIZE
    return Refusal.QueueIsFull if producer.order_count >= size else Refusal.Success
