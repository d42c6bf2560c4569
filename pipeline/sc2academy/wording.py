"""Figures and events, as the commands put them."""

import re
from typing import Protocol

from sc2agent.checkpoints import Checkpoint, Score, Transfer
from sc2agent.checkpoints.manifest import StoredGame
from sc2agent.games.starcraft.versions import Played, game_played
from sc2agent.runs import Evaluated
from sc2agent.runs.teaching import TaughtOn, taught_on
from sc2agent.settings import GameSpec

GAME_NAMES: dict[Played, str] = {"sim": "simulator", "starcraft": "StarCraft II", "pysc2": "pysc2"}
MOST_NAMES = 6

# Control characters but tab and newline, and the code points that XML and UTF-8 don't allow.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Spells out, as in `\\x1b`, what would steer a terminal or spoil an SVG file."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def number(value: float) -> str:
    return f"{value:,.2f}" if abs(value) < 10 else f"{value:,.1f}"


def estimate(mean: float, error: float | None) -> str:
    """A mean and its standard error, to the same number of decimals."""
    if error is None:
        return number(mean)
    decimals = 2 if abs(mean) < 10 or 0 < error < 0.05 else 1
    return f"{mean:,.{decimals}f} ± {error:,.{decimals}f}"


def abbreviated(value: float) -> str:
    rounded = float(f"{value:.3g}")
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(rounded) >= size:
            return f"{rounded / size:g}{suffix}"
    return f"{rounded:g}"


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def wins(rate: float, error: float | None) -> str:
    return f"{rate:.0%} won" if error is None else f"{rate:.0%} ± {error:.0%} won"


def score(
    value: Score,
    played: GameSpec | StoredGame,
    functions: tuple[str, ...] | None,
    teacher: str | None,
) -> str:
    """A score with all that must be said beside it. `teacher` is from `teaching`."""
    spread = f"(std {number(value.std)}, min {value.min:g}, max {value.max:g})"
    result = f"mean {estimate(value.mean, value.error)} {spread}"
    if value.win_rate is not None:
        opponent = (value.opponent or played.opponent) + races(played)
        result += f", {wins(value.win_rate, value.win_rate_error)} against {opponent}"
    parts = [
        f"{result} over {counted(value.episodes, 'episode')}",
        game_name(played.game, value.game_version),
        teacher,
        held_to(functions) if functions else None,
    ]
    return ", ".join(filter(None, parts))


class HasRaces(Protocol):
    @property
    def race(self) -> str | None: ...
    @property
    def opponent_race(self) -> str | None: ...


def races(played: HasRaces) -> str:
    """To follow an opponent's name. Terran against Terran goes without saying."""
    if played.race == played.opponent_race == "terran":
        return ""
    return f" ({played.race} vs {played.opponent_race})"


def best(
    evaluated: Evaluated, played: GameSpec, functions: tuple[str, ...] | None, taught: TaughtOn
) -> str:
    scored = score(evaluated.score, played, functions, teaching(taught, played.map))
    return f"at step {evaluated.steps:,}, {confirmation(evaluated.confirmed)}: {scored}"


def checkpoint(stored: Checkpoint) -> str:
    manifest = stored.manifest
    step = f"{manifest.game.map} at step {manifest.counters.steps:,}"
    if (value := manifest.confirmed or manifest.score) is None:
        return f"{step}, not yet evaluated"
    teacher = teaching(taught_on(stored), manifest.game.map)
    scored = score(value, manifest.game, manifest.functions, teacher)
    return f"{step}, {confirmation(manifest.confirmed is not None)}: {scored}"


def confirmation(is_confirmed: bool) -> str:
    return "confirmed on fresh episodes" if is_confirmed else "not confirmed, so it may be too high"


def teaching(taught: TaughtOn, map: str) -> str:
    """Whether weights that are scored on `map` had a teacher."""
    if taught is None:
        return "teacher not recorded"
    if not taught:
        return "no teacher"
    return "had a teacher" if map in taught else "had a teacher on other maps"


def game_name(game: str, version: str | None, *, is_local: bool = False) -> str:
    """The arguments are those of `game_played`."""
    played = game_played(game, version, is_local=is_local)
    if played == "sim" and game != "sim":
        return "simulator through pysc2"
    return f"{GAME_NAMES[played]} {version}" if version else GAME_NAMES[played]


def episode(
    score: int, outcome: int, played: GameSpec, version: str | None, opponent: str | None = None
) -> str:
    result = {1: "won", 0: "tied", -1: "lost"}[outcome]
    opponent = (opponent or played.opponent) + races(played)
    against = f", {result} against {opponent}" if played.map_info.players > 1 else ""
    return f"score {score:,}{against}, {game_name(played.game, version)}"


def share_kept(kept: tuple[float, float] | None, played: GameSpec) -> str:
    what = "wins" if played.map_info.players > 1 else "score"
    if kept is None:
        return f"No share is given: these episodes show no {what} clearly above 0 to keep."
    return (
        f"It keeps {kept[0]:.0%} ± {kept[1]:.0%} of its {what}. That estimates how much it leans "
        "on the simulator's guesses, and is no score on StarCraft II."
    )


def held_to(functions: tuple[str, ...]) -> str:
    return f"held to the functions {', '.join(functions)}"


def transfer(value: Transfer) -> list[str]:
    arrays = len(value.copied) + len(value.reset)
    share = f"{value.copied_weights:,} of {value.total_weights:,} weights"
    lines = [f"copied {len(value.copied)} of {arrays} arrays ({share}) from {value.parent}"]
    lines.append(f"reset {_some([f'{name} ({why})' for name, why in value.reset.items()])}")
    if value.unused:
        lines.append(f"had no place for {_some(list(value.unused))}")
    return lines if value.reset or value.unused else [f"{lines[0]}; reset none"]


def _some(names: list[str]) -> str:
    more = len(names) - MOST_NAMES
    return (", ".join(names[:MOST_NAMES]) or "none") + (f" and {more} more" if more > 0 else "")
