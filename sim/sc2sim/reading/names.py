"""Matching a name as it was typed against the names that exist."""

import difflib
import re
import unicodedata
from collections.abc import Collection

LONGEST_LISTING = 12
LONGEST_NAME = 63
# Part of spelling in Persian, Sinhala, Tibetan and Japanese, though neither letters nor marks.
_JOINERS = "\u200c\u200d\u0f0b\u30fb"


def composed(name: str) -> str:
    """A name in Unicode's form NFC, in which an accent is the same however it was typed."""
    return unicodedata.normalize("NFC", name)


def fold(name: str) -> str:
    """A name without its letter case and word separators. One between digits counts: 1-10, 11-0."""
    plain = unicodedata.normalize("NFKC", name).casefold()  # Also of full-width letters.
    parts = re.split(r"(?<=\d)[\s_-]+(?=\d)", plain)
    return "-".join(re.sub(r"[\s_-]", "", part) for part in parts)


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
    folded, wanted = {fold(name): name for name in names}, fold(typed[:80])
    few = len(names) <= LONGEST_LISTING
    # Among many names, some unrelated one always has a few letters in common.
    nearest = difflib.get_close_matches(wanted, folded, 1, 0.65 if few else 0.75)
    if not nearest and len(wanted) >= 4:
        nearest = sorted((name for name in folded if wanted in name), key=len)
    if nearest:
        return f"; did you mean {folded[nearest[0]]!r}?"
    return f"; choose from {', '.join(names)}" if few and names else ""


def folder_name(typed: str) -> str:
    """Raises ValueError unless it fits a folder. With no dot, it can't clash with a run's file."""
    # An identifier may also have the marks with which many scripts write vowels and accents.
    others = {char for char in typed if not char.isalnum() and not f"a{char}".isidentifier()}
    has_sound_ends = typed[:1].isalnum() and typed[-1] not in " -"
    if others - set(" -" + _JOINERS) or not has_sound_ends or len(typed) > LONGEST_NAME:
        raise ValueError(
            f"should be up to {LONGEST_NAME} letters, digits, spaces, '_' and '-', "
            "and begin with a letter or digit"
        )
    return typed
