"""The parameters of the commands that play an agent."""

from functools import partial
from pathlib import Path
from typing import Annotated, get_args

import typer

from sc2academy.cli.options import completing, count_option
from sc2academy.training import named
from sc2agent.checkpoints.pretrained import is_pretrained, shipped_agents
from sc2agent.cpus import usable_cpus
from sc2agent.plugins import import_modules, is_plugin
from sc2agent.runtime import limit_threads, set_tensorflow_options
from sc2agent.scripts import SCRIPTED, is_scripted
from sc2agent.settings.learner import BOT_LEVELS, Game, is_game_map_file
from sc2agent.settings.stage import LARGEST_SEED
from sc2sim.catalog import RACES
from sc2sim.reading.names import fold
from sc2sim.scenarios import is_scenario_file, map_names

AgentArgument = Annotated[
    str,
    typer.Argument(
        metavar="AGENT",
        help="RUN/STAGE for that stage's best, a checkpoint, pretrained:MAP, scripted, random, "
        "or a pysc2 agent as module:Name.",
        autocompletion=completing(shipped_agents()),
    ),
]
MAP_OPTION = typer.Option(
    "--map",
    metavar="MAP",
    help="The map to play: a name, or a scenario's file.",
    autocompletion=completing(map_names()),
)
OpponentOption = Annotated[
    str | None,
    typer.Option(
        metavar="LEVEL|AGENT", help="On a melee map: a bot, such as 'medium', or an agent."
    ),
]
_RACE = partial(typer.Option, metavar="RACE", autocompletion=completing(RACES))
RaceOption = Annotated[
    str | None, _RACE("--race", help="The agent's race; else as it was trained.")
]
OpponentRaceOption = Annotated[str | None, _RACE(help="The opponent's race; else terran.")]
GameOption = Annotated[str, typer.Option(metavar="sim|starcraft", help="The game to play.")]
SeedOption = Annotated[int, count_option(0, LARGEST_SEED, "Decides games and actions.")]
StepMulOption = Annotated[
    int | None, count_option(1, 1024, "Loops per step; else as it was trained.")
]


def prepare_to_play(modules: list[str] | None) -> None:
    """To be called before TensorFlow is loaded. `modules` are those of `--import`."""
    limit_threads(usable_cpus())
    if modules:
        set_tensorflow_options("a user's")
        import_modules(modules)


def proper_names(
    agent: str, map_name: str, game: str, opponent: str | None
) -> tuple[str, str, str | None]:
    """The last three, spelled as the product does."""
    return (
        _proper_map(map_name, agent),
        named("game", game, get_args(Game)),
        opponent and _level_or_agent(opponent),
    )


def proper_races(race: str | None, opponent_race: str | None) -> tuple[str | None, str | None]:
    return (
        race and named("race", race, RACES),
        opponent_race and named("opponent-race", opponent_race, RACES),
    )


def _proper_map(typed: str, agent: str) -> str:
    """An agent also knows the name of the map that it was trained on."""
    if is_scenario_file(typed) or is_game_map_file(typed):
        return typed
    names = map_names()
    if fold(typed) not in map(fold, names):
        from sc2agent.agents.named import find_agent, is_stored  # Loads the game.

        if is_stored(agent) and (home := find_agent(agent).trained_on):
            names = (*names, home.map)
    return named("map", typed, names)


def _level_or_agent(typed: str) -> str:
    """A level's name beats a folder's, which can be written ./medium."""
    is_level = fold(typed) in map(fold, BOT_LEVELS)
    is_agent = "/" in typed or is_pretrained(typed) or is_plugin(typed) or Path(typed).is_dir()
    if (is_agent or is_scripted(typed)) and not is_level:
        return typed
    return named("opponent", typed, (*BOT_LEVELS, "random", SCRIPTED))
