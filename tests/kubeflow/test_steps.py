"""The steps' own logic, called as their components call it."""

import json
from contextlib import nullcontext

import pytest
from kfp import dsl
from tests.kubeflow.running import submitted
from tests.launcher.project import Project

from sc2academy.curriculum import self_contained
from sc2academy.fleets.kubernetes import PodSettings
from sc2academy.kubeflow import steps
from sc2academy.kubeflow.definition import compile_pipeline
from sc2agent.checkpoints import open_checkpoint
from sc2agent.runs import Run, Status
from sc2agent.storage import StorageError

CURRICULUM = """
defaults: {seed: 5, games_per_actor: 4, eval_episodes: 2}
stages:
  - {name: first_a, map: MoveToBeacon, steps: 1000, eval_every: 500}
  - {name: second, map: CollectMineralShards, steps: 200, actors: 1}
"""


@pytest.fixture
def curriculum(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(CURRICULUM)
    return str(path)


@pytest.fixture
def plan(curriculum, strict_bucket):
    usual = {
        "game": "",
        "fleet": "local",
        "actors": 0,
        "seed": -1,
        "budget_scale": 1.0,
        "use_teachers": True,
    }
    usual |= {"curriculum": self_contained(curriculum), "fixed_settings": "{}", "image": "i"}
    usual |= {"out": strict_bucket.location, "pipeline_run": "A"}
    return lambda **parameters: steps.plan(**usual | parameters)


def test_parameters_beat_defaults_but_not_a_stages_own_keys(plan, strict_bucket):
    run = Run(strict_bucket.location)
    plan()
    assert (run.plan().name, run.plan().stages[0].seed) == ("mine", 5)
    plan(seed=0, actors=3, budget_scale=0.1)
    found = [(s.seed, s.actors, s.steps, s.eval_every) for s in run.plan().stages]
    assert found == [(0, 3, 100, 50), (0, 1, 20, None)]


@pytest.mark.parametrize(
    ("parameters", "said"),
    [
        ({"game": "chess"}, "game: unknown game 'chess'"),
        ({"actors": -2}, "actors: should be"),
        ({"fleet": "kubernets"}, "did you mean 'kubernetes'"),
        ({"budget_scale": 0.0}, "budget scale"),
        ({"actor_resources": {"cpu": 1.0}}, "actor_resources.cpu: is not a known key"),
        ({"env": {"AWS_SECRET_ACCESS_KEY": "x"}}, "Use s3_secret"),
        ({"out": "gs://absent/run"}, "there is no bucket 'absent'"),
        ({"fleet": "kubernetes"}, "No Kubernetes cluster is set up"),
    ],
)
def test_a_bad_parameter_is_one_message_and_writes_nothing(
    plan, strict_bucket, capsys, parameters, said
):
    with pytest.raises(SystemExit, match="2"):
        plan(**parameters)
    [line] = capsys.readouterr().err.splitlines()
    assert said in line and not strict_bucket.names()


def test_a_step_sits_out_an_outage_and_a_bucket_gets_fewer_checkpoints(
    plan, strict_bucket, monkeypatch
):
    failures, find_plan = [StorageError("No credentials yet.")] * 2, Run.find_plan

    def fail_at_first(run):
        if failures:
            raise failures.pop()
        return find_plan(run)

    monkeypatch.setattr(steps, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(Run, "find_plan", fail_at_first)
    plan()
    assert not failures and Run(strict_bucket.location).plan().stages[0].checkpoint_seconds == 120


def test_between_two_steps_a_duplicate_is_refused_and_its_exit_frees_nothing(
    plan, strict_bucket, capsys
):
    run = Run(strict_bucket.location)
    plan()
    before = run.plan()
    with pytest.raises(SystemExit):
        plan(pipeline_run="B", seed=9)
    assert "already being trained, by the pipeline run A" in capsys.readouterr().err
    steps.clean_up("B", run.location, "local", "")
    assert run.lock.is_held() and run.plan() == before
    steps.clean_up("A", run.location, "local", "")
    assert json.loads(plan(pipeline_run="B"))["pipeline_run"] == "B"


def test_a_variable_in_a_setting_is_handed_on_as_text(plan):
    launch = plan(env={"A": "$(HOME)"})
    assert "$" not in launch and json.loads(launch)["pods"]["env"] == {"A": "$(HOME)"}


def test_a_step_waits_for_a_dead_predecessors_lock(plan, strict_bucket):
    run = Run(strict_bucket.location)
    run.lock.acquire(party="a run that was killed").release(after=2)
    plan()
    assert run.lock.latest().epoch == 2


def test_a_step_in_a_pod_refuses_a_folder_that_would_vanish_with_it(plan, tmp_path, monkeypatch):
    monkeypatch.setenv("SC2ACADEMY_POD_NAME", "step")
    with pytest.raises(SystemExit, match="2"):
        plan(out=str(tmp_path / "run"))
    assert not (tmp_path / "run").exists()


def test_a_failed_stage_fails_its_step_and_leaves_a_report(plan, strict_bucket, monkeypatch):
    launch, asked = plan(), []

    def fail(run, settings, *_):
        asked.append(settings.actors)
        return Status(state="failed")

    monkeypatch.setattr("sc2academy.launcher.run_stage", fail)
    monkeypatch.setattr("sc2academy.fleets.LocalFleet.prepare", lambda *_: nullcontext())
    with pytest.raises(SystemExit, match="1"):
        steps.stage(launch, "first_a", None, dsl.Model(), dsl.Metrics(), dsl.Markdown())
    assert asked == [1] and "report.html" in strict_bucket.names()


def test_a_parent_that_is_not_the_runs_is_refused(plan, capsys):
    parent = dsl.Model(metadata={"sha256": "another"})
    with pytest.raises(SystemExit):
        steps.stage(plan(), "second", parent, dsl.Model(), dsl.Metrics(), dsl.Markdown())
    assert "has changed since its step ended" in capsys.readouterr().err


@pytest.mark.slow
def test_the_compiled_pipeline_with_local_fleets_and_again(curriculum, bucket, tmp_path):
    pipeline, run = tmp_path / "pipeline.yaml", Run(bucket.location)
    pipeline.write_text(compile_pipeline(curriculum, PodSettings()))
    for _ in range(2):
        with submitted(pipeline, out=run.location, image="i", fleet="local", actors=1) as each:
            assert each.wait()
        pulled = open_checkpoint(str(each.artifact("second", "checkpoint")))
        assert pulled.manifest.transfer.parent.startswith(f"{run.location}/first_a/")
        assert run.stage("second").lease.latest().epoch == 1
    summary = each.artifact("first-a", "summary").read_text()
    assert summary.startswith("# first\\_a\n") and "mean score (simulator)" in summary
    page = each.artifact("report", "report").read_bytes()
    assert page == run.storage.read("report.html") and b'id="stage-2"' in page
    outputs = each.artifact("second", "executor_output.json").read_text()
    assert "sim_score" in json.loads(outputs)["artifacts"]["metrics"]["artifacts"][0]["metadata"]


def test_what_needs_a_redo_says_how_to_do_it_without_the_pipeline(plan, tmp_path, capsys):
    project = Project(tmp_path)
    project.train("a", "b")
    parameters = {"out": project.run.location, "curriculum": (tmp_path / "c.yaml").read_text()}
    launch = plan(**parameters)
    with pytest.raises(SystemExit, match="2"):
        plan(**parameters, seed=9)
    assert f"train CURRICULUM --out {project.run.location} --redo a\n" in capsys.readouterr().err
    project.best("a").storage.delete("")
    with pytest.raises(SystemExit, match="1"):
        steps.stage(launch, "a", None, dsl.Model(), dsl.Metrics(), dsl.Markdown())
    assert "Stage 'a' is stale" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="2"):
        plan(**parameters)
    assert "of step 100, is gone" in capsys.readouterr().err
