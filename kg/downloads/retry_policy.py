"""Retries with exponential backoff after transient errors."""

import logging
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz

from legislation.errors import InputError

logger = logging.getLogger(__name__)

MAX_ATTEMPT_COUNT = 3
INITIAL_DELAY_SECONDS = 1.0
MAX_DELAY_SECONDS = 30.0


class TransientError(InputError):
    """An error that a retry may resolve. `retry_after` is the value of the Retry-After header, if any."""

    def __init__(self, message: str, retry_after: str = "") -> None:
        super().__init__(message)
        self.delay_seconds = min(parse_retry_after(retry_after), MAX_DELAY_SECONDS)


def parse_retry_after(value: str) -> float:
    """Return the delay in seconds for `value`, which is a number or an HTTP date, or 0 if it is invalid."""
    if value.isdecimal():
        return float(value)
    date = parsedate_tz(value)
    try:
        return max(0.0, mktime_tz(date) - time.time()) if date else 0.0
    except ValueError, OverflowError:
        return 0.0


def is_transient_status(status: int) -> bool:
    return status in (408, 429) or status >= 500


def call_with_retries[Result](function: Callable[[], Result]) -> Result:
    """Call `function`, retrying on `TransientError`. Raise `InputError` after `MAX_ATTEMPT_COUNT` failures."""
    import tenacity

    backoff = tenacity.wait_exponential(multiplier=INITIAL_DELAY_SECONDS)

    def compute_delay(state: tenacity.RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        return max(backoff(state), error.delay_seconds if isinstance(error, TransientError) else 0.0)

    try:
        return tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            stop=tenacity.stop_after_attempt(MAX_ATTEMPT_COUNT),
            wait=compute_delay,
            before_sleep=tenacity.before_sleep_log(logger, logging.INFO),
            reraise=True,
        )(function)
    except TransientError as error:
        raise InputError(f"{error}, in each of {MAX_ATTEMPT_COUNT} attempts") from error
