"""Real actor processes, started by hand as on any other fleet."""

import subprocess

import pytest

pytestmark = pytest.mark.slow

SMALL = {
    "algorithm": "a3c",
    "games_per_actor": 4,
    "eval_episodes": 4,
    "steps": 640,
    "eval_every": 640,
}


def test_an_actor_waits_for_its_server_and_all_exit_0_at_the_budget(bench):
    bench.launch(**SMALL)
    actor = bench.spawn("sc2agent.actor", "--threads=1", stderr=subprocess.PIPE, text=True)
    assert "Threads: 1." in actor.stderr.readline()
    server = bench.start_server()
    assert (actor.wait(500), server.wait(120)) == (0, 0)
    status = bench.stage.status()
    assert (status.state, status.counters.updates) == ("succeeded", 640 // (4 * 16))


def test_an_actor_gives_up_when_the_server_stays_away(bench):
    bench.launch(**SMALL)
    actor = bench.spawn("sc2agent.actor", "--patience=0.5", stderr=subprocess.PIPE, text=True)
    assert "The server has been away" in actor.communicate(timeout=500)[1]
    assert actor.returncode == 1
