"""Which arguments a function takes, and the digits that spell those that are not points."""

import numpy as np
from numpy.typing import NDArray

from sc2sim.actions import ARGUMENTS, CHOICE_ARGUMENTS, FUNCTIONS

#: [function, argument]: whether the function takes the argument.
TAKES = np.array([[name in function.arguments for name in ARGUMENTS] for function in FUNCTIONS])

#: Arguments are chosen in decimal digits, so an index into a 500-unit panel needs 25 logits.
BASE = 10
_DIGITS = [
    (name, place, min(size // place, BASE))
    for name, size in CHOICE_ARGUMENTS.items()
    for place in (1, BASE, BASE**2)
    if place < size
]
#: For each digit: its argument among the CHOICE_ARGUMENTS, and its place value.
DIGIT_ARGUMENTS = np.array([list(CHOICE_ARGUMENTS).index(name) for name, _, _ in _DIGITS])
DIGIT_PLACES = np.array([place for _, place, _ in _DIGITS])
#: [function, digit]
TAKES_DIGIT = TAKES[:, [ARGUMENTS.index(name) for name, _, _ in _DIGITS]]


def digit_options(may_queue: bool) -> NDArray[np.int64]:
    """How many values each digit may take."""
    return np.array([1 if name == "queued" and not may_queue else n for name, _, n in _DIGITS])


def digits_of(arguments: NDArray[np.int32], may_queue: bool) -> NDArray[np.int64]:
    """The digits that spell `arguments` [B, CHOICE_ARGUMENTS], as far as they are allowed."""
    digits = arguments[:, DIGIT_ARGUMENTS] // DIGIT_PLACES % BASE
    return np.minimum(digits, digit_options(may_queue) - 1)
