"""Exceptions for invalid input. Each has a one-line message addressed to the user."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Raised when a file, query or graph cannot be used. The message gives the cause in one line."""


class UsageError(InputError):
    """Raised when an option or argument has an invalid value."""


class BotChallengeError(InputError):
    """Raised when a portal has sent a bot challenge instead of a document."""


@contextmanager
def prefix_errors(prefix: object) -> Iterator[None]:
    """Prepend `prefix`, usually a file name, to the message of any `InputError` that is not a `UsageError`."""
    try:
        yield
    except UsageError:
        raise
    except BotChallengeError as error:
        raise BotChallengeError(f"{prefix}: {error}") from error
    except InputError as error:
        raise InputError(f"{prefix}: {error}") from error
