"""Matching a name as it was typed against the names that exist."""

import difflib
import re
from collections.abc import Collection

LONGEST_LISTING = 12


def fold(name: str) -> str:
    """A name without its letter case and word separators."""
    return re.sub(r"[\s_-]", "", name).casefold()


def match(typed: str, names: Collection[str], kind: str) -> str:
    """The name that was meant. Raises a ValueError that names the nearest, if there is none."""
    if typed in names:
        return typed
    found = {fold(name): name for name in names}.get(fold(typed))
    if found is None:
        raise ValueError(f"unknown {kind} {typed[:80]!r}{hint(typed, names)}")
    return found


def hint(typed: str, names: Collection[str]) -> str:
    """The end of a message about a wrong name: the nearest valid one, or all if they are few."""
    folded = {fold(name): name for name in names}
    few = len(names) <= LONGEST_LISTING
    nearest = difflib.get_close_matches(fold(typed[:80]), folded, 1, 0.6 if few else 0.4)
    if nearest:
        return f"; did you mean {folded[nearest[0]]!r}?"
    return f"; choose from {', '.join(names)}" if few and names else ""


def stage_name(typed: str) -> str:
    """Raises ValueError unless it fits a folder. With no dot, it can't clash with a run's file."""
    if not re.fullmatch(r"[^\W_]([\w -]{0,61}\w)?", typed):
        raise ValueError(
            "should be up to 63 letters, digits, spaces, '_' and '-', "
            "and begin with a letter or digit"
        )
    return typed
