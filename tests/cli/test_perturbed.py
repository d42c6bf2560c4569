"""`eval --perturbed`, and which games draw their rules at random."""

import json
from contextlib import closing
from statistics import fmean

import pytest
from tests.cli.commands import in_process

from sc2agent.actor.worker import RolloutWorker
from sc2agent.settings import with_defaults
from sc2agent.tasks import Evaluate
from sc2sim.batch import Batch

ROACHES = ("eval", "scripted", "--map", "DefeatRoaches", "--episodes", 16)


def test_the_share_is_of_the_score_that_plain_eval_gives():
    plain, both = (
        json.loads(in_process(*ROACHES, "--json", *more).stdout) for more in ([], ["--perturbed"])
    )
    perturbed = both.pop("perturbed")
    assert both == plain
    assert perturbed["scores"] != plain["scores"]
    assert perturbed["share_kept"] == pytest.approx(fmean(perturbed["scores"]) / plain["mean"])
    said = in_process(*ROACHES, "--perturbed").stdout
    assert f"It keeps {perturbed['share_kept']:.0%} ± " in said
    assert "no score on StarCraft II" in said


def test_no_share_is_given_of_nothing():
    result = in_process("eval", "random", "--map", "DefeatRoaches", "--episodes", 4, "--perturbed")
    assert "No share is given" in result.stdout


@pytest.mark.parametrize(("keys", "drawn"), [({}, "randomized"), ({"randomize": False}, "nominal")])
def test_training_is_randomized_by_default_and_evaluation_never(monkeypatch, keys, drawn):
    opened = []

    def spy(*arguments, **options):
        opened.append(options["dynamics"])
        return Batch(*arguments, **options)

    monkeypatch.setattr("sc2agent.games.simulated.Batch", spy)
    stage = with_defaults({"name": "a", "map": "MoveToBeacon", "steps": 1, **keys})
    with closing(RolloutWorker(stage, seed=0)) as worker:
        worker.evaluate(Evaluate(worker.initial_weights(), episodes=1, seed=0))
    assert opened == [drawn, "nominal"]
