"""The errors that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class WordprintError(Exception):
    """Something that the user can put right. The message is one sentence: the cause, then the fix."""


class UnwritableError(WordprintError):
    """A folder is read-only, or its disk is full."""


def cannot_write(folder: Path, cause: Exception) -> UnwritableError:
    return UnwritableError(
        f"Cannot write to {folder} ({getattr(cause, 'strerror', None) or cause}): "
        "check that it is a folder that you may write to, and that the disk has room."
    )


@contextmanager
def writing_because(reason: str) -> Iterator[None]:
    """Someone who only asked a question needs to be told why anything is written."""
    try:
        yield
    except UnwritableError as error:
        raise WordprintError(f"{reason} {error}") from error
