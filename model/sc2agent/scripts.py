"""The names of the scripted teachers: `scripted`, and on Simple64 also `scripted:OPENING`."""

from sc2sim.reading.names import fold, match

SCRIPTED = "scripted"
#: Of Simple64's teacher. Plain `scripted` plays the first.
OPENINGS = ("marines", "rush", "marauders")


def is_scripted(agent: str) -> bool:
    return fold(agent.partition(":")[0]) == SCRIPTED


def script_named(typed: str) -> str:
    """Its exact name. Raises ValueError for an unknown opening."""
    _, colon, opening = typed.partition(":")
    return f"{SCRIPTED}:{match(opening, OPENINGS, 'opening')}" if colon else SCRIPTED


def opening_of(script: str, map: str) -> int:
    """An index into OPENINGS. Raises ValueError for an unknown one, or a map that has none."""
    _, _, opening = script_named(script).partition(":")
    if opening and map != "Simple64":
        raise ValueError(
            f"only Simple64's teacher has openings, so on {map[:80]} write {SCRIPTED!r}"
        )
    return OPENINGS.index(opening) if opening else 0
