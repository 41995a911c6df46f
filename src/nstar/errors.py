"""The error that users are meant to read."""


class InputError(ValueError):
    """Bad input. Commands print the message as one line and exit with status 2."""
