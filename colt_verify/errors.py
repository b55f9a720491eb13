"""The one error that users meet."""


class InputError(ValueError):
    """Bad input. The message names the place, the cause and the fix."""
