"""A bot's start in a game, and its turn to think."""

from sc2sim.bots import protoss, terran, zerg
from sc2sim.bots.army import find_intruder, lead_army, lead_militia
from sc2sim.bots.profiles import BOT_LEVELS, OPENINGS, OPENINGS_PER_RACE
from sc2sim.bots.tactics import fight_well
from sc2sim.bots.workers import employ_workers
from sc2sim.engine.chance import choice, uniform
from sc2sim.engine.state import Game, Player
from sc2sim.engine.units import is_present
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Race


@kernel
def take_seat(game: Game, player: Player, level: int) -> None:
    bot = player.bot
    bot.level = level
    bot.opening = player.race * OPENINGS_PER_RACE + choice(game, OPENINGS_PER_RACE)
    opening, lateness = OPENINGS[bot.opening], uniform(game, 0.95, 1.2)
    bot.attack_at = int(BOT_LEVELS[level].attack_at * opening.attack_time * lateness)
    bot.wave_size = round(BOT_LEVELS[level].first_wave * opening.wave_size * opening.army_size)


@kernel
def think(game: Game, player: int) -> None:
    """Acts if this seat has a bot and its time has come."""
    level = game.players[player].bot.level
    if level == 0 or game.loop % BOT_LEVELS[level].think_period:
        return
    intruder = find_intruder(game, player)
    lead_militia(game, player, intruder)
    lead_army(game, player, intruder)
    if BOT_LEVELS[level].is_expert:
        fight_well(game, player)
    employ_workers(game, player)
    race = game.players[player].race
    if race == Race.terran:
        terran.run_bases(game, player, is_present(intruder))
    elif race == Race.zerg:
        zerg.run_bases(game, player, is_present(intruder))
    else:
        protoss.run_bases(game, player, is_present(intruder))
