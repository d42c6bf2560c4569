"""Sitting out an outage."""

from collections.abc import Callable

import tenacity

PAUSE_SECONDS = 1.0  # On average. The jitter keeps a fleet from trying again all at once.


def retrying(
    failure: type[Exception] | tuple[type[Exception], ...],
    seconds: float,
    notify: Callable[[str], None] = lambda _: None,
) -> tenacity.Retrying:
    """Called with a function, it repeats that while it fails this way, for `seconds` in all.

    `notify` is told once of each outage.
    """

    def tell(state: tenacity.RetryCallState) -> None:
        if state.attempt_number == 1 and state.outcome:
            notify(f"{state.outcome.exception()} Trying again.")

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(failure),
        # One attempt may itself outlast the limit, and there is always a second.
        stop=tenacity.stop_after_delay(seconds) & tenacity.stop_after_attempt(2),
        wait=tenacity.wait_random(PAUSE_SECONDS / 2, 3 * PAUSE_SECONDS / 2),
        before_sleep=tell,
        reraise=True,
    )
