"""Waiting for another program that is using an archive."""

import time
from collections.abc import Iterator
from pathlib import Path

from wordprint.errors import WordprintError

ATTEMPT_SECONDS = 0.2
"""Short, because SQLite is deaf to Ctrl-C while it waits."""
_PAUSE_SECONDS = 0.01
_NOTICED_AFTER_SECONDS = 1
_LONGEST_WAIT_SECONDS = 600


def attempts(folder: Path) -> Iterator[None]:
    """Yields for each new try, says so when the wait is noticeable, and raises when it is too long."""
    start, is_told = time.monotonic(), False
    while (waited := time.monotonic() - start) < _LONGEST_WAIT_SECONDS:
        if waited > _NOTICED_AFTER_SECONDS and not is_told:
            import logging

            logging.getLogger("wordprint").warning("Waiting for another program that is using %s.", folder)
            is_told = True
        yield
        time.sleep(_PAUSE_SECONDS)
    raise WordprintError(f"Another program is still using {folder}: try again when it has finished.")
