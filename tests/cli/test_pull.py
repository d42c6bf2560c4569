import resource
import shutil
from datetime import UTC, datetime

import numpy as np
import pytest
from kfp import dsl
from tests.cli.commands import in_process

from sc2academy.kubeflow import artifacts
from sc2academy.pulling import pull_stage
from sc2agent.checkpoints import Counters, Manifest, Score, open_checkpoint
from sc2agent.runs import Evaluated, Event, Plan, Run, Status
from sc2agent.settings import GameSpec, Hyperparameters, NetworkSpec, with_defaults
from sc2agent.storage import DamagedError, StorageError

STAGES = [with_defaults({"name": n, "map": "MoveToBeacon", "steps": 9}) for n in ("one", "two")]


@pytest.fixture
def run(bucket):
    return new_run(f"{bucket.location}/run")


def new_run(location):
    run = Run(str(location))
    run.write_plan(Plan(name="test", stages=STAGES, given={}))
    return run


def save(run, score, steps=100):
    """A checkpoint of the first stage, all of whose weights equal its score."""
    manifest = Manifest(
        stage="one",
        created=datetime.now(UTC),
        network=NetworkSpec(),
        game=GameSpec(map="MoveToBeacon"),
        hyperparameters=Hyperparameters(),
        optimizer="adam",
        counters=Counters(steps=steps),
        score=Score(mean=score, std=0, min=score, max=score, episodes=1),
    )
    stage, arrays = run.stage("one"), {"w": np.full(3, score, np.float32)}
    with stage.writer.acquire() as writer:
        return stage.checkpoints.add(writer, manifest, arrays, arrays)


def weight_in(folder):
    return open_checkpoint(str(folder)).weights["w"][0]


def test_each_stage_that_has_begun_becomes_an_agent(run, tmp_path):
    assert in_process("pull", run.location, "--to", tmp_path).returncode == 1
    for score in (1, 7, 3):
        save(run, score)
    result = in_process("pull", run.location, "--to", tmp_path)
    assert result.returncode == 0 and "two: no checkpoint yet" in result.stderr
    assert "mean 7.00" in result.stdout and "simulator" in result.stdout
    assert weight_in(tmp_path / "one") == 7
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) == 4 and all(run.token().encode() not in f.read_bytes() for f in files)


def test_a_mistyped_stage_or_a_folder_in_the_way_is_refused(run, tmp_path):
    save(run, 1)
    result = in_process("pull", run.location, "--stage=onw", "--to", tmp_path)
    assert result.returncode == 2 and "did you mean 'one'" in result.stderr
    (tmp_path / "one").mkdir()
    (tmp_path / "one/notes.txt").write_text("mine")
    assert in_process("pull", run.location, "--stage=ONE", "--to", tmp_path).returncode == 2
    assert [path.name for path in (tmp_path / "one").iterdir()] == ["notes.txt"]


def test_pulling_again_mends_or_updates_but_never_spoils_a_copy(run, tmp_path):
    stage = run.stage("one")
    save(run, 1)
    pull_stage(stage, tmp_path)
    (tmp_path / "weights.safetensors").write_bytes(b"rot")
    pull_stage(stage, tmp_path)
    assert weight_in(tmp_path) == 1
    stage.checkpoints.remove(stage.checkpoints.best().name)
    save(run, 2).storage.write("weights.safetensors", b"rot")
    with pytest.raises(DamagedError, match="checksum"):
        pull_stage(stage, tmp_path)
    assert weight_in(tmp_path) == 1
    save(run, 3)
    pull_stage(stage, tmp_path)
    assert weight_in(tmp_path) == 3


def test_a_damaged_best_gives_way_to_the_next_with_a_warning(run, tmp_path):
    save(run, 1)
    save(run, 2)
    save(run, 3).storage.write("weights.safetensors", b"rot")
    result = in_process("pull", run.location, "--to", tmp_path)
    assert result.returncode == 0 and weight_in(tmp_path / "one") == 2
    assert "next best checkpoint" in result.stderr and "mean 2.00" in result.stdout


def test_a_pipeline_hands_on_the_same_next_best_as_its_pods_take(run, tmp_path):
    save(run, 1)
    save(run, 2).storage.write("weights.safetensors", b"rot")
    artifact = dsl.Model(uri=str(tmp_path))
    artifacts.publish_checkpoint(run.stage("one"), artifact)
    artifacts.check_parent(artifact, run.stage("one"))
    assert weight_in(tmp_path) == 1


def test_a_checkpoint_pruned_half_way_gives_way_to_its_better(run, tmp_path):
    stage, doomed = run.stage("one"), [save(run, 1)]

    def train_on(done, _):
        if done and doomed:
            save(run, 2)
            stage.checkpoints.remove(doomed.pop().name)

    assert pull_stage(stage, tmp_path, train_on).manifest.score.mean == weight_in(tmp_path) == 2


def test_a_pull_that_fills_the_disk_spoils_no_copy_and_blocks_no_later_pull(run, tmp_path):
    stage, copy = run.stage("one"), tmp_path / "one"
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    for score in (1, 2):
        save(run, score)
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))  # Only the manifest is larger.
        try:
            with pytest.raises(StorageError):
                pull_stage(stage, copy)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert score == 1 or weight_in(copy) == 1
        pull_stage(stage, copy)
        assert weight_in(copy) == score
    assert list(tmp_path.iterdir()) == [copy]


def pull(run, to, *options):
    return in_process("pull", run.location, "--to", to, *options)


