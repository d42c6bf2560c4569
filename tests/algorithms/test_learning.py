"""Each algorithm learns a map from fresh weights, in an inline fleet."""

import shutil
from pathlib import Path

import pytest
from tests.inline import train

pytestmark = pytest.mark.slow

ROACH_FIGHTER = Path(__file__).parents[1] / "roach_fighter"
BEACON = {"map": "MoveToBeacon", "init_from": "scratch", "eval_episodes": 32}


@pytest.mark.parametrize(("algorithm", "seed"), [("a3c", 1), ("a3c", 2), ("ppo", 0)])
def test_move_to_beacon(tmp_path, algorithm, seed):
    stage = {"name": "a", "steps": 200_000, "eval_every": 20_000, "target": 24.5}
    run = train(tmp_path, stage, algorithm=algorithm, seed=seed, **BEACON)
    history = run.stage("a").history()
    assert run.stage("a").status().best.score.mean >= 24.5
    assert next(e for e in history if e.kind == "evaluation").values["mean"] < 5
    figures = {name for event in history for name in event.values}
    assert {"entropy_function", "entropy_screen", "explained_variance", "staleness"} <= figures
    assert ({"approx_kl", "clip_fraction", "critic_gradient_norm"} <= figures) == (
        algorithm == "ppo"
    )


def test_frozen_weights_draw_a_flat_line(tmp_path):
    parent = shutil.copytree(ROACH_FIGHTER, tmp_path / "parent")  # A stage writes a pin into it.
    stage = {"name": "a", "map": "DefeatRoaches", "init_from": str(parent)}
    stage |= {"steps": 50_000, "eval_every": 50_000, "algorithm": "a3c", "learning_rate": 0}
    history = train(tmp_path, stage).stage("a").history()
    shown = [event.values for event in history if "score" in event.values]
    # 169 ± 5 is what this agent scored in version 0.1.0. The first to end score about 50.
    assert shown and all(abs(each["score"] - 169) < 15 + 4 * each["score_error"] for each in shown)
