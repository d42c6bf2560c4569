"""The agents that ship in the package, named as `pretrained:MAP`."""

import os
from pathlib import Path

from sc2agent.errors import BadInputError
from sc2agent.settings import PRETRAINED
from sc2agent.storage import Location
from sc2sim.reading.names import match

FOLDER = Path(__file__).parents[1] / "pretrained"


def shipped_agents() -> list[str]:
    """Every AGENT that needs no file."""
    return [*sorted(PRETRAINED + path.name for path in FOLDER.glob("*/")), "scripted", "random"]


def is_pretrained(agent: Location) -> bool:
    return os.fspath(agent).casefold().startswith(PRETRAINED)


def pretrained_name(agent: str) -> str:
    """The part after the colon, as the package spells it. `league/NAME` is one of its players."""
    folders = FOLDER.glob("*/*/" if "/" in agent else "*/")
    names = sorted(path.relative_to(FOLDER).as_posix() for path in folders)
    try:
        return match(agent[len(PRETRAINED) :].strip(), names, "pretrained agent")
    except ValueError as error:
        raise BadInputError(f"{agent}: {error}") from None


def location_of(agent: Location) -> str:
    """Where an AGENT's files are. Any other name is a location already."""
    agent = os.fspath(agent)
    return str(FOLDER / pretrained_name(agent)) if is_pretrained(agent) else agent
