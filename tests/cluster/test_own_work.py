"""A user's algorithm and scenario in pods."""

import pytest
from tests.cli.commands import sc2academy
from tests.required import required
from tests.scenarios.test_reading import AMBUSH

from sc2agent.runs import Run

pytestmark = [pytest.mark.cluster, pytest.mark.slow, pytest.mark.timeout(900)]

BEACON = {"name": "beacon", "map": "MoveToBeacon", "steps": "200k", "eval_every": "10k"}


def test_an_algorithm_from_the_image_learns_and_a_scenario_needs_no_file(site, out):
    beacon = BEACON | {"algorithm": "my_algorithm:SPO", "target": 24, "eval_episodes": 16}
    ambush = {"name": "ambush", "map": str(AMBUSH), "steps": 1, "eval_episodes": 4}
    with site.training(out, beacon, ambush, image=required("SC2_TEST_PLUGIN_IMAGE")) as launcher:
        assert launcher.process.wait() == 0
    assert Run(out).stage("beacon").status().best.score.mean >= 24
    assert Run(out).stage("ambush").checkpoints.all()[-1].manifest.game.map == "Ambush"
    assert "==> beacon/actor-0 <==" in sc2academy("logs", out).stdout
