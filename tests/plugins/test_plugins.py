"""Users' networks, algorithms, agents and reward terms."""

import json
import sys
from contextlib import closing

import numpy as np
import pytest
from pysc2.agents import scripted_agent
from tests.cli.commands import in_process, sc2academy
from tests.plugins import mine

from sc2academy import train
from sc2agent import load_agent
from sc2agent.actor.worker import RolloutWorker
from sc2agent.agents import evaluate_agent
from sc2agent.errors import BadInputError
from sc2agent.networks import build_network
from sc2agent.networks.weights import Weights
from sc2agent.runs import Run
from sc2agent.settings import Hyperparameters, NetworkSpec, with_defaults
from sc2agent.tasks import Learn

MINE = mine.__name__
STAGE = {"name": "a", "map": "MoveToBeacon", "steps": 1, "eval_episodes": 1, "games_per_actor": 2}
BEACON_AGENT = f"{scripted_agent.__name__}:MoveToBeacon"


def rollout_of(**keys):
    stage = with_defaults(STAGE | keys)
    with closing(RolloutWorker(stage, seed=0)) as worker:
        worker.policy.inference.load(worker.initial_weights())
        return worker._own.collect(4, stage.part(Hyperparameters)).trajectory


def test_a_bodys_weights_have_the_same_names_each_time_it_is_built():
    spec = NetworkSpec(
        network=f"{MINE}:Pixels", network_options={"channels": "3"}, critic="separate"
    )
    first, second = (Weights(build_network(spec)).layout.shapes for _ in range(2))
    assert first == second
    assert first["body/000_kernel"] == first["critic/body/000_kernel"] == (3, 3, 5, 3)


@pytest.mark.parametrize("name", ["Pixels", "Pointer"])
def test_a_body_learns_from_a_pysc2_teacher(name):
    keys = {"network": f"{MINE}:{name}", "teacher": BEACON_AGENT, "screen": [24, 16], "lstm": True}
    stage = with_defaults(STAGE | keys | {"unroll": 4})
    with closing(RolloutWorker(stage, seed=0)) as worker:
        task = Learn(worker.initial_weights(), stage.part(Hyperparameters))
        update = worker.learn(task)
    assert np.isfinite(update.gradient).all() and update.losses["imitation"] > 0
    assert update.gradient[worker.layout.slices["summary/kernel"]].any()


def test_a_reward_term_is_weighted_and_scaled_and_sees_both_states():
    plain = rollout_of()
    paid = rollout_of(reward_terms={f"{MINE}:time_passed": 0.5}, reward_scale=2)
    np.testing.assert_array_equal(paid.rewards, 2 * (plain.rewards + 0.5 * 8))
    with pytest.raises(BadInputError, match="a finite number for each of the 2 games"):
        rollout_of(reward_terms=f"{MINE}:one_number")


def test_a_pysc2_agent_is_called_as_by_its_own_loop_and_scores_what_it_does_there():
    mine.CALLS.clear()
    evaluate_agent(f"{MINE}:Witness", "MoveToBeacon", episodes=1, step_mul=640)
    assert mine.CALLS == [("FIRST", 1, []), ("MID", 1, [7]), ("MID", 1, [7]), ("LAST", 1, [7])]
    assert evaluate_agent(BEACON_AGENT, "MoveToBeacon", episodes=1).evaluation.mean > 20
    assert load_agent(BEACON_AGENT).interface_format.feature_dimensions.screen == (84, 84)


