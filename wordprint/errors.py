"""The errors that a user can act on."""


class WordprintError(Exception):
    """Something that the user can put right. The message is one sentence: the cause, then the fix."""
