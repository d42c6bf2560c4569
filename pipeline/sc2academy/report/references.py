"""Known mean scores to hold a learning curve against. docs/monitoring.md gives their sources."""

from sc2agent.games.starcraft.versions import Played

_MINIGAMES = (
    "MoveToBeacon",
    "CollectMineralShards",
    "FindAndDefeatZerglings",
    "DefeatRoaches",
    "DefeatZerglingsAndBanelings",
    "CollectMineralsAndGas",
    "BuildMarines",
)
_SCORES: dict[Played, dict[str, tuple[float | None, ...]]] = {
    # What `sc2academy eval random` and `sc2academy eval scripted` give.
    "sim": {
        "random": (1.1, 17, 4.3, 0.1, 25, 55, 0),
        "scripted teacher": (26.1, 159, 58, 259, 565, 7090, 178),
    },
    # Published figures.
    "starcraft": {
        "random": (1, 17, 4, 1, 23, 12, 0),
        "pysc2's script": (24, 94, None, 108, None, None, None),
        "SC2LE": (26, 103, 45, 100, 62, 3978, 3),
        "human": (26, 133, 46, 41, 729, 6880, 138),
        "grandmaster": (28, 177, 61, 215, 727, 7566, 133),
    },
}


def references_for(map: str, game: Played) -> dict[str, float]:
    """By player. Only scores in that game, since the other's can't be compared with them."""
    if map not in _MINIGAMES:
        return {}
    found = {player: row[_MINIGAMES.index(map)] for player, row in _SCORES.get(game, {}).items()}
    return {player: score for player, score in found.items() if score is not None}
