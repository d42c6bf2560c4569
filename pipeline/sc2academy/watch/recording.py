"""Plays one episode or replay, and keeps as many of its moments as an animation has room for."""

from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sc2academy.watch.view import CAMERA_WIDTH
from sc2agent.agents.protocol import Agent, Insight, Introspective
from sc2agent.agents.self_play import open_against
from sc2agent.errors import AcademyError
from sc2agent.games.interfaces import joined, narrowed
from sc2agent.settings import GameSpec
from sc2sim.actions import FUNCTIONS, Action, Function, call
from sc2sim.events import Call
from sc2sim.interface import Interface, Observation, Score, Unit
from sc2sim.replay import Playback, Replay

GROUND_LAYERS = ("height_map", "visibility_map", "creep")
MINIMAP_LAYERS = (*GROUND_LAYERS, "camera", "player_relative")
_DRAWN = Interface(screen_layers=GROUND_LAYERS, minimap_layers=MINIMAP_LAYERS, max_units=512)

Ints = NDArray[np.int32]
Layers = dict[str, NDArray[np.int16]]


@dataclass(frozen=True)
class Moment:
    """What the player saw at one step, and what it did then."""

    loop: int
    score: int
    player: Ints  # [Player]
    units: Ints  # [units, Unit]
    units_before: Ints  # A step earlier, which shows where they are heading.
    screen: Layers
    minimap: Layers
    action: Ints  # [Action]
    insight: Insight | None

    @property
    def function(self) -> Function:
        return FUNCTIONS[self.action[Action.function]]


@dataclass(frozen=True)
class Recording:
    spec: GameSpec
    interface: Interface
    moments: list[Moment]  # The last one is the final state, in which nothing is done.
    stride: int  # The steps that each moment stands for.
    outcome: int
    game_version: str | None = None
    is_finished: bool = True  # A replay may have been saved before the end.


class _Reel:
    """Keeps a moment for each `stride` steps, and doubles that whenever it is full."""

    def __init__(self, room: int) -> None:
        self.moments: list[Moment] = []
        self.stride = 1
        self._room = room

    def wants(self, step: int, action: Ints) -> bool:
        """A stride is shown by its first step that does something, if one does."""
        if step // self.stride == len(self.moments):
            return True
        return _is_idle(self.moments[-1].action) and not _is_idle(action)

    def add(self, step: int, moment: Moment) -> None:
        self.moments[step // self.stride :] = [moment]
        if len(self.moments) > self._room:
            pairs = (self.moments[i : i + 2] for i in range(0, len(self.moments), 2))
            self.moments = [min(pair, key=lambda each: _is_idle(each.action)) for pair in pairs]
            self.stride *= 2


def record(
    agent: Agent,
    spec: GameSpec,
    seed: int,
    frames: int,
    *,
    insight: bool,
    opponent: str | None = None,
) -> Recording:
    """The agent has one seat. It sees only what it asked for, and so plays as it always does."""
    reel = _Reel(frames - 1)
    teller = agent if insight and isinstance(agent, Introspective) else None
    before = np.zeros((0, len(Unit)), np.int32)
    games, interface = open_against(opponent, spec, joined(agent.interface, _DRAWN), 1, seed)
    with closing(games):
        steps = 0
        while True:
            seen = games.observation
            actions = agent.act(narrowed(seen, interface, agent.interface))
            if reel.wants(steps, actions[0]):
                told = teller.insight() if teller else None
                reel.add(steps, _moment(seen, interface, before, actions[0], told))
            before = seen.units[0, : seen.unit_count[0]].copy()
            step = games.step(actions)
            steps += 1
            if step.broken[0]:
                raise AcademyError("The game broke before the episode was over. Try again.")
            if step.over[0]:
                last = _moment(games.observation, interface, before, call("no_op"), None)
                moments = [*reel.moments, last]
                outcome = int(step.outcome[0])
                return Recording(spec, interface, moments, reel.stride, outcome, games.version)


def record_replay(replay: Replay, frames: int) -> Recording:
    """Each moment shows the first click of its step. Raw commands have none to show."""
    viewport = replay.viewports[replay.player]
    interface = replace(_DRAWN, screen=viewport[:2], minimap=viewport[2:4])
    shows_clicks = viewport.camera_width == CAMERA_WIDTH
    race, other = replay.races[replay.player].name, replay.races[1 - replay.player].name
    spec = GameSpec.model_validate({"map": replay.played, "race": race, "opponent_race": other})
    playback, reel = Playback(replay, interface), _Reel(frames - 1)
    before, steps = np.zeros((0, len(Unit)), np.int32), 0
    while not playback.is_over:
        seen, events = playback.observation, playback.play(spec.step_mul)
        rows = (event.row for event in events if isinstance(event, Call) and shows_clicks)
        known = (row for row in rows if 0 < row[Action.function] < len(FUNCTIONS))
        action = np.array(next(known, call("no_op")), np.int32)
        if reel.wants(steps, action):
            reel.add(steps, _moment(seen, interface, before, action, None))
        before, steps = seen.units[0, : seen.unit_count[0]], steps + 1
    last = _moment(playback.observation, interface, before, call("no_op"), None)
    moments, outcome = [*reel.moments, last], playback.outcome
    return Recording(spec, interface, moments, reel.stride, outcome, None, playback.is_finished)


def _is_idle(action: Ints) -> bool:
    return FUNCTIONS[action[Action.function]].name == "no_op"


def _moment(
    seen: Observation, interface: Interface, before: Ints, action: Ints, insight: Insight | None
) -> Moment:
    screen = dict(zip(interface.screen_layers, seen.screen[0], strict=True))
    minimap = dict(zip(interface.minimap_layers, seen.minimap[0], strict=True))
    return Moment(
        loop=int(seen.game_loop[0]),
        score=int(seen.score[0, Score.score]),
        player=seen.player[0].copy(),
        units=seen.units[0, : seen.unit_count[0]].copy(),
        units_before=before,
        screen={name: screen[name].copy() for name in GROUND_LAYERS},
        minimap={name: minimap[name].copy() for name in MINIMAP_LAYERS},
        action=action.copy(),
        insight=insight,
    )
