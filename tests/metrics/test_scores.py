"""Errors, labels and diagnostics, in the metrics, on the dashboard and in TensorBoard."""

import json
import subprocess

import pytest
from prometheus_client import generate_latest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tests.monitoring.programs import program
from tests.monitoring.queries import queries_of
from tests.protocol.stand_in import executable_of
from tests.report.runs import DIAGNOSTICS, made_up_run

from sc2agent.metrics.run import PREFIX, RunCollector, read_curriculum
from sc2sim import installation

STAGE = {"name": "s", "map": "Simple64", "teacher": "scripted", "ladder": ["easy", "medium"]}


@pytest.fixture
def run(tmp_path):
    recent = DIAGNOSTICS | {"win_rate": 0.25}
    stage = STAGE | {"target": 50, "reward": "score"}
    return made_up_run(tmp_path / "run", ending=("running", ""), stages=[stage], recent=recent)


def collector(run, **options):
    return RunCollector(run, lambda: read_curriculum(run), **options)


def samples_of(run, **options):
    return [sample for family in collector(run, **options).collect() for sample in family.samples]


def tags_of(run, stage):
    events = EventAccumulator(f"{run.location}/{stage}/tensorboard").Reload()
    return {tag: events.Scalars(tag)[-1].value for tag in events.Tags()["scalars"]}


def test_the_metrics_have_errors_labels_and_diagnostics(run):
    values = {}
    for name, labels, value, *_ in samples_of(run):
        own = [labels[key] for key in labels if key not in ("run", "stage", "map", "game")]
        values[" ".join([name.removeprefix(PREFIX), *own])] = value
    expected = {
        "best_score": 19,
        "best_score_error": 2,
        "best_score_confirmed": 1,
        "evaluation_score": 20,
        "evaluation_score_error": 2,
        "training_score_error": 0.5,
        "win_ratio best": 15 / 26,
        "win_ratio_error best": (15 * 11 / 26**2 / 25) ** 0.5,
        "score_info training easy yes": 1,
        "score_info best medium yes": 1,
        "entropy": 2.5,
        "head_entropy function": 1.25,
        "head_entropy screen2": 0.75,
        "approx_kl": 0.015625,
        "clip_fraction": 0.125,
        "explained_variance": 0.625,
        "critic_gradient_norm": 1.5,
        "loss anchor": 0.0625,
    }
    assert {name: values.get(name) for name in expected} == pytest.approx(expected)


def test_the_dashboards_panels_of_scores_and_diagnostics_have_data(run, tmp_path):
    scrape = generate_latest(collector(run)).decode()
    samples = [line.rsplit(" ", 1) for line in scrape.splitlines() if not line.startswith("#")]
    case = {
        "interval": "1m",
        "input_series": [{"series": series, "values": value} for series, value in samples],
        "promql_expr_test": [
            {"expr": f"count({query}) > bool 0", "exp_samples": [{"labels": "{}", "value": 1}]}
            for query in queries_of(["Curriculum", "Learning"], run.location)
            if "best_score_confirmed" not in query  # It shows only what is not confirmed.
        ],
    }
    (tmp_path / "case.json").write_text(json.dumps({"tests": [case]}))
    command = [program("promtool"), "test", "rules", tmp_path / "case.json"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_tensorboard_has_errors_confirmations_and_diagnostics(run):
    expected = {
        "score/evaluation_sim": 20,
        "score/confirmation_sim": 19,
        "score_error/confirmation_sim": 2,
        "score_error/training_sim": 0.5,
        "entropy/screen": 3.5,
        "learning/entropy": 2.5,
        "learning/approx_kl": 0.015625,
        "learning/clip_fraction": 0.125,
        "learning/explained_variance": 0.625,
        "learning/critic_gradient_norm": 1.5,
        "loss/anchor": 0.0625,
        "fleet/staleness": 3,
    }
    assert expected.items() <= tags_of(run, "s").items()


def test_the_stand_in_is_labelled_as_the_simulator(tmp_path, monkeypatch):
    def games(**options):
        labels = (sample.labels for sample in samples_of(run, **options))
        return {(each["stage"], each["game"]) for each in labels if "game" in each}

    installation.install(tmp_path / "game")
    monkeypatch.setenv("SC2PATH", str(tmp_path / "game"))
    run = made_up_run(tmp_path / "run", begun=1, game="starcraft", version=installation.VERSION)
    assert games() == {("beacon", "sim"), ("shards", "sim"), ("banelings", "sim")}
    assert games(is_local=False) == {("beacon", "sim"), ("shards", "pysc2"), ("banelings", "pysc2")}
    assert "score/training_sim" in tags_of(run, "beacon")

    executable_of(tmp_path / "game").write_bytes(b"\x7fELF")
    run = made_up_run(tmp_path / "real", begun=1, game="starcraft", version="4.10.0.75689")
    assert {game for _, game in games()} == {"starcraft"}
    assert "score/training_starcraft" in tags_of(run, "beacon")
