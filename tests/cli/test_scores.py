"""Wherever a score is shown, it comes with its error, its game, its opponent and its teacher."""

import json
import re
import shutil
import tarfile
from pathlib import Path

import pytest
from kfp import dsl
from tests.report.runs import made_up_run

from sc2academy import wording
from sc2academy.cli.evaluate import evaluate
from sc2academy.cli.status import status
from sc2academy.kubeflow import artifacts
from sc2academy.progress import Progress
from sc2academy.report import read_runs, render_page
from sc2academy.terminal import console
from sc2agent.checkpoints import open_checkpoint
from sc2agent.runs import Run, Status
from sc2agent.runs.teaching import taught_on
from sc2sim import installation

STAGES = (
    {"name": "beacon", "map": "MoveToBeacon"},
    {
        "name": "banelings",
        "map": "DefeatZerglingsAndBanelings",
        "init_from": "beacon",
        "teacher": "scripted",
    },
    {"name": "simple64", "map": "Simple64", "init_from": "banelings", "opponent": "easy"},
)


@pytest.fixture
def shown(capsys):
    def show(command, *arguments, **options):
        command(*arguments, **options)
        return json.loads(out) if (out := capsys.readouterr().out).startswith("{") else out

    return show


@pytest.fixture
def old_run(tmp_path):
    """A run that knew neither confirmations nor `taught_on`."""
    with tarfile.open(Path(__file__).parents[1] / "formats/format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "run"


def test_the_table_has_confirmed_scores_with_errors_and_labels_in_80_columns(
    shown, tmp_path, monkeypatch
):
    def narrow_console():
        (out := console()).width = 80
        return out

    monkeypatch.setattr("sc2academy.cli.status.console", narrow_console)
    lines = shown(status, made_up_run(tmp_path, stages=STAGES).location).splitlines()[1:]
    assert max(map(len, lines)) <= 80
    assert [" ".join(line.split()) for line in lines[2:]] == [
        "beacon MoveToBeacon succeeded 10k 0:11 19.0 ± 2.0",
        "banelings DefeatZerglingsAndBanelings succeeded 10k 0:11 19.0 ± 2.0*",
        "simple64 Simple64 succeeded 10k 0:11 19.0 ± 2.0+",
        "58% ± 10% won",
        "vs easy",
        "Scores are means ± one standard error, confirmed on fresh episodes.",
        "* Had a teacher on this map, in this stage or an earlier one.",
        "+ Had a teacher on other maps, in an earlier stage.",
        "Game of these scores: simulator.",
    ]


def test_the_json_of_status_says_the_same(shown, tmp_path):
    run = made_up_run(tmp_path, stages=STAGES)
    first, _, last = shown(status, run.location, as_json=True)["stages"]
    assert (first["taught_on"], first["opponent"], first["win_rate_error"]) == ([], None, None)
    assert (last["score"], last["score_error"], last["score_episodes"]) == (19, 2, 26)
    assert (last["confirmed"], last["opponent"], last["game_played"]) == (True, "easy", "sim")
    assert last["win_rate_error"] == pytest.approx((15 * 11 / 26**2 / 25) ** 0.5)
    assert last["taught_on"] == ["DefeatZerglingsAndBanelings"]


@pytest.mark.parametrize(
    ("parent", "expected"),
    [
        ("pretrained:CollectMineralShards", ["CollectMineralShards"]),
        ("pretrained:MoveToBeacon", []),
        ("/elsewhere/run/stage", None),
    ],
)
def test_a_parent_from_outside_the_run_brings_its_teachers(shown, tmp_path, parent, expected):
    run = made_up_run(tmp_path, stages=STAGES[:1], init_from=parent)
    assert shown(status, run.location, as_json=True)["stages"][0]["taught_on"] == expected


def test_the_scores_of_an_older_run_say_that_they_are_not_confirmed(shown, old_run):
    table = shown(status, str(old_run))
    assert re.search(r"beacon .* \([\d.]+.*\)", table) and "are not confirmed" in table
    assert "vs very_easy" in table
    assert not any(s["confirmed"] for s in shown(status, str(old_run), as_json=True)["stages"])
    assert "not confirmed" in wording.checkpoint(open_checkpoint(str(old_run / "beacon")))
    assert "not confirmed" in render_page(read_runs([str(old_run)]), ["beacon"])


def test_an_older_checkpoints_teachers_follow_from_its_runs_plan(old_run, tmp_path):
    plan = json.loads((old_run / "run.json").read_text())
    plan["stages"][0] |= {"teacher": "scripted", "init_from": "scratch"}
    (old_run / "run.json").write_text(json.dumps(plan))
    for agent in ("beacon", "league", "league/league", "league/slot-0"):
        assert taught_on(open_checkpoint(str(old_run / agent))) == ("MoveToBeacon",)
    Path(open_checkpoint(str(old_run / "beacon")).location).rename(tmp_path / "alone")
    assert "teacher not recorded" in wording.checkpoint(open_checkpoint(str(tmp_path / "alone")))


def test_a_stale_stage_shows_its_reason_and_no_score_curve_or_population(shown, old_run):
    stage = Run(str(old_run)).stage("league")
    with stage.writer.acquire() as writer:
        stale = {"state": "stale", "reason": "its parent has changed", "best": None, "latest": None}
        stage.report(writer, stage.status().revised(**stale))
    shutil.rmtree(old_run / "league/lease")
    table, page = shown(status, str(old_run)), render_page(read_runs([str(old_run)]))
    assert f"{old_run}: stale" in table and "'league' is stale: its parent has changed." in table
    assert "its parent has changed" in page and page.count("<section id=") == 1
    assert not any(word in table + page for word in ("Elo", "% won"))


def test_eval_gives_each_score_and_the_error_of_their_mean(shown):
    result = shown(evaluate, "random", "CollectMineralShards", episodes=2, as_json=True)
    first, second = result["scores"]
    assert result["mean"] == (first + second) / 2
    assert result["error"] == pytest.approx(abs(first - second) / 2)
    assert (result["game_played"], result["taught_on"]) == ("sim", [])
    line = shown(evaluate, "random", "CollectMineralShards", episodes=2)
    assert f"mean {result['mean']:.1f} ± {result['error']:.1f} " in line


def test_kubeflow_shows_the_confirmed_score_of_the_game_that_was_played(tmp_path):
    run = made_up_run(tmp_path, stages=STAGES, game="starcraft", version=installation.VERSION)
    settings, ended = run.plan().stages[2], run.stage("simple64").status()
    metrics, summary = dsl.Metrics(), dsl.Markdown(uri=str(tmp_path / "summary.md"))
    artifacts.publish_metrics(settings, ended, metrics)
    artifacts.publish_summary(run, settings, ended, summary)
    assert {
        "sim_score": 19,
        "sim_score_error": 2,
        "confirmed": 1,
    }.items() <= metrics.metadata.items()
    text = Path(summary.path).read_text()
    assert "confirmed on fresh episodes: mean 19.0 ± 2.0" in text
    assert "58% ± 10% won against easy over 26 episodes, simulator through pysc2, had a" in text


def test_the_stand_in_is_called_the_simulator(shown, tmp_path):
    run = made_up_run(tmp_path, begun=1, game="starcraft", version=installation.VERSION)
    table = shown(status, run.location)
    page = render_page(read_runs([run.location])).partition("<footer>")[0]
    for text in (table, page):
        assert "simulator through pysc2" in text and "StarCraft II" not in text
    stages = shown(status, run.location, as_json=True)["stages"]
    assert [each["game_played"] for each in stages] == ["sim", "pysc2", "pysc2"]


@pytest.mark.parametrize(("is_local", "name"), [(True, "simulator"), (False, "pysc2")])
def test_progress_never_calls_the_stand_in_starcraft(tmp_path, monkeypatch, capsys, is_local, name):
    installation.install(tmp_path / "game")
    monkeypatch.setenv("SC2PATH", str(tmp_path / "game"))
    plan = made_up_run(tmp_path / "run", begun=0, game="starcraft").plan()
    with Progress(plan, is_local=is_local) as progress:
        progress.stage_starts(plan.stages[0], Status())
        progress.stage_goes_on(Status(state="running", steps_per_second=9, training_score=1))
    heading, figures = capsys.readouterr().err.splitlines()
    assert f"MoveToBeacon ({name}" in heading and f"{name} score 1.00" in figures
