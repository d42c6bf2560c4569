"""A scenario goes wherever a map's name does."""

import json
import shutil

import gymnasium
import pytest
from tests.cli.commands import in_process
from tests.protocol.conftest import installed, stand_in  # noqa: F401
from tests.protocol.stand_in import sc2sim
from tests.scenarios.test_reading import AMBUSH

import sc2academy
from sc2academy.curriculum import load_curriculum, self_contained
from sc2agent.agents import evaluate_agent
from sc2agent.errors import BadInputError
from sc2agent.runs import Run
from sc2sim.scenarios import find_map

TINY = {"steps": 1, "eval_episodes": 2, "games_per_actor": 2}


@pytest.fixture
def project(tmp_path):
    shutil.copy(AMBUSH, tmp_path)
    stage = {"name": "a", "map": "ambush.yaml", **TINY}
    (tmp_path / "c.yaml").write_text(json.dumps({"stages": [stage]}))
    return tmp_path


def test_a_run_keeps_its_scenario_and_refuses_a_changed_one(project):
    curriculum, file, out = project / "c.yaml", project / "ambush.yaml", project / "run"
    summary = sc2academy.train(curriculum, out, fleet="inline")
    assert summary.stages[0].map == "Ambush"
    assert Run(out).plan().stages[0].scenario == find_map(AMBUSH)
    file.write_text(file.read_text().replace("seconds: 60", "seconds: 30"))
    with pytest.raises(BadInputError, match="its scenario has changed, under seconds"):
        sc2academy.train(curriculum, out, fleet="inline")
    file.unlink()
    result = in_process("eval", out / "a", "--map=ambush", "--episodes=2", f"--replays={project}")
    assert "on Ambush: mean" in result.stdout, result.stderr
    replay = next(project.glob("Ambush_*.SC2Replay"))
    result = in_process("watch", replay, f"--to={project}/r.gif", "--frames=3")
    assert "a replay of Ambush" in result.stdout, result.stderr


def test_a_pipeline_carries_the_scenario_itself(project):
    expected, line = load_curriculum(project / "c.yaml"), self_contained(str(project / "c.yaml"))
    (project / "ambush.yaml").unlink()
    assert load_curriculum(json.loads(line)).stages == expected.stages
    assert expected.stages[0].reward_scale == 0.1


def test_a_mistake_in_it_has_the_scenarios_own_line(project):
    (project / "ambush.yaml").write_text("name: A\nagent: [{unit: Marin, at: [1, 1]}]")
    for command in (
        ["train", project / "c.yaml", "--dry-run"],
        ["eval", "random", "--map", project / "ambush.yaml"],
    ):
        result = in_process(*command)
        assert result.returncode == 2 and "ambush.yaml:2: agent: unit: unknown" in result.stderr


def test_it_has_no_scripted_teacher():
    with pytest.raises(BadInputError, match="3m has no scripted teacher"):
        load_curriculum({"stages": [{"name": "a", "map": "3m", "steps": 1, "teacher": "scripted"}]})


def test_gymnasium_takes_a_file():
    env = gymnasium.make("sc2sim.gym:sc2sim/Scenario-v0", map=AMBUSH)
    assert env.reset()[0]["unit_count"] == 8


@pytest.mark.slow
def test_pysc2_plays_it_as_the_batch_does(stand_in):  # noqa: F811
    agent, options = "pysc2.agents.scripted_agent:DefeatRoaches", {"episodes": 2, "seed": 3}
    batch, protocol = (
        evaluate_agent(agent, AMBUSH, game=game, **options).evaluation.episodes
        for game in ("sim", "starcraft")
    )
    assert batch == protocol and batch[0].score > 0
    program = ["-m", "pysc2.bin.agent", "--norender", "--nosave_replay", "--max_episodes=1"]
    result = sc2sim("run", *program, "--map", AMBUSH)
    assert result.returncode == 0 and "Episode 1 finished" in result.stderr, result.stderr


@pytest.mark.slow
def test_the_real_game_takes_any_map_file(stand_in, project):  # noqa: F811
    shutil.copy(stand_in / "Maps/mini_games/MoveToBeacon.SC2Map", project)
    stage = {"name": "a", "map": project / "MoveToBeacon.SC2Map", "map_seconds": 4, **TINY}
    with pytest.raises(BadInputError, match="Only StarCraft II can play"):
        sc2academy.train({"stages": [stage]}, project / "run", fleet="inline")
    options = {"fleet": "inline", "game": "starcraft", "games_per_actor": 1}
    sc2academy.train({"stages": [stage]}, project / "run", **options)
    played = evaluate_agent(project / "run/a", "MoveToBeacon.SC2Map", game="starcraft", episodes=1)
    assert played.evaluation.episodes[0].steps == 8
