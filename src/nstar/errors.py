"""The error and the warning that users are meant to read."""


class InputError(ValueError):
    """Bad input. Commands print the message as one line and exit with status 2."""


class Forewarning(UserWarning):
    """A reason to stop and change the settings. Commands print it at once, before the long work."""
