import os
from importlib.util import find_spec

import pytest


def required(variable):
    """The variable's value. Without it the test is skipped, unless it was meant to run."""
    if value := os.environ.get(variable):
        return value
    return _give_up(f"{variable} is not set")


def required_module(name):
    """The same for a package that `make setup` doesn't install."""
    if not find_spec(name):
        _give_up(f"{name} is not installed")


def _give_up(reason):
    give_up = pytest.fail if os.environ.get("SC2_TEST_NEEDS_TOOLS") else pytest.skip
    give_up(f"{reason}; see 'Testing' in CONTRIBUTING.md")
