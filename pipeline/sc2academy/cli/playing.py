"""The parameters of the commands that play an agent."""

from pathlib import Path
from typing import Annotated, get_args

import typer

from sc2academy.cli.options import count_option, named
from sc2agent.checkpoints.pretrained import is_pretrained
from sc2agent.cpus import usable_cpus
from sc2agent.runtime import limit_threads
from sc2agent.settings.learner import BOT_LEVELS, RACES, Game
from sc2agent.settings.names import fold
from sc2agent.settings.stage import LARGEST_SEED
from sc2sim.catalog import MAPS

AgentArgument = Annotated[
    str,
    typer.Argument(
        metavar="AGENT",
        help="RUN/STAGE for that stage's best, a checkpoint, pretrained:MAP, scripted or random.",
    ),
]
MapOption = Annotated[str, typer.Option("--map", metavar="MAP", help="The map to play.")]
OpponentOption = Annotated[
    str | None,
    typer.Option(metavar="LEVEL|AGENT", help="On Simple64: a bot, such as 'medium', or an agent."),
]
RaceOption = Annotated[
    str | None, typer.Option(metavar="RACE", help="That bot's race; else terran.")
]
GameOption = Annotated[str, typer.Option(metavar="sim|starcraft", help="The game to play.")]
SeedOption = Annotated[int, count_option(0, LARGEST_SEED, "Decides games and actions.")]
StepMulOption = Annotated[
    int | None, count_option(1, 1024, "Loops per step; else as it was trained.")
]


def prepare_to_play() -> None:
    """To be called before TensorFlow is loaded."""
    limit_threads(usable_cpus())


def proper_names(
    map_name: str, game: str, opponent: str | None, race: str | None
) -> tuple[str, str, str | None, str | None]:
    """The same four, spelled as the product does."""
    return (
        named("map", map_name, MAPS),
        named("game", game, get_args(Game)),
        opponent and _level_or_agent(opponent),
        race and named("opponent-race", race, RACES),
    )


def _level_or_agent(typed: str) -> str:
    """A level's name beats a folder's, which can be written ./medium."""
    is_level = fold(typed) in map(fold, BOT_LEVELS)
    if not is_level and ("/" in typed or is_pretrained(typed) or Path(typed).is_dir()):
        return typed
    return named("opponent", typed, (*BOT_LEVELS, "random", "scripted"))
