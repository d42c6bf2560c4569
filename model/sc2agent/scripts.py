"""The names of the scripted teachers: `scripted`, and on a melee map also `scripted:OPENING`."""

from typing import NamedTuple

from sc2sim.catalog import MAPS
from sc2sim.reading.names import fold, match

SCRIPTED = "scripted"


class Opening(NamedTuple):
    """What a Terran builds on its one base, and when it attacks."""

    workers: int
    barracks: int
    #: The game loop at which it sets out, never to turn back.
    attack_at: int
    refineries: int = 0
    tech_labs: int = 0  # Each of those Barracks trains Marauders.

    @property
    def unit_targets(self) -> dict[str, int]:
        """By `COUNTED_UNITS`. Any number of Marines is in keeping with any opening."""
        return {"SCV": self.workers, "Barracks": self.barracks, "Marauder": 4 * self.tech_labs}


#: Plain `scripted` plays the first.
OPENINGS = {
    "marines": Opening(workers=20, barracks=5, attack_at=9200),
    "rush": Opening(workers=16, barracks=5, attack_at=6500),
    "marauders": Opening(workers=25, barracks=5, attack_at=9000, refineries=2, tech_labs=3),
}
FIRST_OPENING = next(iter(OPENINGS.values()))


def is_scripted(agent: str) -> bool:
    return fold(agent.partition(":")[0]) == SCRIPTED


def script_named(typed: str) -> str:
    """Its exact name. Raises ValueError for an unknown opening."""
    _, colon, opening = typed.partition(":")
    return f"{SCRIPTED}:{match(opening, OPENINGS, 'opening')}" if colon else SCRIPTED


def opening_of(script: str, map: str, race: str = "terran") -> Opening:
    """Raises ValueError for an unknown one, or a map or a race that has none."""
    _, _, opening = script_named(script).partition(":")
    if opening and not (map in MAPS and MAPS[map].players == 2):
        raise ValueError(
            f"only the melee maps' teacher has openings, so on {map[:80]} write {SCRIPTED!r}"
        )
    if opening and race != "terran":
        raise ValueError(f"only Terran has openings, so for the race {race} write {SCRIPTED!r}")
    return OPENINGS[opening] if opening else FIRST_OPENING
