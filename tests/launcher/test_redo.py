"""Training a finished stage again."""

import shutil
from itertools import count

import pytest
from tests.cli.commands import json_of, sc2academy
from tests.launcher.project import Killed

from sc2academy import launcher
from sc2academy.curriculum import load_curriculum
from sc2agent.checkpoints import open_checkpoint
from sc2agent.checkpoints.mixture import Mixture
from sc2agent.runs import LockLostError, Run
from sc2agent.storage.folder import Folder

STAGES = ("a", "b", "pupil, init_from: scratch, teacher: b", "apart, init_from: scratch")


def replaced(project, number=1):
    return Run(f"{project.run.location}/run.replaced/{number}")


def scores(run):
    return {stage.name: stage.score for stage in launcher.summarize(run).stages}


def test_a_stage_and_its_descendants_start_over_and_the_old_work_is_a_run(project):
    project.train(*STAGES)
    old = project.best("b").sha256
    assert project.train(redo=["b"]) == ["b", "pupil"]
    assert scores(project.run) == {"a": 1, "b": 5, "pupil": 6, "apart": 4}
    assert scores(replaced(project)) == {"b": 2, "pupil": 3}
    assert open_checkpoint(f"{replaced(project).location}/b").sha256 == old
    assert project.train(redo=["b", "apart"]) == ["b", "pupil", "apart"]
    assert scores(replaced(project, 2)) == {"b": 5, "pupil": 6, "apart": 4}


def test_the_same_command_resumes_and_descendants_wait(project):
    project.train(*STAGES)
    project.train_until("a", redo=["a"])
    assert project.shown()["b"] == project.shown()["pupil"] == ("pending", None)
    project.train_until("b", redo=["a"])
    assert project.train(redo=["a"]) == ["b", "pupil"]
    assert project.run.storage.names("run.replaced") == ["1"]


def test_an_unfinished_redo_starts_over_for_an_edit_or_a_missed_gate(project):
    project.train_until("a", "a", redo=["a"])
    project.train("a, entropy: 0.5, require: 3", redo=["a"])
    assert launcher.summarize(replaced(project)).stages[0].state == "interrupted"
    assert project.shown() == {"a": ("failed", 2)}
    project.train(redo=["a"])
    assert project.shown() == {"a": ("succeeded", 3)}


def test_a_server_of_the_old_work_stays_fenced_out(project):
    project.train("a")
    frozen = project.run.stage("a").writer.acquire()
    frozen.release()
    project.train(redo=["a"])
    with pytest.raises(LockLostError):
        frozen.check()


def test_a_kill_at_any_write_loses_nothing_and_the_same_command_goes_on(project, monkeypatch):
    project.train("a", "b")
    old = {name: project.best(name).sha256 for name in "ab"}
    shutil.copytree(project.folder / "run", project.folder / "finished")
    writes_left = [-1]

    def mortal(method):
        def write(folder, key, *arguments):
            if folder.path.name not in ("lease", "writer", "run.lock"):  # A kill frees those too.
                writes_left[0] -= 1
                if writes_left[0] == -1:
                    raise Killed
            return method(folder, key, *arguments)

        return write

    monkeypatch.setattr(Folder, "write", mortal(Folder.write))
    monkeypatch.setattr(Folder, "move", mortal(Folder.move))
    for writes in count():
        shutil.rmtree(project.folder / "run")
        shutil.copytree(project.folder / "finished", project.folder / "run")
        writes_left[0] = writes
        try:
            project.train(redo=["a"])
            break
        except Killed:
            shown = project.shown()
        assert (shown["a"] == ("succeeded", 1)) == (shown["b"] == ("succeeded", 2))
        project.train(redo=["a"])
        assert project.run.storage.names("run.replaced") == ["1"]
        assert scores(replaced(project)) == {"a": 1, "b": 2}
        assert {n: open_checkpoint(f"{replaced(project).location}/{n}").sha256 for n in old} == old
        assert [state for state, score in project.shown().values() if score > 2] == [
            "succeeded"
        ] * 2
    assert writes > 20


def test_on_a_bucket_a_move_that_is_cut_short_is_completed(project, strict_bucket, monkeypatch):
    from google.cloud.storage import Blob

    project.run = Run(strict_bucket.location)
    project.train("a", "b")
    deletions, delete = count(), Blob.delete

    def mortal(blob, **options):
        if next(deletions) % 5 == 4:
            raise Killed
        delete(blob, **options)

    monkeypatch.setattr(Blob, "delete", mortal)
    for _ in range(3):
        with pytest.raises(Killed):
            project.train(redo=["a"])
        assert project.shown() == {"a": ("pending", None), "b": ("pending", None)}
    monkeypatch.setattr(Blob, "delete", delete)
    project.train(redo=["a"])
    assert (scores(project.run), scores(replaced(project))) == ({"a": 3, "b": 4}, {"a": 1, "b": 2})


def test_a_league_starts_over_with_all_its_slots(released):
    run, before = released.run, launcher.summarize(released.run).stages[1]
    plan = load_curriculum(str(released.folder / "c.yaml"))
    with launcher.hold(run):
        revision = launcher.adopt(plan, run, released, released, ["league"])
    assert [stage.name for stage in revision.to_train] == ["league"]
    assert run.storage.names("league") == ["lease", "slot-0", "status", "writer"]
    assert run.storage.names("league/slot-0") == ["lease", "writer"]
    assert released.shown()["league"] == ("pending", None)
    [kept] = launcher.summarize(replaced(released)).stages
    assert (kept.state, kept.score, kept.population) == (
        "succeeded",
        before.score,
        before.population,
    )
    assert Mixture.find(replaced(released).storage.at("league")).player("start").weights


def test_a_mistyped_stage_changes_nothing(released):
    result = sc2academy("train", "c.yaml", "--out=run", "--redo=leage", cwd=released.folder)
    assert result.returncode == 2 and "did you mean 'league'" in result.stderr
    assert not released.run.storage.names("run.replaced")


@pytest.mark.slow
def test_a_real_fleet_trains_it_again(project):
    keys = "actors: 1, games_per_actor: 2, eval_episodes: 2, step_mul: 64"
    project.train(f"a, {keys}")
    project.write(f"a, {keys}, learning_rate: 0")
    result = sc2academy("train", "c.yaml", "--out=run", "--redo=A", cwd=project.folder)
    assert result.returncode == 0, result.stderr
    [stage] = json_of("status", project.run.location)["stages"]
    assert stage["state"] == "succeeded" and stage["updates"] > 0
    assert project.best("a").manifest.hyperparameters.learning_rate == 0
    assert scores(replaced(project)) == {"a": 1}
