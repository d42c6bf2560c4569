import os
import tempfile

import pytest
from tests.server.bench import Bench

from sc2agent.runtime import set_tensorflow_options

os.environ["NO_GCE_CHECK"] = "true"  # Or Google's clients would ask a metadata address who we are.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["KUBECONFIG"] = os.devnull  # No test may touch the cluster that the shell points at.
_STATE = tempfile.TemporaryDirectory()  # For the tokens of runs in buckets.
os.environ["XDG_STATE_HOME"] = _STATE.name
os.environ["SC2ACADEMY_REPORT"] = "none"  # Its animations would add seconds to every `train`.
set_tensorflow_options("Baseline")  # Those that suit every network.

pytest_plugins = ["tests.storage.emulators"]


@pytest.fixture
def bench(tmp_path):
    with Bench(tmp_path / "run") as bench:
        yield bench


@pytest.fixture(autouse=True)
def _no_plugins_of_earlier_tests(monkeypatch):
    """Once `tests` has supplied a plug-in, a fault in any test's code would be blamed on a user."""
    monkeypatch.setattr("sc2agent.plugins._users_packages", set())
