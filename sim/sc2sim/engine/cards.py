"""Which abilities a unit can use right now, and why not."""

from sc2sim.engine.orders import product_of
from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import find, has, is_present
from sc2sim.jit import kernel
from sc2sim.rules.abilities import ABILITIES
from sc2sim.rules.kinds import ABILITY_COUNT, Ability, Kind, card
from sc2sim.rules.messages import Refusal
from sc2sim.rules.units import UNIT_TYPES, Trait

QUEUE_SIZE = 5

_TRAINING = card(Ability.train_scv, Ability.train_marine, Ability.train_marauder)
_WHILE_UNFINISHED = card(
    Ability.smart, Ability.rally_units, Ability.rally_workers, Ability.cancel_construction
)


@kernel
def within_means(game: Game, owner: int) -> int:
    """The set of abilities for which a player has the money and the required structures."""
    abilities = 0
    for ability in range(1, ABILITY_COUNT):
        if not (check_requirement(game, owner, ability) or check_price(game, owner, ability)):
            abilities |= 1 << ability
    return abilities


@kernel
def check_requirement(game: Game, owner: int, ability: int) -> int:
    product = UNIT_TYPES[ABILITIES[ability].product]
    if product.requires == Kind.none or game.players[owner].owned[product.requires]:
        return Refusal.Success
    return Refusal.BuildTechRequirementsNotMet if product.width else Refusal.TechRequirementsNotMet


@kernel
def check_price(game: Game, owner: int, ability: int) -> int:
    player, product = game.players[owner], UNIT_TYPES[ABILITIES[ability].product]
    if player.minerals < product.minerals:
        return Refusal.NotEnoughMinerals
    return Refusal.NotEnoughVespene if player.gas < product.gas else Refusal.Success


@kernel
def why_not_ready(game: Game, unit: Unit, ability: int) -> int:
    """For an ability that is not among the unit's `ready_abilities`."""
    if not game.setup.cards[unit.kind] >> ability & 1:
        return Refusal.NotSupported
    addon = find(game, unit.partner)
    if unit.progress < 1 or (is_present(addon) and addon.progress < 1):
        return Refusal.BuildingIsUnderConstruction
    if ability == Ability.cancel_last or ability == Ability.cancel_construction:
        return Refusal.CantFindCancelOrder
    if ability == Ability.train_marauder and not is_present(addon):
        return Refusal.TechRequirementsNotMet
    if _TRAINING >> ability & 1:
        return Refusal.QueueIsFull
    is_busy = ability == Ability.build_tech_lab and not is_present(addon)
    return Refusal.NotWhileOccupied if is_busy else Refusal.NotSupported


@kernel
def ready_abilities(game: Game, unit: Unit) -> int:
    """The set of abilities that a unit's own state allows, whatever they cost."""
    abilities = game.setup.cards[unit.kind]
    if unit.progress < 1:
        return abilities & _WHILE_UNFINISHED
    if has(unit, Trait.structure):
        return abilities & ~_barred_to_structure(game, unit)
    if unit.cargo == 0:
        abilities &= ~(1 << Ability.return_cargo)
    if not (unit.order_count and product_of(unit.orders[0]) and unit.work):
        abilities &= ~(1 << Ability.halt)
    return abilities


@kernel
def is_training(structure: Unit) -> bool:
    return structure.order_count > 0 and _TRAINING >> structure.orders[0].ability & 1 != 0


@kernel
def _barred_to_structure(game: Game, structure: Unit) -> int:
    barred = 1 << Ability.cancel_construction
    addon = find(game, structure.partner)
    if not is_training(structure):
        barred |= 1 << Ability.cancel_last
    if structure.order_count or is_present(addon):
        barred |= 1 << Ability.build_tech_lab
    if not is_present(addon):
        barred |= 1 << Ability.train_marauder
    if structure.order_count == QUEUE_SIZE or (is_present(addon) and addon.progress < 1):
        barred |= _TRAINING
    return barred
