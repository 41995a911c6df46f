"""The error and the warning that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. Commands print the message as one line and exit with status 2."""


class Forewarning(UserWarning):
    """A reason to stop and change the settings. Commands print it at once, before the long work."""


@contextmanager
def about(source: object) -> Iterator[None]:
    """Name the file in the message of an InputError from code that sees only arrays."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
