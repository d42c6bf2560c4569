import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

PROGRAM = """
import sys

from sc2agent.actor.startup import hide_scipy, tensorflow_loaded
from sc2agent.settings import with_defaults

hide_scipy()
with tensorflow_loaded(with_defaults({"name": "s", "map": "MoveToBeacon", "steps": 1})):
    import numpy as np
    import tensorflow as tf

    from sc2agent.networks.compiled import Compiled

    assert "scipy.signal" not in sys.modules
    for _ in range(int(sys.argv[1])):
        tf.function(lambda: tf.ones(1))()
    square = Compiled(lambda inputs: {"y": inputs["x"] ** 2 + 1}, xla=True)
    print(square({"x": np.array(3)})["y"])
"""


def start(cache, earlier_graphs=0):
    environment = os.environ | {"SC2SIM_CACHE": str(cache)}
    environment.pop("TF_XLA_FLAGS", None)  # An earlier test's inline fleet may have set it.
    command = [sys.executable, "-c", PROGRAM, str(earlier_graphs)]
    return subprocess.run(command, env=environment, text=True, stdout=subprocess.PIPE).stdout


def test_a_graph_is_kept_for_the_next_actor_and_a_damaged_one_stops_only_one(tmp_path):
    cache = tmp_path / 'Zoë\'s "own" cache'
    assert start(cache) == "10\n"
    assert start(cache, earlier_graphs=2) == "10\n"
    (graph,) = cache.glob("xla-*/*")
    graph.write_bytes(graph.read_bytes()[:1000])
    assert [start(cache), start(cache)] == ["", "10\n"]


def test_an_actor_goes_without_a_cache_that_it_cannot_write(tmp_path):
    (tmp_path / "file").touch()
    assert start(tmp_path / "file" / "cache") == "10\n"