def test_a_pysc2_agent_can_be_an_opponent():
    mine.CALLS.clear()
    evaluate_agent("random", "Simple64", episodes=1, step_mul=1024, opponent=f"{MINE}:Witness")
    assert (mine.CALLS[0][0], mine.CALLS[-1][0]) == ("FIRST", "LAST")


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("network=nowhere:Net", "There is no module 'nowhere'"),
        ("network=net.py:Net", "without .py"),
        (f"network={MINE}:Absent", "has no Absent"),
        (f"network={MINE}:Witness", "subclass of sc2agent.networks.Body"),
        (f"algorithm={MINE}:Witness", "a method `gradients`"),
        (f"teacher={MINE}:Pixels", "subclass of pysc2.agents.base_agent.BaseAgent"),
        (f"init_from={MINE}:Witness", "it can be the teacher"),
        ("reward_terms=math:sqrt", "can't be called with (before, after)"),
        ("network=__main__:Net", "module of its own"),
    ],
)
def test_a_wrong_plugin_is_refused_before_anything_is_written(setting, words, tmp_path):
    with pytest.raises(BadInputError) as error:
        train({"stages": [STAGE]}, tmp_path / "run", set=setting)
    assert words in str(error.value) and not (tmp_path / "run").exists()


def test_what_a_plugin_returns_is_checked():
    with pytest.raises(BadInputError, match="should return a dict with context"):
        build_network(NetworkSpec(network=f"{MINE}:Shapeless"))
    with pytest.raises(BadInputError, match="doesn't play by clicks"):
        evaluate_agent(f"{MINE}:Raw", "MoveToBeacon", episodes=1)


def test_neither_a_checkpoint_nor_a_run_causes_an_import(tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text(f"from {MINE} import Pointer as Net, time_passed")
    monkeypatch.syspath_prepend(tmp_path)
    out = tmp_path / "run"
    train({"stages": [STAGE]}, out, fleet="inline", network="planted:Net", step_mul=64)
    monkeypatch.delitem(sys.modules, "planted")
    play = [out / "a", "--map=MoveToBeacon"]
    for command in (
        ["eval", *play],
        ["watch", *play, f"--to={tmp_path}/a.gif"],
        ["export", out / "a", f"--to={tmp_path}/a.keras"],
    ):
        result = in_process(*command)
        assert result.returncode == 2 and "--import planted" in result.stderr
    assert in_process("report", out, f"--to={tmp_path}/a.html").returncode == 0
    with pytest.raises(BadInputError, match=r"imports: \[planted\]"):
        train({"stages": [STAGE]}, tmp_path / "other", fleet="inline", teacher=out / "a", screen=32)
    plan = Run(out).plan()
    Run(out).write_plan(plan.model_copy(update={"given": {"a": ("steps",)}}))
    with pytest.raises(BadInputError, match="needs the module planted"):
        train({"stages": [STAGE]}, out, fleet="inline", steps=1000, step_mul=64)
    assert "planted" not in sys.modules
    assert in_process("eval", *play, "--episodes=1", "--import=planted").returncode == 0
    assert in_process("export", out / "a", f"--to={tmp_path}/a.keras").returncode == 0


@pytest.mark.slow
def test_an_actor_has_scipy_and_its_users_traceback_is_shown_once(tmp_path):
    (tmp_path / "faulty.py").write_text(
        "def term(before, after):\n"
        "    import matplotlib, pandas, scipy.stats\n"
        "    return {}['no such key']\n"
    )
    stage = STAGE | {"reward_terms": "faulty:term", "actors": 1}
    (tmp_path / "c.yaml").write_text(json.dumps({"stages": [stage]}))
    result = sc2academy("train", "c.yaml", "--out=run", cwd=tmp_path)
    assert result.returncode == 1 and "Restarting" not in result.stderr
    assert 'faulty.py", line 3, in term' in result.stderr and "'no such key'" in result.stderr
    assert "rollout.py" not in result.stderr


def test_a_module_that_fails_to_import_shows_its_line(tmp_path, monkeypatch):
    (tmp_path / "broken.py").write_text("x = 1\ndef (")
    monkeypatch.syspath_prepend(tmp_path)
    result = in_process("eval", "broken:Agent", "--map=MoveToBeacon")
    assert result.returncode == 2 and 'broken.py", line 2' in result.stderr
