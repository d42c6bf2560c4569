"""Recording an episode, and what its frames show."""

import io
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence
from tests.cli.commands import sc2academy

from sc2academy.cli.destination import Destination
from sc2academy.watch import film_agent, style
from sc2academy.watch.frames import Frames
from sc2academy.watch.panel import Credits
from sc2academy.watch.recording import record
from sc2academy.watch.sprites import look_of
from sc2academy.watch.units import place_units
from sc2academy.watch.view import View
from sc2agent.agents import evaluate_agent
from sc2agent.agents.protocol import Insight
from sc2agent.errors import BadInputError
from sc2agent.settings import GameSpec
from sc2sim.actions import FUNCTION_IDS, call
from sc2sim.catalog import MAPS
from sc2sim.interface import Interface, Unit
from sc2sim.rules.units import KIND_BY_TYPE_ID

BEACON = 317


class BeaconChaser:
    """Clicks on the beacon at every fifth step, and checks that it sees no more than it asked."""

    seats = 1

    def __init__(self, screen=(64, 64)):
        self.interface = Interface(screen, (16, 16), ("unit_type",), ("camera",), max_units=1)

    def act(self, seen):
        assert (len(seen.screen[0]), len(seen.minimap[0]), seen.unit_count[0]) == (1, 1, 1)
        self._probs = (seen.screen[:, 0] == BEACON).astype(np.float32)
        if not seen.available[0, FUNCTION_IDS["Move_screen"]]:
            return call("select_army")[None]
        y, x = np.argwhere(self._probs[0]).mean(axis=0).round()
        return (
            call("Move_screen", screen=(x, y)) if seen.game_loop[0] % 40 == 8 else call("no_op")
        )[None]

    def insight(self):
        return Insight(np.ones(1, np.float32), {"screen": self._probs})


def chase(screen=(64, 64), frames=50, insight=False):
    return record(BeaconChaser(screen), GameSpec(map="MoveToBeacon"), 0, frames, insight=insight)


def places_of(picture, colour):
    return np.argwhere((np.asarray(picture) == colour).all(axis=-1))[:, ::-1]


@pytest.mark.parametrize("name", MAPS)
def test_a_gif_shows_the_episode_that_eval_plays_within_its_frames(name):
    film = film_agent("random", name, seed=3, frames=12)
    assert film.score == evaluate_agent("random", name, seed=3, episodes=1).evaluation.mean
    frames = [
        np.asarray(each.convert("RGB"))
        for each in ImageSequence.Iterator(Image.open(io.BytesIO(film.gif)))
    ]
    assert 6 <= len(frames) <= 12 and len(film.gif) < 400_000
    assert len(places_of(frames[0], style.SIDES[1])) > 10  # Our units, in their exact colour.


def test_a_sped_up_game_keeps_its_end_and_the_steps_that_do_something():
    recording = chase()
    *played, last = recording.moments
    assert (recording.stride, len(played), last.loop) == (8, 30, 1920) and last.score > 5
    assert [each.loop // 64 for each in played] == list(range(30))
    assert all(each.function.name != "no_op" for each in played)


@pytest.mark.parametrize("screen", [(64, 64), (96, 48), (40, 64)])
def test_the_mark_the_heat_and_the_unit_that_was_clicked_coincide(screen):
    recording = chase(screen, insight=True)
    moment, view = recording.moments[3], View.fitting(screen, 480, 720)
    [beacon] = [each for each in place_units(moment, view) if each.unit[Unit.unit_type] == BEACON]
    frames = Frames(recording, Credits("agent", "simulator"), 1)
    left, top = (
        (max(view.size[0], 480) - view.size[0]) // 2,
        (frames.size[1] - 32 - view.size[1]) // 2,
    )
    box = (left, top, left + view.size[0], top + view.size[1])
    picture = frames[3].crop(box)
    marks = places_of(picture, style.ORDER)
    assert (np.hypot(*(marks - beacon.centre).T) < view.world_unit).sum() > 20
    assert len(places_of(picture, style.SELECTION)) and len(places_of(picture, style.HEALTH[2]))

    recording.moments[3] = replace(moment, insight=None)
    heat = np.argwhere(np.any(np.asarray(frames[3].crop(box)) != np.asarray(picture), axis=-1))
    assert np.hypot(*(heat.mean(axis=0)[::-1] - beacon.centre)) < 1.5 * view.world_unit


def test_every_unit_of_the_simulator_has_a_look_and_a_stranger_gets_a_token():
    assert look_of(0, 1) not in [look_of(id, 1) for id in KIND_BY_TYPE_ID]
    assert (look_of(73, 0.5).kind, look_of(59, 2.75).kind) == ("mover", "building")


def test_only_a_network_has_a_heat_map():
    with pytest.raises(BadInputError, match="Only a single network"):
        film_agent("random", "MoveToBeacon", frames=2, heat_map=True)


def test_a_bad_destination_is_refused_at_once(tmp_path):
    (tmp_path / "folder.gif").mkdir()
    (tmp_path / "file").touch()
    for path, cause in {
        tmp_path / "film.mp4": "should end with .gif",
        tmp_path / "folder.gif": "is a folder",
        tmp_path / "file/film.gif": "is not a folder",
        Path("gs://bucket/film.gif"): "not in a bucket",
    }.items():
        with pytest.raises(BadInputError, match=cause):
            Destination(path, ".gif")


@pytest.mark.slow
def test_the_command_draws_the_same_game_through_pysc2(tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "sc2sim", "install", tmp_path / "game"], check=True)
    monkeypatch.setenv("SC2PATH", str(tmp_path / "game"))
    path = tmp_path / "film.gif"
    options = ["--map=defeatroaches", "--game=starcraft", "--frames=20", f"--to={path}"]
    result = sc2academy("watch", "random", *options)
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith(f"{path}: random on DefeatRoaches, score ")
    assert result.stdout.endswith(", simulator through pysc2\n")
    first = Image.open(path).convert("RGB")
    assert all(len(places_of(first, style.SIDES[side])) > 50 for side in (1, 4))
