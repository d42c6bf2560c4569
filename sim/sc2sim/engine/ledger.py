"""A player's money, supply and score."""

from sc2sim.engine.state import INCOME_SAMPLES, Game, Player
from sc2sim.jit import kernel
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

MAX_SUPPLY = 200

_SAMPLE_PERIOD = 16
_LOOPS_PER_MINUTE = 22.4 * 60  # Of the clock on the wall, at the game's usual speed.


@kernel
def value_of(kind: int) -> int:
    return UNIT_TYPES[kind].minerals + UNIT_TYPES[kind].gas


@kernel
def can_afford(player: Player, kind: int) -> bool:
    price = UNIT_TYPES[kind].price
    return player.minerals >= price.minerals and player.gas >= price.gas


@kernel
def spend(player: Player, minerals: int, gas: int) -> None:
    player.minerals -= minerals
    player.gas -= gas
    player.tally.spent_minerals += minerals
    player.tally.spent_gas += gas


@kernel
def pay(player: Player, kind: int) -> None:
    price = UNIT_TYPES[kind].price
    spend(player, price.minerals, price.gas)
    player.tally.assets += price.minerals + price.gas


@kernel
def refund(player: Player, kind: int) -> None:
    price = UNIT_TYPES[kind].price
    spend(player, -price.minerals, -price.gas)
    player.tally.assets -= price.minerals + price.gas


@kernel
def has_supply_for(player: Player, kind: int) -> bool:
    supply = UNIT_TYPES[kind].price.supply
    return supply == 0 or player.supply_used + supply <= supply_cap(player)


@kernel
def hold_supply(player: Player, kind: int, sign: int) -> None:
    """For a product that is begun, or with a `sign` of -1 is no longer being made."""
    player.supply_used += sign * UNIT_TYPES[kind].price.supply
    if UNIT_TYPES[kind].traits & Trait.worker:
        player.workers_in_training += sign


@kernel
def count_in(game: Game, owner: int, kind: int, sign: int) -> None:
    """Makes a finished unit count, or with a `sign` of -1 no longer count."""
    player, row = game.players[owner], UNIT_TYPES[kind]
    game.census += 1
    player.owned[kind] += sign
    player.units += sign
    player.supply_used += sign * row.supply
    player.supply_provided += sign * row.supply_provided
    if row.traits & Trait.worker:
        player.workers += sign
    if row.traits & Trait.army:
        player.army_count += sign
        player.army_supply += sign * row.supply


@kernel
def collect(player: Player, minerals: int, gas: int) -> None:
    player.minerals += minerals
    player.gas += gas
    player.tally.collected_minerals += minerals
    player.tally.collected_gas += gas


@kernel
def supply_cap(player: Player) -> int:
    return min(player.supply_provided, MAX_SUPPLY)


@kernel
def score_of(game: Game, player: Player) -> int:
    """A minigame's own score, or Blizzard's: the bank plus all that is alive or being made."""
    return player.minerals + player.gas + player.tally.assets if game.setup.melee else game.score


@kernel
def sample_income(game: Game) -> None:
    """Keeps each player's collection rates, which are per minute over the last few seconds."""
    if game.loop % _SAMPLE_PERIOD:
        return
    oldest = game.loop // _SAMPLE_PERIOD % INCOME_SAMPLES
    per_minute = _LOOPS_PER_MINUTE / (_SAMPLE_PERIOD * INCOME_SAMPLES)
    for player in game.players[:2]:
        tally = player.tally
        minerals, gas = tally.collected_minerals, tally.collected_gas
        tally.mineral_rate = int((minerals - tally.mineral_samples[oldest]) * per_minute)
        tally.gas_rate = int((gas - tally.gas_samples[oldest]) * per_minute)
        tally.mineral_samples[oldest], tally.gas_samples[oldest] = minerals, gas
