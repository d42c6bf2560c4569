import csv
import io
import json
import signal
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from tests.cli.commands import COMMAND, in_process, sc2academy
from tests.waiting import wait_for

from sc2academy import read_history, study
from sc2academy.studies.results import Outcome, bootstrap
from sc2agent.errors import AcademyError
from sc2agent.runs import Run

STAGE = {"name": "beacon", "map": "MoveToBeacon", "steps": "20k", "eval_episodes": 8}


@pytest.fixture
def curriculum(tmp_path):
    (tmp_path / "c.yaml").write_text(json.dumps({"stages": [STAGE]}))
    return tmp_path / "c.yaml"


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text())))


def test_the_interval_is_scipys():
    values = np.random.default_rng(1).normal(10, 3, 12)
    theirs = stats.bootstrap([values], np.mean, method="percentile", rng=0).confidence_interval
    assert bootstrap(values) == pytest.approx(theirs, abs=0.1)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--vary=learning_rate=1e-3,0.001"], "learning_rate=0.001 is there twice"),
        (["--vary=learning_rate=1e-3,fast"], "--vary learning_rate: should be a number"),
        (["--vary=learning_rate="], "needs values"),
        (["--vary=seed=1,2"], "--seeds sets the seeds"),
        (["--set=seed=1"], "sets the seeds itself"),
        (["--vary=unroll=1,2", "--vary=Unroll=3"], "all values of unroll at once"),
        (["--vary=unroll=1,2", "--seeds=1000"], "2,000 runs"),
        (["--vary=network=compact,nowhere:Net"], "no module 'nowhere'"),
        (["--goal=high"], "should be a score"),
    ],
)
def test_a_wrong_study_is_refused_before_any_run_begins(curriculum, tmp_path, options, words):
    result = in_process("study", curriculum, "--out", tmp_path / "out", *options)
    assert result.returncode == 2 and words in result.stderr
    assert not (tmp_path / "out").exists()


def test_a_folder_with_other_files_is_left_alone(curriculum, tmp_path):
    result = in_process("study", curriculum, "--out", tmp_path)
    assert result.returncode == 2 and "is no study" in result.stderr


def test_users_text_stays_text_and_a_missed_gate_still_counts(tmp_path):
    stage = STAGE | {"steps": 1, "games_per_actor": 2, "step_mul": 64, "eval_episodes": 2}
    curriculum, out = {"name": "<b>", "stages": [stage]}, tmp_path / "out"
    with pytest.raises(AcademyError, match="1 run failed"):
        study(curriculum, out, seeds=1, vary={"require": [-5, 500]}, fleet="inline", goal=-1)
    rows = rows_of(out / "results.csv")
    assert [(row["vary:require"], row["best_low"]) for row in rows] == [("-5.0", ""), ("500.0", "")]
    assert "&lt;b&gt;" in (page := (out / "report.html").read_text()) and "<b>" not in page
    assert set(read_history(out).variation) == {"require=-5.0", "require=500.0"}


def test_a_goal_that_only_the_confirmation_reached_is_reached():
    stage = SimpleNamespace(status=SimpleNamespace(best=SimpleNamespace(steps=40)))
    curve = np.array([[0, 30], [20, 90], [40, 130]], float)
    outcome = Outcome(trial=None, stage=stage, best=210, last=130, curve=curve)
    assert [outcome.steps_to(goal) for goal in (80, 200, 300)] == [20, 40, None]


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_two_settings_by_three_seeds_are_killed_halfway_and_resume(curriculum, tmp_path):
    out = tmp_path / "study"
    arguments = ["study", curriculum, f"--out={out}", "--seeds=3", "--vary=learning_rate=0,6e-3"]
    stages = [
        Run(out / f"learning_rate={rate}/seed{seed}").stage("beacon")
        for seed in range(3)
        for rate in (0.0, 0.006)
    ]
    with subprocess.Popen([*COMMAND, *map(str, arguments)]) as first:
        try:
            wait_for(lambda: stages[3].status().counters.steps, 600)
        finally:
            first.send_signal(signal.SIGKILL)
    finished = stages[0].status()
    assert finished.state == "succeeded" and stages[5].status().state != "succeeded"
    result = sc2academy(*arguments)
    assert result.returncode == 0, result.stderr
    assert stages[0].status() == finished
    frozen, learning = rows_of(out / "results.csv")
    scores = [stage.status().best.score.mean for stage in stages[1::2]]
    assert float(learning["best"]) == pytest.approx(np.mean(scores), abs=1e-5)
    assert float(learning["best_low"]) > float(frozen["best_high"])
    assert (frozen["seeds_at_goal"], frozen["steps_to_goal"]) == ("0", "")
    assert 0 < float(learning["steps_to_goal"]) < 25_000 and len(rows_of(out / "runs.csv")) == 6
    assert "never" in result.stdout and "MoveToBeacon, simulator, no teacher" in result.stdout
    assert (out / "report.html").read_text().count("<svg") == 1
