"""Programs that pip can't install. `.ci/tools` does, and in CI no test may skip for want of one."""

import os
import shutil

import pytest


def program(*names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    give_up = pytest.fail if os.environ.get("SC2_TEST_NEEDS_TOOLS") else pytest.skip
    return give_up(f"{names[0]} is not installed; see 'Testing' in CONTRIBUTING.md")
