"""From an AGENT and a map, or from a replay, to a GIF."""

from dataclasses import dataclass
from pathlib import Path

from sc2academy import wording
from sc2academy.watch import gif
from sc2academy.watch.frames import Frames
from sc2academy.watch.panel import Credits, clock
from sc2academy.watch.recording import Recording, record, record_replay
from sc2agent.agents.judging import setup_for
from sc2agent.agents.named import find_agent, import_agents
from sc2agent.agents.protocol import Introspective
from sc2agent.errors import BadInputError
from sc2agent.games.starcraft.versions import game_played
from sc2agent.settings import GameSpec
from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.replay import MOST_BYTES, Replay, ReplayError


@dataclass(frozen=True)
class Film:
    gif: bytes
    game: GameSpec
    score: int
    outcome: int  # +1 won, 0 tied, -1 lost.
    speed: float  # Seconds of the game's clock in a second of the GIF.
    result: str  # The score in words, with its game, its opponent and any teacher.


def film_agent(
    agent: str,
    map: str,
    *,
    game: str = "sim",
    opponent: str | None = None,
    race: str | None = None,
    opponent_race: str | None = None,
    step_mul: int | None = None,
    seed: int = 0,
    frames: int,
    heat_map: bool = False,
    label: str | None = None,
) -> Film:
    """The episode that `eval` plays with this seed and `--episodes 1`, in at most `frames` frames.

    `label` names the agent in the picture.
    """
    import_agents(agent, opponent)
    found = find_agent(agent, map=map)
    stage = setup_for(found, map, game, opponent, step_mul, race=race, opponent_race=opponent_race)
    spec, player = stage.part(GameSpec), found.build(1, seed)
    if heat_map and not isinstance(player, Introspective):
        raise BadInputError(
            f"Only a single network has a heat map and a value, and {agent} is none."
        )
    recording = record(player, spec, seed, frames, insight=heat_map, opponent=opponent)
    played = wording.GAME_NAMES[game_played(spec.game, recording.game_version)]
    credits, speed = Credits(wording.printable(label or agent), played), _speed_of(recording)
    content = gif.encode(Frames(recording, credits, speed))
    score = recording.moments[-1].score
    result = wording.episode(score, recording.outcome, spec, recording.game_version, opponent)
    if found.network:
        result += f", {wording.teaching(found.taught_on, spec.map)}"
    return Film(content, spec, score, recording.outcome, speed, result)


def film_replay(path: Path, frames: int) -> Film:
    """A replay that the simulator saved, as its player saw it."""
    try:
        with path.open("rb") as file:
            replay = Replay.from_bytes(file.read(MOST_BYTES))
        recording = record_replay(replay, frames)
    except OSError as error:
        raise BadInputError(f"Can't read {path}: {error.strerror}.") from None
    except ReplayError as error:
        raise BadInputError(f"{path} {error}") from None
    credits = Credits(wording.printable(path.name), wording.GAME_NAMES["sim"])
    speed, last = _speed_of(recording), recording.moments[-1]
    opponent = replay.levels[1 - replay.player] or "another agent"
    result = wording.episode(last.score, recording.outcome, recording.spec, None, opponent)
    if not recording.is_finished:
        result = f"score {last.score:,} when it was saved, at {clock(last.loop)}, {credits.game}"
    content = gif.encode(Frames(recording, credits, speed))
    return Film(content, recording.spec, last.score, recording.outcome, speed, result)


def _speed_of(recording: Recording) -> float:
    loops_a_second = recording.stride * recording.spec.step_mul * 1000 / gif.FRAME_MILLISECONDS
    return round(loops_a_second / LOOPS_PER_GAME_SECOND, 1)
