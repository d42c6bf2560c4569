import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from tests.launcher.project import Project


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    monkeypatch.setattr("sc2agent.runs.lock.REPAIR_SECONDS", 0.05)
    monkeypatch.setattr("sc2academy.launcher.stages.time", SimpleNamespace(sleep=lambda _: None))


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return Project(tmp_path / "project")


@pytest.fixture
def other(tmp_path):
    """Another project, whose stage `p` has finished."""
    (tmp_path / "other").mkdir()
    other = Project(tmp_path / "other")
    other.train("p")
    return other


@pytest.fixture
def released(project):
    """The run that the first release stored: `beacon`, and then `league`."""
    with tarfile.open(Path(__file__).parents[1] / "formats/format-1.tar.xz") as archive:
        archive.extractall(project.folder, filter="data")
    (project.folder / "curriculum.yaml").rename(project.folder / "c.yaml")
    return project
