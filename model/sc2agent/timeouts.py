"""One factor for the time-outs that a test of faults would otherwise have to sit out."""

import os

SCALE_VARIABLE = "SC2_TEST_TIMEOUT_SCALE"


def scaled(seconds: float) -> float:
    return seconds * float(os.environ.get(SCALE_VARIABLE, 1))
