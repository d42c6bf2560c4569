"""The score that a population shows, and passes its gates on."""

import tarfile
from pathlib import Path

import pytest
from tests.population.scripted_fleet import ScriptedFleet, skill_of

from sc2academy import launcher
from sc2agent.checkpoints import Counters, open_checkpoint
from sc2agent.runs import Run, Status
from sc2agent.runs.population import START

PBT = {"name": "a", "map": "MoveToBeacon", "steps": 400, "members": 2, "turn_steps": 100}
LEAGUE = PBT | {"map": "Simple64", "league": True, "finalists": 1}
either = pytest.mark.parametrize("keys", [PBT, LEAGUE], ids=["pbt", "league"])


def lucky_fleet():
    """Two turns bring a skill of 0.5, and the evaluations that choose flatter it by 0.4."""
    return ScriptedFleet(gain=lambda turn: 0.25, luck=lambda turn: 0.4 if turn.steps else 0)


def events(stage, kind):
    return [(each.steps, each.values["mean"]) for each in stage.history() if each.kind == kind]


@either
def test_the_first_weights_are_handed_on_if_training_makes_them_worse(tmp_path, keys):
    stage = ScriptedFleet(gain=lambda turn: -1).train(tmp_path, keys).stage("a")
    best = stage.status().best
    assert (best.steps, best.score.mean, best.confirmed) == (0, 0, True)
    assert skill_of(stage.storage.location) == 0
    assert stage.population().best == START
    assert events(stage, "evaluation")[0] == (0, 0)


@either
def test_the_shown_score_is_from_episodes_that_did_not_choose_the_player(tmp_path, keys):
    fleet = lucky_fleet()
    stage = fleet.train(tmp_path, keys).stage("a")
    status, manifest = stage.status(), open_checkpoint(stage.storage.location).manifest
    assert (status.best.score.mean, status.best.score.error) == (0.5, 0.25)
    assert (manifest.score.mean, manifest.confirmed) == (0.9, status.best.score)
    assert (status.best.steps, 0.5) in events(stage, "confirmation")
    assert all(each.best.confirmed for each in fleet.statuses if each.best)
    assert status.taught_on == ("BuildMarines",)
    confirmed = [turn.player for turn in fleet.turns if turn.confirms]
    assert len(confirmed) == len(set(confirmed)) == len(events(stage, "confirmation"))


@either
@pytest.mark.parametrize(
    ("gate", "state", "reason"),
    [
        ({"require": 0.6}, "failed", "below the required 0.6"),
        ({"target": 0.6}, "succeeded", "spent its budget"),
        ({"target": 0.5}, "succeeded", "reached its target"),
    ],
)
def test_the_gates_go_by_the_confirmed_score(tmp_path, keys, gate, state, reason):
    status = lucky_fleet().train(tmp_path, keys | gate).stage("a").status()
    assert status.state == state and reason in status.reason


@pytest.fixture
def stored(tmp_path):
    """A finished league, as it was stored before scores were confirmed."""
    with tarfile.open(Path(__file__).parents[1] / "formats/format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return Run(str(tmp_path / "run"))


def test_a_stored_league_stays_finished_and_its_score_is_unconfirmed(stored):
    from sc2academy.population.standings import tables_of

    fleet = lucky_fleet()
    status = launcher.run_stage(stored, stored.plan().stages[1], fleet, fleet)
    assert (status.state, status.best.confirmed, fleet.turns) == ("succeeded", False, [])
    [row] = tables_of(stored.stage("league").population())[0].rows
    assert row == ["player start (the first weights)", "-1.00 ± 0.00 (0% ± 0% won)", "unconfirmed"]


def test_a_stored_league_resumes_by_confirming_its_best(stored, monkeypatch):
    monkeypatch.setattr("tests.population.scripted_fleet.skill_of", lambda agent: 0)
    fleet, before = lucky_fleet(), stored.stage("league").population()
    longer = stored.plan().stages[1].model_copy(update={"steps": 64})
    status = launcher.run_stage(stored, longer, fleet, fleet)
    assert (fleet.turns[0].player, fleet.turns[0].confirms) == (before.best, True)
    assert (status.state, status.counters.steps, status.best.confirmed) == ("succeeded", 64, True)
    assert stored.stage("league").population().matches[: len(before.matches)] == before.matches


def test_the_training_score_is_the_mean_of_all_slots_that_train_with_its_own_error():
    from sc2academy.launcher.population_reporter import combined

    def slot(steps, **recent):
        return Status(counters=Counters(steps=steps), recent=recent)

    slots = [slot(9, score=10, score_error=3), slot(9, score=20, score_error=4), slot(0)]
    fields = combined(slots, slots)
    assert (fields["training_score"], fields["recent"]) == (15, {"score": 15, "score_error": 2.5})
    slots[2] = slot(9, entropy=1)  # Its episodes are longer, and may well score higher.
    fields = combined(slots, slots)
    assert (fields["training_score"], fields["recent"]) == (None, {"entropy": 1})


def test_a_damaged_copy_of_the_best_is_published_again_though_it_has_an_heir(tmp_path):
    usual = {"map": "MoveToBeacon", "steps": 40, "members": 2, "turn_steps": 10}
    stages = [usual | {"name": "parent"}, usual | {"name": "heir"}]
    run = ScriptedFleet(gain=lambda turn: 1).train(tmp_path, *stages)
    copy = run.stage("parent").checkpoints.best()
    copy.storage.write("weights.safetensors", b"rot")
    assert run.statuses()["parent"].state == "stale"
    (fleet := ScriptedFleet(gain=lambda turn: 1)).train(tmp_path, *stages)
    assert not fleet.turns and run.stage("parent").checkpoints.best().sha256 == copy.sha256
    assert {status.state for status in run.statuses().values()} == {"succeeded"}
