"""Making a store, and bringing an older one up to date."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from wordprint.archive.connection import Connection, connected, damaged
from wordprint.archive.upgrading import upgrade_store
from wordprint.errors import WordprintError

_APPLICATION_ID = int.from_bytes(b"WPRT")
_MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))


def create(path: Path) -> None:
    """The store appears whole, so an empty file is always a damaged one. The caller is the only writer."""
    draft = path.with_name(f"{path.name}.new")
    draft.unlink(missing_ok=True)
    try:
        with connected(draft) as sql:
            sql.execute("PRAGMA journal_mode = MEMORY")
            with sql.transaction("IMMEDIATE"):
                sql.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                _apply(sql, _MIGRATIONS)
        # SQLite would play the journal of a deleted store back into this one.
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
        draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)


def pending(sql: Connection) -> list[Path]:
    """The migrations that a store lacks. One that is not for this wordprint is refused."""
    [(application,)] = sql.execute("PRAGMA application_id")
    [(version,)] = sql.execute("PRAGMA user_version")
    if application != _APPLICATION_ID:
        raise WordprintError(
            f"{sql.path} is another program's database: choose another folder for the archive."
        )
    if version > len(_MIGRATIONS):
        raise WordprintError(f"{sql.path} was written by a newer wordprint: upgrade wordprint to open it.")
    if version < 1:
        raise damaged(sql.path, "it has no version")
    return _MIGRATIONS[version:]


def migrate(sql: Connection) -> None:
    """The caller holds a transaction, and another program may have done this while it waited for that."""
    _apply(sql, pending(sql))


def _apply(sql: Connection, migrations: list[Path]) -> None:
    for migration in migrations:
        for statement in _statements(migration.read_text(encoding="utf-8")):
            sql.execute(statement)
        if migration.stem == "007_versions":
            upgrade_store(sql)
    sql.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")


def _statements(script: str) -> Iterator[str]:
    """`executescript` would end the transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        if sqlite3.complete_statement(statement := statement + line):
            yield statement
            statement = ""
