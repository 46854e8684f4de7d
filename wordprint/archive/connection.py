"""A connection to SQLite that waits its turn, and whose failures say what to do."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from wordprint.archive.waiting import ATTEMPT_SECONDS, attempts
from wordprint.errors import WordprintError, cannot_write

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_IOERR_READ", "SQLITE_IOERR_CORRUPTFS")
_NO_WRITING = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")


class Connection(sqlite3.Connection):
    """Only `execute` waits, so transactions are begun and committed through it."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, timeout=ATTEMPT_SECONDS, isolation_level=None)
        self.path, self.folder = path, path.parent

    def execute(self, statement: str, values: Any = (), /) -> sqlite3.Cursor:
        tries = attempts(self.folder)
        while True:
            try:
                return super().execute(statement, values)
            except sqlite3.OperationalError as error:
                if not _kind(error).startswith("SQLITE_BUSY"):
                    raise
            next(tries)

    @contextmanager
    def transaction(self, kind: str) -> Iterator[None]:
        self.execute(f"BEGIN {kind}")
        try:
            yield
            self.execute("COMMIT")
        finally:
            self.rollback()


@contextmanager
def connected(path: Path) -> Iterator[Connection]:
    with explaining(path), closing(Connection(path)) as connection:
        yield connection


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise _explained(error, path) from error


def damaged(path: Path, sign: str) -> WordprintError:
    return WordprintError(
        f"{path} is damaged ({sign}): restore it from a backup, or index the transcripts into a new folder."
    )


def _explained(error: sqlite3.DatabaseError, path: Path) -> WordprintError:
    kind = _kind(error)
    if kind.startswith(_DAMAGE):
        return damaged(path, str(error))
    if str(error).startswith("Could not decode"):  # Python's own error, which quotes the text at length
        return damaged(path, "some of its text is garbled")
    if kind.startswith(_NO_WRITING):
        return cannot_write(path.parent, error)
    return WordprintError(f"Cannot use {path} ({error}).")


def _kind(error: sqlite3.Error) -> str:
    return getattr(error, "sqlite_errorname", "")
