"""A run whose small files are damaged, or were written by another version."""

import shutil

import pytest
from tests.cli.commands import sc2academy

from sc2academy import launcher
from sc2agent.errors import BadInputError
from sc2agent.runs.turns import Turn


@pytest.mark.parametrize(
    "pattern",
    [
        "**/status/*",
        "run.lock/*",
        "**/lease/*",
        "**/writer/*",
        "**/settings.json",
        "**/outcome.json",
    ],
)
def test_a_finished_run_stays_finished(released, pattern):
    def facts():
        stages = launcher.summarize(released.run).stages
        return [(s.state, s.reason, s.steps, s.score, s.checkpoint) for s in stages]

    before = facts()
    for path in (released.folder / "run").glob(pattern):
        path.write_text("")
    assert facts() == before
    assert released.train() == [] and facts() == before


def test_an_unfinished_run_resumes_with_all_of_them_empty(project):
    project.train_until("b", "a", "b, teacher: a")
    first = project.run.stage("b").first_checkpoint()
    for pattern in ("*/status/*", "run.lock/*", "*/lease/*", "*/writer/*", "*/*.json", "run.token"):
        for path in (project.folder / "run").glob(pattern):
            path.write_text("")
    assert project.shown() == {"a": ("succeeded", 1), "b": ("interrupted", 2)}
    assert project.run.stage("b").settings().teacher == "a"
    assert project.train() == ["b"]
    assert project.run.stage("b").first_checkpoint() == first and len(project.run.token()) > 32
    assert project.run.stage("b").writer.latest().epoch == 2


@pytest.mark.parametrize("folder", ["lease", "writer", "status"])
def test_epochs_go_on_rising_when_their_folder_is_deleted(project, folder):
    project.train("a")
    project.train("a, steps: 200")
    shutil.rmtree(project.folder / "run/a" / folder)
    assert project.train("a, steps: 300") == ["a"]
    stage = project.run.stage("a")
    assert (stage.lease.latest().epoch, stage.writer.latest().epoch) == (3, 3)
    assert project.shown() == {"a": ("succeeded", 3)}


def test_a_damaged_turn_is_the_one_that_the_population_dealt(released):
    stage, slot = released.run.stage("league"), released.run.stage("league/slot-0")
    turn = Turn(number=9, member=0, player="start", checkpoints={}, matches={"easy": 1})
    population = stage.population()
    population.running = {0: turn}
    with stage.writer.acquire() as writer:
        stage.write_population(writer, population)
    for key in ("turn.json", "outcome.json"):
        slot.storage.write(key, b"{")
    assert (slot.turn(), slot.outcome()) == (turn, None)
    stage.storage.write("status/0001.json", b"")
    assert stage.status().state == "interrupted"


def test_a_key_of_another_version_is_no_damage_but_no_fleet_ignores_it(released):
    before = released.shown()
    released.edit_json("run.json", lambda plan: plan["stages"][0].update(telepathy=1))
    released.edit_json("beacon/settings.json", lambda settings: settings.update(telepathy=1))
    stage = released.run.stage("beacon")
    assert released.shown() == before and stage.settings().steps == 64
    result = sc2academy("report", "run", "--to=page.html", "--no-animations", cwd=released.folder)
    assert result.returncode == 0, result.stderr
    assert released.train() == [] and b"telepathy" in released.run.storage.read("run.json")
    with stage.lease.acquire(), pytest.raises(BadInputError, match="asks for telepathy"):
        stage.settings()
