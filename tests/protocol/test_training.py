"""`train --game starcraft` against the stand-in, and agents that cross between the games."""

import math
import re
import signal
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from tests.cli.commands import is_alive, json_of, training
from tests.protocol.stand_in import games_under, sc2sim
from tests.waiting import wait_for

import sc2agent
from sc2agent.agents import evaluate_agent
from sc2agent.checkpoints import open_checkpoint
from sc2agent.errors import BadInputError
from sc2agent.runs import Run
from sc2sim.actions import FUNCTIONS

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]

PATIENCE = 1500
MANUAL = Path(__file__).parents[2] / "docs" / "starcraft.md"
CURRICULUM = """\
defaults: {map: MoveToBeacon, init_from: scratch, actors: 1, require: 18}
stages:
  - {name: real, steps: 60_000, eval_every: 2000, eval_episodes: 4, target: 18, step_seconds: 5}
  - {name: beacon, game: sim, steps: 300_000, eval_every: 20_000, target: 22, games_per_actor: 8}
"""


def strike_until_counted(train, stage, blow):
    """Hits one of training's games. One that was about to be closed anyway doesn't count."""
    restarts = stage.status().counters.game_restarts
    while stage.status().counters.game_restarts == restarts:
        steps = stage.status().counters.steps
        wait_for(lambda: stage.status().counters.steps > steps, PATIENCE)  # noqa: B023
        with suppress(IndexError, psutil.NoSuchProcess):
            victim = games_under(train.process.pid)[0]
            victim.send_signal(blow)
            wait_for(lambda: not is_alive(victim), PATIENCE)  # noqa: B023
        steps = stage.status().counters.steps
        wait_for(lambda: stage.status().counters.steps > steps + 128, PATIENCE)  # noqa: B023


@pytest.fixture(scope="module")
def trained(installed, tmp_path_factory):
    """A run whose games were killed and frozen as it trained, and what it printed."""
    home = tmp_path_factory.mktemp("home")
    (home / "two.yaml").write_text(CURRICULUM)
    run = Run(str(home / "runs" / "quick"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SC2PATH", str(installed))
        with training(home / "two.yaml", run.location, "--game", "starcraft") as train:
            wait_for(lambda: train.children("actor"), PATIENCE)
            for blow in (signal.SIGKILL, signal.SIGSTOP):
                strike_until_counted(train, run.stage("real"), blow)
            assert train.process.wait(PATIENCE) == 0, train.output
    return run, train.output


def test_it_learns_through_pysc2_and_outlasts_its_games(trained):
    run, output = trained
    status = json_of("status", run.location)["stages"][0]
    assert (status["game"], status["game_version"]) == ("starcraft", "4.10.0.sc2sim")
    assert status["score"] >= 18
    assert run.stage("real").status().counters.game_restarts >= 2
    assert "Restarting" not in output
    assert any(event.kind == "evaluation" for event in run.stage("real").history())
    assert "(simulator through pysc2)" in output and "StarCraft II score" not in output


def test_what_it_learned_plays_the_simulator_held_to_what_it_has_seen(trained):
    agent = f"{trained[0].location}/real"
    report = evaluate_agent(agent, "MoveToBeacon", episodes=32, seen_functions=True)
    assert report.evaluation.mean > 15
    seen = open_checkpoint(agent).manifest.functions_seen
    assert report.functions == tuple(FUNCTIONS[id].name for id in seen)
    assert "Move_screen" in report.functions
    assert "Build_Barracks_screen" not in report.functions


def test_an_agent_of_the_batched_api_scores_the_same_through_pysc2(trained, stand_in, tmp_path):
    agent = f"{trained[0].location}/beacon"
    batch = evaluate_agent(agent, "MoveToBeacon", episodes=128).evaluation
    assert batch.mean > 18

    def noise(episodes):
        return 4 * batch.std * math.sqrt(1 / episodes + 1 / 128)

    adapter = evaluate_agent(agent, "MoveToBeacon", game="starcraft", episodes=12, seed=1)
    assert adapter.evaluation.mean == pytest.approx(batch.mean, abs=noise(12))

    # The manual's own loop around `load_agent`, word for word.
    (tmp_path / "loop.py").write_text(
        re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.S)[1]
    )
    result = sc2sim("run", tmp_path / "loop.py", cwd=Path(trained[0].location).parents[1])
    assert result.returncode == 0, result.stderr
    assert float(result.stdout.split()[-1]) == pytest.approx(batch.mean, abs=noise(4))


def test_a_loaded_agent_refuses_an_environment_that_it_cannot_read(trained):
    agent = sc2agent.load_agent(f"{trained[0].location}/beacon")
    with pytest.raises(BadInputError, match="interface_format"):
        agent.setup({"feature_screen": (27, 84, 84), "feature_minimap": (11, 32, 32)}, None)
