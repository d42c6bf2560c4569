import subprocess
import sys

import numpy as np
import pytest
from tests.cli.commands import sc2academy
from tests.networks.observations import random_observation

from sc2agent.checkpoints import Manifest
from sc2agent.checkpoints.checkpoint import WEIGHTS, commit, write_arrays
from sc2agent.settings import GameSpec, Hyperparameters, NetworkSpec
from sc2agent.storage import open_storage

LOAD_AND_CALL = """
import sys, keras, numpy, sc2agent.networks
model = keras.saving.load_model(sys.argv[1] + "/agent.keras")
numpy.savez(sys.argv[1] + "/outputs", **model(dict(numpy.load(sys.argv[1] + "/inputs.npz"))))
"""


def trained(spec, folder):
    """A checkpoint, inputs, and its outputs for them. No weight has its initial value."""
    from sc2agent.networks import build_network
    from sc2agent.networks.weights import Weights

    network, rng, storage = build_network(spec), np.random.default_rng(0), open_storage(str(folder))
    weights = Weights(network)
    arrays = {n: rng.normal(0, 0.1, a.shape).astype("f") for n, a in weights.to_dict().items()}
    weights.load_dict(arrays)
    manifest = Manifest(
        stage="stage",
        created="2026-01-01T00:00:00Z",
        network=spec,
        game=GameSpec(map="MoveToBeacon"),
        hyperparameters=Hyperparameters(),
        optimizer="adam",
        files={WEIGHTS: write_arrays(storage, WEIGHTS, arrays)},
    )
    inputs = network.first_inputs(random_observation(network.interface, 5, rng))
    return commit(storage, manifest), inputs, network(inputs)


def assert_same(found, expected):
    assert set(found) == set(expected)
    for name, array in expected.items():
        np.testing.assert_allclose(found[name], array, atol=1e-5)


@pytest.mark.slow
def test_another_process_loads_the_file_and_gets_the_same_outputs(tmp_path):
    checkpoint, inputs, expected = trained(NetworkSpec(lstm=True, screen=(32, 24)), tmp_path / "c")
    result = sc2academy("export", checkpoint.location, "--to", tmp_path / "agent.keras")
    assert result.returncode == 0, result.stderr
    np.savez(tmp_path / "inputs", **inputs)
    subprocess.run([sys.executable, "-c", LOAD_AND_CALL, tmp_path], check=True)
    assert_same(np.load(tmp_path / "outputs.npz"), expected)


@pytest.mark.parametrize("network", ["PlusFC", "PlusConv"])
def test_the_papers_networks_too(network, tmp_path):
    import keras

    from sc2agent.agents.export import as_keras_file

    checkpoint, inputs, expected = trained(
        NetworkSpec(network=network, screen=8, minimap=8), tmp_path
    )
    (tmp_path / "agent.keras").write_bytes(as_keras_file(checkpoint))
    assert_same(keras.saving.load_model(tmp_path / "agent.keras")(inputs), expected)


@pytest.mark.parametrize("agent", ["random", "nowhere"])
def test_what_has_no_network_is_refused(agent, tmp_path):
    assert sc2academy("export", agent, "--to=agent.keras", cwd=tmp_path).returncode == 2
    assert not list(tmp_path.iterdir())