def test_another_runs_stage_of_the_same_name_is_replaced_only_by_force(run, tmp_path):
    other, to = new_run(tmp_path / "other"), tmp_path / "ck"
    save(run, 1), save(other, 2)
    assert pull(run, to).returncode == 0
    result = pull(other, to)
    assert result.returncode == 2 and run.location in result.stderr and "--force" in result.stderr
    assert weight_in(to / "one") == 1
    assert pull(other, to, "--force").returncode == 0 and weight_in(to / "one") == 2


def test_a_moved_run_is_the_same_but_a_copy_or_a_new_one_in_its_place_is_not(tmp_path):
    run, to = new_run(tmp_path / "a"), tmp_path / "ck"
    save(run, 1)
    pull(run, to)
    copy = Run(str(shutil.copytree(tmp_path / "a", tmp_path / "copy")))
    save(copy, 2)
    assert pull(copy, to).returncode == 2
    moved = Run(str((tmp_path / "a").rename(tmp_path / "b")))
    save(moved, 3)
    assert pull(moved, to).returncode == 0
    shutil.rmtree(tmp_path / "b")
    save(new_run(tmp_path / "b"), 4)
    assert pull(moved, to).returncode == 2 and weight_in(to / "one") == 3


def test_a_copy_that_does_not_say_where_it_is_from_is_told_by_the_stages_history(tmp_path):
    run, other, to = new_run(tmp_path / "a"), new_run(tmp_path / "b"), tmp_path / "ck"
    stage, first = run.stage("one"), save(run, 1)
    shutil.copytree(first.location, to / "one")
    save(other, 1)  # The same weights, as a stage has that starts from the copy.
    save(other, 5)
    assert pull(other, to).returncode == 2
    with stage.writer.acquire() as writer:
        history = stage.history_writer(writer, "sim")
        values = first.manifest.score.figures
        history.add(Event(kind="evaluation", time=1, steps=100, values=values))
        history.flush()
    stage.checkpoints.remove(first.name)
    save(run, 2)
    assert pull(run, to).returncode == 0 and weight_in(to / "one") == 2


@pytest.mark.parametrize("to", ["~/one", "link", "~", "one/one/checkpoints", "other"])
def test_not_even_force_writes_into_a_runs_stage(tmp_path, monkeypatch, to):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    run = new_run(tmp_path / "one")
    save(run, 1), save(new_run(tmp_path / "other"), 2)
    (tmp_path / "link").symlink_to("one")
    before = set(tmp_path.rglob("*"))
    result = pull(run, to, "--force")
    assert result.returncode == 2 and "is part of the run" in result.stderr
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("is_gone", [False, True])
def test_weights_whose_optimiser_file_is_damaged_are_pulled_and_handed_on(run, tmp_path, is_gone):
    save(run, 1)
    pull(run, tmp_path)
    best, file = save(run, 2).storage, "optimizer.safetensors"
    best.delete(file) if is_gone else best.write(file, b"rot")
    result = pull(run, tmp_path)
    assert result.returncode == 0 and file in result.stderr
    copy = open_checkpoint(str(tmp_path / "one"))
    assert weight_in(copy.location) == 2 and file not in {
        *copy.manifest.files,
        *copy.storage.names(),
    }
    artifact = dsl.Model(uri=str(tmp_path / "artifact"))
    artifacts.publish_checkpoint(run.stage("one"), artifact)
    artifacts.check_parent(artifact, run.stage("one"))
    assert weight_in(artifact.path) == 2


def lose(run, best, how):
    stage = run.stage("one")
    with stage.writer.acquire() as writer:
        named = Evaluated(checkpoint=best.name, steps=100, score=best.manifest.score)
        stage.report(writer, Status(best=named))
    best.storage.delete("manifest.json") if how == "deleted" else best.storage.write(how, b"rot")


LOSSES = ["weights.safetensors", "manifest.json", "deleted"]


@pytest.mark.parametrize("how", LOSSES)
def test_a_lost_best_gives_way_neither_to_first_weights_nor_to_unevaluated_ones(tmp_path, how):
    run = new_run(tmp_path / "run")
    _, best, last = save(run, 1, steps=0), save(run, 9), save(run, 5)
    with run.stage("one").writer.acquire() as writer:
        run.stage("one").checkpoints.score(writer, last, None)
    lose(run, best, how)
    played = in_process("eval", tmp_path / "run/one", "--map=MoveToBeacon")
    for result in (pull(run, tmp_path / "ck"), played):
        assert (result.returncode, result.stdout) == (1, "")
        assert "has lost its best weights" in result.stderr and best.name in result.stderr
    assert not (tmp_path / "ck").exists()


@pytest.mark.parametrize("how", LOSSES)
def test_a_lost_best_is_named_and_its_last_copy_is_kept(run, tmp_path, how):
    _, best, _ = save(run, 3, steps=0), save(run, 9), save(run, 2)
    pull(run, tmp_path / "early")
    lose(run, best, how)
    result = pull(run, tmp_path / "late")
    assert result.returncode == 0 and weight_in(tmp_path / "late/one") == 2
    assert "has lost its best weights" in result.stderr and best.name in result.stderr
    pull(run, tmp_path / "early")
    assert weight_in(tmp_path / "early/one") == 9


def test_a_former_best_that_was_pruned_is_no_loss(run, tmp_path):
    lose(run, save(run, 1), "deleted")
    save(run, 2)
    assert "lost" not in pull(run, tmp_path).stderr and weight_in(tmp_path / "one") == 2
