"""The product as it is installed, away from the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
PACKAGES = ("pipeline/sc2academy", "model/sc2agent", "sim/sc2sim")

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv, python = [sys.executable, "-m", "uv", "--quiet"], f"--python={sys.executable}"
    subprocess.run([*uv, "build", python, "--wheel", f"--out-dir={folder}", REPOSITORY], check=True)
    [wheel] = folder.glob("*-py3-none-any.whl")
    install = ["pip", "install", python, "--no-deps", f"--target={folder}/site", wheel]
    subprocess.run([*uv, *install], check=True)
    return folder / "site"


def files_under(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in paths if path.is_file()}


@pytest.mark.parametrize("package", PACKAGES)
def test_the_wheel_has_every_file(site, package):
    assert files_under(site / Path(package).name) == files_under(REPOSITORY / package)


def test_the_first_stage_of_quick_learns_from_random_weights(site, tmp_path):
    def sc2academy(*arguments):
        command, environment = site / "bin/sc2academy", os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output([command, *arguments], cwd=tmp_path, env=environment)

    quick = (site / "sc2academy/curriculum/shipped/quick.yaml").read_text()
    [beacon] = [line for line in quick.splitlines() if "name: beacon" in line]
    (tmp_path / "first.yaml").write_text(f"stages:\n{beacon}")
    sc2academy("train", "first.yaml", "--out=run")
    result = sc2academy("eval", "run/beacon", "--map=MoveToBeacon", "--episodes=100", "--json")
    assert json.loads(result)["mean"] >= 24
