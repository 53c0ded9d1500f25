"""The error that a user can act on."""


class ChartsiftError(Exception):
    """Its message names the cause and is shown as it is, so it never holds note text or a key."""
