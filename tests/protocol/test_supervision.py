"""The adapter, when game processes misbehave."""

import os
import signal
import subprocess
import sys
from contextlib import closing

import numpy as np
import psutil
import pytest
from tests.cli.commands import is_alive
from tests.protocol.stand_in import games_under, install_with_prelude, launches_in
from tests.waiting import wait_for

from sc2agent.errors import AcademyError, BadInputError
from sc2agent.games import open_games
from sc2agent.games.scoring import finished_episodes
from sc2agent.games.starcraft.batch import StarcraftGames
from sc2agent.settings import GameSpec, with_defaults
from sc2sim.actions import call
from sc2sim.interface import Interface, Unit
from sc2sim.replay import Replay

TAKE_THE_PORT = """
if launch < 2:
    import socket
    rival = socket.create_server(("127.0.0.1", int(sys.argv[sys.argv.index("-port") + 1])))
"""
SHOW_A_STRANGER = """
from sc2sim.api.raw_units import TYPE_IDS
TYPE_IDS[TYPE_IDS.index(48)] = 5000
"""
# A step ends only once both games are in it.
MEET_IN_EACH_STEP = """
import time
from sc2sim.api.match import Match
def step(self, player, loops, step=Match.step, here=pathlib.Path(__file__).parent):
    (here / f"in{launch}").touch()
    while not (here / f"in{1 - launch}").exists():
        time.sleep(0.01)
    step(self, player, loops)
Match.step = step
"""


def spec(**keys):
    return GameSpec(**{"map": "MoveToBeacon", "game": "starcraft", "step_mul": 960} | keys)


def wait(games):
    return games.step(np.tile(call("no_op"), (len(games.observation.game_loop), 1)))


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
@pytest.mark.slow
def test_a_game_that_dies_or_hangs_is_relaunched_and_its_episode_is_void(stand_in, blow):
    with closing(open_games(spec(step_seconds=5), Interface(), 2, seed=0)) as games:
        wait(games)
        victim = games_under()[0]
        victim.send_signal(blow)
        step = wait(games)
        assert sorted(zip(step.broken, step.ended, strict=True)) == [(False, True), (True, False)]
        assert not step.cut_short.any()
        assert not step.reward[step.broken]
        assert list(finished_episodes(spec(), step, games.observation)) == [step.ended.argmax()]
        wait_for(lambda: not is_alive(victim))
        games.reset(step.over)
        assert not wait(games).over.any()
        assert games.observation.game_loop.tolist() == [960, 960]
        assert games.restarts == 1
        assert len(games_under()) == 2
        ours = [*games_under(), *(game.parent() for game in games_under())]
    wait_for(lambda: not any(map(is_alive, ours)))


@pytest.mark.slow
def test_games_whose_ports_are_taken_all_come_up(game_folder):
    install_with_prelude(game_folder, TAKE_THE_PORT)
    with closing(open_games(spec(), Interface(), 2, seed=0)) as games:
        assert not wait(games).over.any()
        assert games.restarts == 2


def test_the_games_of_a_batch_step_at_once(game_folder):
    install_with_prelude(game_folder, MEET_IN_EACH_STEP)
    with closing(open_games(spec(), Interface(), 2, seed=0)) as games:
        assert not wait(games).broken.any()


def test_unknown_unit_types_are_kept_and_reported(game_folder, caplog):
    install_with_prelude(game_folder, SHOW_A_STRANGER)
    with closing(open_games(spec(), Interface(), 1, seed=0)) as games:
        assert sorted(games.observation.units[0, :2, Unit.unit_type]) == [317, 5000]
    assert caplog.messages == ["Unit types that the simulator lacks (1): 5000"]


def test_build_marines_gets_a_fresh_game_for_each_episode():
    stage = with_defaults({"name": "a", "steps": 1, "map": "BuildMarines", "game": "starcraft"})
    assert stage.relaunch_episodes == 1


def test_a_game_that_cannot_start_is_quoted_and_had_no_preload(game_folder, monkeypatch):
    monkeypatch.setenv("LD_PRELOAD", "")
    install_with_prelude(game_folder, "sys.exit(f'no GLIBC; {\"LD_PRELOAD\" in os.environ}')")
    with pytest.raises(AcademyError, match=r"(?s)crashed, in 2 tries.*no GLIBC; False"):
        StarcraftGames(spec(), Interface(), 1, seed=0, most_failures=2)
    assert launches_in(game_folder) == 2


def test_a_game_that_hangs_at_launch_meets_its_deadline(game_folder):
    install_with_prelude(game_folder, "import time; time.sleep(600)")
    with pytest.raises(AcademyError, match="gave no answer for 2 seconds"):
        StarcraftGames(spec(launch_seconds=2), Interface(), 1, seed=0, most_failures=1)
    assert not games_under()


def test_a_match_that_the_game_refuses_is_bad_input_and_is_not_retried(game_folder):
    install_with_prelude(game_folder, "")
    with pytest.raises(BadInputError, match="no CheatInsane bot"):
        open_games(spec(map="Simple64", opponent="cheat_insane"), Interface(), 1, seed=0)
    assert launches_in(game_folder) == 1


def test_games_are_relaunched_in_turn_and_replays_name_their_version(game_folder, tmp_path):
    install_with_prelude(game_folder, "")
    keys = {"relaunch_episodes": 2, "replays": str(tmp_path / "replays"), "replay_episodes": 2}
    launches = []
    with closing(open_games(spec(**keys), Interface(), 1, seed=0)) as games:
        for episode in range(4):
            if episode:
                games.reset(np.ones(1, np.bool_))
            assert [wait(games).ended[0], wait(games).ended[0]] == [False, True]
            launches.append(launches_in(game_folder))
        assert (launches, games.restarts) == ([1, 1, 2, 2], 0)
    replays = list((tmp_path / "replays").glob("MoveToBeacon_4.10.0.sc2sim_*.SC2Replay"))
    assert [Replay.from_bytes(replay.read_bytes()).loops for replay in replays] == [1920, 1920]


def test_even_a_frozen_game_dies_with_an_actor_that_is_killed(stand_in, tmp_path):
    program = (
        "from sc2agent.games import open_games; from sc2agent.settings import GameSpec\n"
        "from sc2sim.interface import Interface\n"
        "games = open_games(GameSpec(map='MoveToBeacon', game='starcraft'), Interface(), 1, 0)\n"
        "print(flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program, "--unknown-to-absl"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as actor:
        actor.stdout.readline()
        family, (game,) = psutil.Process(actor.pid).children(recursive=True), games_under(actor.pid)
        assert list(tmp_path.iterdir())
        game.suspend()
        actor.kill()
    wait_for(lambda: not any(map(is_alive, family)))
    assert not list(tmp_path.iterdir())
