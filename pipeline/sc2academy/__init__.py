"""Decides and launches: curricula, stages, fleets and the command line.

docs/api.md describes these functions. Each loads its code when it is first asked for, since every
process of a fleet imports this package.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sc2academy.history import read_history
    from sc2academy.studies import study
    from sc2academy.training import train

__all__ = ["read_history", "study", "train"]

_HOMES = {"read_history": "history", "study": "studies", "train": "training"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
