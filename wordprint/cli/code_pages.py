"""Saying which code page was taken for the files that are not Unicode."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from wordprint.cli.terminal import some_of, tell
from wordprint.transcripts.source import CODE_PAGE_LOG

_FILES_SHOWN = 3


class _Summary(logging.Handler):
    """A line for each code page. A file is listed once, however often it is read."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: set[tuple[object, str]] = set()
        self._untold: dict[str, list[str]] = defaultdict(list)

    def emit(self, record: logging.LogRecord) -> None:
        path, encoding = reading = cast(tuple[object, str], record.args)
        if reading not in self._seen:
            self._seen.add(reading)
            self._untold[encoding].append(str(path))

    def flush(self) -> None:
        for encoding, paths in self._untold.items():
            tell(f"Read as {encoding}: {some_of(paths, _FILES_SHOWN)}.")
        if self._untold:
            tell("If that is wrong, name the encoding with --encoding, or save the files as UTF-8.")
        self._untold.clear()


@contextmanager
def telling_code_pages() -> Iterator[None]:
    """The summary comes even after an error, which a wrong code page may explain."""
    CODE_PAGE_LOG.setLevel(logging.INFO)
    CODE_PAGE_LOG.addHandler(summary := _Summary())
    try:
        yield
    finally:
        CODE_PAGE_LOG.removeHandler(summary)
        summary.flush()


def tell_code_pages() -> None:
    """Give the summary so far, ahead of work that takes long."""
    for handler in CODE_PAGE_LOG.handlers:
        handler.flush()
