"""Failures that reach the user as a message, with no traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from sc2agent import logs
from sc2sim.reading import ReadingError


class AcademyError(Exception):
    """Something went wrong that the message explains."""

    exit_code = 1


class BadInputError(AcademyError):
    """The user asked for something that can't be done."""

    exit_code = 2


@contextmanager
def reading_input() -> Iterator[None]:
    """Within this, a file that can't be read is bad input."""
    try:
        yield
    except ReadingError as error:
        raise BadInputError(str(error)) from None


@contextmanager
def exiting_on_error() -> Iterator[None]:
    try:
        yield
    except AcademyError as error:
        logs.last_words(str(error))
        sys.exit(error.exit_code)
