import os

import pytest


def required(variable):
    """The variable's value. Without it the test is skipped, unless it was meant to run."""
    if value := os.environ.get(variable):
        return value
    give_up = pytest.fail if os.environ.get("SC2_TEST_NEEDS_TOOLS") else pytest.skip
    return give_up(f"{variable} is not set; see 'Testing' in CONTRIBUTING.md")
