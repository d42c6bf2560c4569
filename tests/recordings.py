"""Recordings of the real game. They lie beside the checkout, and CI may not skip without them."""

import os
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "shared/game/recorded"


def recording_path(name):
    if FOLDER.is_dir():
        return FOLDER / name
    give_up = pytest.fail if os.environ.get("SC2_TEST_NEEDS_TOOLS") else pytest.skip
    return give_up(f"The recordings of the real game are not in {FOLDER}.")
