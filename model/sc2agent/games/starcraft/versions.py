"""Which game is behind pysc2, and which of its versions an agent can move between."""

from contextlib import suppress
from typing import Literal

from sc2agent.errors import BadInputError

#: The release whose rules and ids the simulator has. It is also the newest for Linux.
SIMULATED_RELEASE = "4.10"
#: How the version of the simulator's stand-in for StarCraft II ends.
STAND_IN_SUFFIX = ".sc2sim"

#: The game that is really played. `pysc2` is either of the others, while it is not known which.
Played = Literal["sim", "starcraft", "pysc2"]


def game_played(game: str, version: str | None, *, is_local: bool = False) -> Played:
    """`game: starcraft` plays whatever pysc2 finds, which may be the simulator's stand-in.

    The game's version tells. Before that is known, this machine's installation tells, provided
    that the game `is_local`: played on this machine, or on one with the same image.
    """
    if game == "sim":
        return "sim"
    if version:
        return "sim" if version.endswith(STAND_IN_SUFFIX) else "starcraft"
    return _installed() if is_local else "pysc2"


def version_warning(learned_on: str | None, playing: str) -> str | None:
    """Says so if the releases differ. An agent with no version learned on the simulator."""
    if _release(learned_on or SIMULATED_RELEASE) == _release(playing):
        return None
    return (
        f"This is {_name(playing)}. An agent that learned on {_name(learned_on)} may play worse "
        "here, since balance and some ids differ between releases."
    )


def _installed() -> Played:
    from sc2agent.games.starcraft.installation import find_installation  # Loads pysc2.

    with suppress(BadInputError):
        return "sim" if find_installation().is_stand_in else "starcraft"
    return "pysc2"


def _name(version: str | None) -> str:
    if version and not version.endswith(STAND_IN_SUFFIX):
        return f"StarCraft II {version}"
    return f"the simulator, which follows {SIMULATED_RELEASE}"


def _release(version: str) -> list[str]:
    return version.split(".")[:2]
