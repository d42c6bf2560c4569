"""No score is shown for weights that are gone, or that came of other parents."""

import shutil
from pathlib import Path

import pytest
from tests.cli.commands import sc2academy

from sc2academy.pulling import pull_stage
from sc2agent.errors import BadInputError
from sc2agent.metrics.run import read_curriculum
from sc2agent.runs import Run

DAMAGE = {
    "truncated": lambda folder: (folder / "weights.safetensors").write_bytes(b"rot"),
    "no manifest": lambda folder: (folder / "manifest.json").unlink(),
    "empty manifest": lambda folder: (folder / "manifest.json").write_text(""),
    "deleted": shutil.rmtree,
}


@pytest.fixture(params=["with checksums", "as first released"])
def age(request):
    return lambda project: request.param == "with checksums" or project.forget_checksums()


def lose_best(project, name, damage="truncated"):
    DAMAGE[damage](Path(project.best(name).location))


@pytest.mark.parametrize("damage", DAMAGE)
def test_lost_weights_have_no_score_and_are_trained_again_before_they_are_handed_on(
    project, damage
):
    project.train("a")
    lose_best(project, "a", damage)
    assert project.shown() == {"a": ("stale", None)}
    assert project.run.statuses(most_read=0)["a"].state == "stale"
    assert read_curriculum(project.run).statuses["a"].best is None
    assert project.train("a", "b") == ["a", "b"]
    assert "0001-000001 of step 100" in project.notices[0]
    assert project.shown() == {"a": ("succeeded", 2), "b": ("succeeded", 3)}


def test_a_stage_goes_on_from_other_trained_weights_if_it_has_any(project):
    project.train_until("a", "a")
    project.train()
    lose_best(project, "a")
    assert project.train() == ["a"] and "goes on from the checkpoints" in project.notices[0]
    assert [c.manifest.score.mean for c in project.run.stage("a").checkpoints.all()[1:]] == [1, 3]


def test_what_has_learned_from_lost_weights_stands_and_goes_on(project, age):
    project.train_until("c", "a", "b", "c")
    age(project)
    lose_best(project, "a")
    assert project.train() == ["c"]
    assert project.shown() == {"a": ("stale", None), "b": ("succeeded", 2), "c": ("succeeded", 4)}
    with pytest.raises(BadInputError, match=r"(?s)'d' needs the weights of 'a'.*--redo a,"):
        project.train("a", "b", "c", "d, init_from: a")
    assert project.train(redo=["a"]) == ["a", "b", "c", "d"]


def test_the_command_says_what_is_lost(released):
    lose_best(released, "beacon")
    result = sc2academy("train", "c.yaml", "--out=run", cwd=released.folder)
    assert result.returncode == 1
    assert "of step 64, is damaged. --redo beacon trains it again" in result.stderr


def test_a_parent_in_another_run_that_has_lost_its_best_is_refused(project, other):
    lose_best(other, "p", "no manifest")
    with pytest.raises(BadInputError, match="/p is stale: its best checkpoint"):
        project.train(f"a, init_from: {other.run.location}/p")


@pytest.mark.parametrize("heir", ["b", "b, init_from: scratch, teacher: a"])
def test_the_heirs_of_a_stage_that_was_deleted_are_stale_and_start_over(project, age, heir):
    stages = (heir, "c", "apart, init_from: scratch")
    project.train("a", *stages)
    age(project)
    assert {state for state, _ in project.shown().values()} == {"succeeded"}
    shutil.rmtree(project.folder / "run/a")
    assert project.shown()["b"] == project.shown()["c"] == ("stale", None)
    assert project.train("a, entropy: 0.5", *stages) == ["a", "b", "c"]
    assert [score for _, score in project.shown().values()] == [5, 6, 7, 4]


@pytest.mark.parametrize("heir", ["b", "b, init_from: scratch, teacher: p"])
def test_other_weights_under_the_parents_name_make_a_stage_stale(project, other, age, heir):
    project.train("p", heir)
    age(project)
    other.train(redo=["p"])
    shutil.rmtree(project.folder / "run/p")
    shutil.copytree(other.folder / "run/p", project.folder / "run/p")
    assert project.shown() == {"p": ("succeeded", 2), "b": ("stale", None)}
    assert "'p' no longer has the weights" in project.run.statuses()["b"].reason


@pytest.mark.parametrize("key", ["init_from", "teacher"])
def test_a_source_outside_the_run_may_train_on_or_vanish_but_not_change(project, other, age, key):
    source, taught_by = f"{other.run.location}/p", other.best("p")
    project.train(f"a, {key}: {source}")
    other.train("p, steps: 200")
    if key == "teacher":
        assert project.run.sources_of(project.run.plan().stages[0])[key] == taught_by.location
    age(project)
    assert project.train() == []
    other.train(redo=["p"])
    assert project.shown() == {"a": ("stale", None)}
    with pytest.raises(BadInputError, match=r"(?s)now has other weights.*--redo a,"):
        project.train()
    shutil.rmtree(other.folder)
    assert project.train() == [] and project.shown() == {"a": ("succeeded", 1)}


@pytest.mark.parametrize("path", ["agent", "./agent", "../project/agent"])
@pytest.mark.parametrize("key", ["init_from", "teacher"])
def test_a_relative_source_resumes_from_another_folder_and_after_a_move(
    project, other, age, monkeypatch, tmp_path, key, path
):
    pull_stage(other.run.stage("p"), project.folder / "agent")
    monkeypatch.chdir(project.folder)
    project.train_until("a", f"a, {key}: {path}", f"b, {key}: {path}")
    age(project)
    monkeypatch.chdir(other.folder / "run")
    project.train_until("a")
    (tmp_path / "moved").mkdir()
    project.folder = project.folder.rename(tmp_path / "moved/project")
    project.run = Run(str(project.folder / "run"))
    assert project.train() == ["a", "b"] and not project.notices
    assert {getattr(s, key) for s in project.run.plan().stages} == {str(project.folder / "agent")}


def test_a_path_that_was_relative_to_the_first_folder_leads_where_it_did(
    project, other, monkeypatch
):
    monkeypatch.chdir(other.folder)
    project.train_until("a", "a, init_from: run/p", "b, init_from: run/p")
    monkeypatch.chdir(project.folder)
    assert project.train() == ["a", "b"]


@pytest.mark.parametrize("key", ["init_from", "teacher"])
def test_a_path_to_other_weights_is_an_edit(project, other, age, key):
    other.train("p", "q")
    project.train(f"a, {key}: {other.run.location}/p")
    age(project)
    for name in ("q", "missing"):
        with pytest.raises(BadInputError, match=f"{key} was"):
            project.train(f"a, {key}: {other.run.location}/{name}")
