"""Where a bot's army goes: to an intruder, to the enemy's structures, or to its post."""

from sc2sim.bots.basics import tell, town_halls
from sc2sim.engine.chance import uniform
from sc2sim.engine.ground import is_set, nearest_open
from sc2sim.engine.state import BASES, Game, Unit
from sc2sim.engine.units import (
    FAR,
    current_ability,
    distance,
    fights_unbidden,
    has,
    is_enemy,
    is_known,
    is_own,
    is_present,
    is_seen,
    length,
)
from sc2sim.jit import kernel
from sc2sim.rules.abilities import ABILITIES
from sc2sim.rules.kinds import Ability
from sc2sim.rules.unit_type import Trait

_GUARDED = 11.0  # An enemy this near to one of its structures is an intruder.
_RECALL = 24.0  # While attacking, only units this near to an intruder turn back.
_MILITIA_RANGE = 18.0
_POST_DISTANCE = 8.0
_CLOSE_ENOUGH = 5.0
_BEATEN_BELOW = 0.3  # Of the wave's size.
_WAVE_GROWTH = 4
_MAX_WAVE = 80
_SEARCH_DRAWS = 8


@kernel
def find_intruder(game: Game, player: int) -> Unit:
    """The enemy unit in sight that is nearest to any of its structures, or the empty unit."""
    best, best_distance = game.units[0], _GUARDED
    if game.players[player].sees_enemy:
        for enemy in game.units[1 : game.slots]:
            is_harmless = has(enemy, Trait.flies | Trait.brood)
            if is_enemy(enemy, player) and is_seen(enemy, player) and not is_harmless:
                for unit in game.units[1 : game.slots]:
                    near = unit.owner == player and distance(unit, enemy.x, enemy.y) < best_distance
                    if near and is_present(unit) and has(unit, Trait.structure):
                        best, best_distance = enemy, distance(unit, enemy.x, enemy.y)
    return best


@kernel
def lead_army(game: Game, player: int, intruder: Unit) -> None:
    bot = game.players[player].bot
    _decide_stance(game, player)
    x, y = _objective(game, player) if bot.attacking else _post(game, player)
    for unit in game.units[1 : game.slots]:
        if is_own(unit, player) and fights_unbidden(unit) and unit.victim == 0:
            near = distance(unit, intruder.x, intruder.y) < _RECALL
            is_soldier = has(unit, Trait.army)  # A Queen only defends the base that she is at.
            if is_present(intruder) and (near or (is_soldier and not bot.attacking)):
                _march(game, unit, intruder.x, intruder.y, 2.0)
            elif is_soldier:
                _march(game, unit, x, y, 2.0 if bot.attacking else _CLOSE_ENOUGH)


@kernel
def _march(game: Game, unit: Unit, x: float, y: float, tolerance: float) -> None:
    """Orders an attack on a point, unless the unit is there or is headed there."""
    order = unit.orders[0]
    if unit.order_count:
        settled = length(order.x - x, order.y - y) < _CLOSE_ENOUGH
    else:
        settled = distance(unit, x, y) < tolerance
    if not settled:
        tell(game, unit, Ability.attack, 0, x, y)


@kernel
def _decide_stance(game: Game, player: int) -> None:
    me, supply = game.players[player], game.players[player].army_supply
    bot = me.bot
    if bot.attacking and supply < bot.wave_size * _BEATEN_BELOW:
        bot.attacking, bot.wave_size = False, min(bot.wave_size + _WAVE_GROWTH, _MAX_WAVE)
    elif game.loop >= bot.attack_at:
        broke = me.tally.mineral_rate == 0 and me.minerals < 50
        bot.attacking |= supply >= bot.wave_size or broke


@kernel
def _post(game: Game, player: int) -> tuple[float, float]:
    """In front of its newest base: toward the second from the main, and else toward the enemy."""
    me = game.players[player]
    newest = min(town_halls(me), 2) // 2
    base, beyond = me.bot.bases[newest], me.bot.bases[newest + 1]
    share = _POST_DISTANCE / length(beyond.x - base.x, beyond.y - base.y)
    return base.x + (beyond.x - base.x) * share, base.y + (beyond.y - base.y) * share


@kernel
def _objective(game: Game, player: int) -> tuple[float, float]:
    """The nearest structure that it knows of. With none: the bases in turn, then anywhere."""
    me = game.players[player]
    bot, home = me.bot, me.bot.bases[1]
    best, best_distance = game.units[0], FAR
    for unit in game.units[1 : game.slots]:
        is_target = is_enemy(unit, player) and is_known(unit, player) and has(unit, Trait.structure)
        if is_target and distance(unit, home.x, home.y) < best_distance:
            best, best_distance = unit, distance(unit, home.x, home.y)
    if best.tag:
        return best.x, best.y
    if bot.places_searched == 0 or is_set(game, me.visible, bot.search.x, bot.search.y):
        _pick_place_to_search(game, player)
    return bot.search.x, bot.search.y


@kernel
def _pick_place_to_search(game: Game, player: int) -> None:
    me, area = game.players[player], game.setup.playable
    bot = me.bot
    bot.places_searched += 1
    if bot.places_searched < BASES:
        bot.search = bot.bases[BASES - bot.places_searched]
        return
    for _ in range(_SEARCH_DRAWS):  # Unexplored ground first.
        x, y = uniform(game, area.left, area.right), uniform(game, area.bottom, area.top)
        bot.search.x, bot.search.y = nearest_open(game, x, y)
        if not is_set(game, me.explored, bot.search.x, bot.search.y):
            return


@kernel
def lead_militia(game: Game, player: int, intruder: Unit) -> None:
    """Has nearby workers fight an intruder that the army can't handle, and go back afterwards."""
    needed = _shortfall(game, player, intruder) if is_present(intruder) else 0
    for fighting in (True, False):  # Those already at it count first.
        for unit in game.units[1 : game.slots]:
            if not (is_own(unit, player) and has(unit, Trait.worker)):
                continue
            ability = current_ability(unit)
            if (ability == Ability.attack) != fighting or ABILITIES[ability].product:
                continue
            if needed > 0 and distance(unit, intruder.x, intruder.y) < _MILITIA_RANGE:
                needed -= 1
                if not fighting:
                    tell(game, unit, Ability.attack, 0, intruder.x, intruder.y)
            elif fighting and not (needed > 0 and unit.victim):
                tell(game, unit, Ability.stop, 0, 0.0, 0.0)


@kernel
def _shortfall(game: Game, player: int, intruder: Unit) -> int:
    """How many workers it takes to outnumber the enemies around an intruder."""
    balance = 0
    for unit in game.units[1 : game.slots]:
        if is_seen(unit, player) and distance(unit, intruder.x, intruder.y) < _MILITIA_RANGE:
            if is_enemy(unit, player):
                balance += 2
            elif has(unit, Trait.army):
                balance -= 3
    return balance
