import pytest

from sc2sim import installation
from sc2sim.api.warm_up import warm_up


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("Star Craft")
    installation.install(folder)
    warm_up()  # Or a first launch would spend its deadline compiling.
    return folder


@pytest.fixture
def stand_in(installed, monkeypatch):
    monkeypatch.setenv("SC2PATH", str(installed))
    return installed


@pytest.fixture
def game_folder(installed, tmp_path, monkeypatch):
    """An SC2PATH with nothing in it yet."""
    monkeypatch.setenv("SC2PATH", str(tmp_path / "game"))
    return tmp_path / "game"
