"""The SQLite file: opening, migrations, transactions and the small things kept beside the recordings."""

import io
import json
import sqlite3
import uuid
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wordprint.archive.settings import Settings
from wordprint.errors import WordprintError

STORE_FILE = "archive.sqlite"
_APPLICATION_ID = int.from_bytes(b"WPRT")
_MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
_BUSY_SECONDS = 60


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.sql = connection

    @staticmethod
    def require(folder: Path) -> None:
        if not (folder / STORE_FILE).is_file():
            raise WordprintError(
                f"There is no archive in {folder}: check the name, or make one with `wordprint index`."
            )

    @classmethod
    @contextmanager
    def open(cls, folder: Path, *, create: bool = False) -> Iterator[Self]:
        """The store in a folder, brought up to date. One that is damaged or too new is refused untouched."""
        path = folder / STORE_FILE
        if not create:
            cls.require(folder)
        try:
            with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)) as connection:
                _migrate(connection, path)
                connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
                yield cls(connection)
        except sqlite3.DatabaseError as error:
            raise WordprintError(f"Cannot use {path} ({error}): {_advice(error)}.") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. Any change gives the store a new revision, which outdates its indexes."""
        with self.sql:
            self.sql.execute("BEGIN IMMEDIATE")
            changes = self.sql.total_changes
            yield
            if self.sql.total_changes != changes:
                self._put("revision", uuid.uuid4().hex)

    @property
    def revision(self) -> str:
        return self._get("revision", "empty")

    @property
    def settings(self) -> Settings:
        return Settings(**json.loads(self._get("settings", "{}")))

    def keep_settings(self, settings: Settings) -> None:
        if settings != self.settings:
            self._put("settings", json.dumps(asdict(settings)))

    def fitted(self, name: str) -> dict[str, NDArray[Any]]:
        row = self.sql.execute("SELECT arrays FROM fitted WHERE name = ?", [name]).fetchone()
        return dict(np.load(io.BytesIO(row[0]))) if row else {}

    def keep_fitted(self, name: str, arrays: Mapping[str, NDArray[Any]]) -> None:
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, **arrays)
        self.sql.execute("REPLACE INTO fitted VALUES (?, ?)", [name, file.getvalue()])

    def _get(self, name: str, default: str) -> str:
        row = self.sql.execute("SELECT value FROM properties WHERE name = ?", [name]).fetchone()
        return str(row[0]) if row else default

    def _put(self, name: str, value: str) -> None:
        self.sql.execute("REPLACE INTO properties VALUES (?, ?)", [name, value])


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != _APPLICATION_ID:
        raise WordprintError(f"{path} is another program's database: choose another folder for the archive.")
    if version > len(_MIGRATIONS):
        raise WordprintError(f"{path} was written by a newer wordprint: upgrade wordprint to open it.")
    if steps := [migration.read_text(encoding="utf-8") for migration in _MIGRATIONS[version:]]:
        stamp = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {len(_MIGRATIONS)};"
        connection.executescript("\n".join(["BEGIN IMMEDIATE;", *steps, stamp, "COMMIT;"]))


def _advice(error: sqlite3.DatabaseError) -> str:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return "restore it from a backup, or index the transcripts into a new folder"
        case sqlite3.SQLITE_BUSY:
            return "another program is writing to it, so try again when that has finished"
        case _:
            return "check that the folder can be written to and that the disk has room"
