"""A population in pods, from a compiled pipeline."""

import pytest
from tests.cli.commands import sc2academy
from tests.kubeflow.running import submitted

from sc2agent.checkpoints import open_checkpoint
from sc2agent.runs import Run

pytestmark = [pytest.mark.cluster, pytest.mark.slow, pytest.mark.timeout(900)]

STAGE = {"name": "pbt", "map": "MoveToBeacon", "steps": 30_000, "turn_steps": 5_000}
POPULATION = {"members": 3, "slots": 2, "actors": 1, "eval_episodes": 32}


def test_members_take_turns_in_two_fleets_and_the_best_is_handed_on(site, out, tmp_path):
    curriculum = site.file("pbt.yaml", {"stages": [STAGE | POPULATION]})
    pipeline, stage = tmp_path / "pipeline.yaml", Run(out).stage("pbt")
    assert sc2academy("compile", curriculum, "--to", pipeline).returncode == 0
    with submitted(pipeline, out=out, **site.pod_settings) as run:
        site.until(lambda: len(site.running("server")) == len(site.running("actor")) == 2, run)
        assert run.wait(), run.output
    site.until(lambda: not site.leftovers())
    population = stage.population()
    assert all(member.steps >= 10_000 for member in population.members)
    handed_on = open_checkpoint(str(run.artifact("pbt", "checkpoint"))).manifest
    best = population.players[population.best]
    assert (handed_on.score, handed_on.confirmed) == (best.score, best.confirmed)
    assert stage.status().best.score == best.confirmed
