"""Stores, reached behind wordprint's back."""

import sqlite3
from contextlib import closing
from pathlib import Path

MIGRATIONS = Path(__file__).parents[2] / "wordprint/archive/migrations"


def connect(archive):
    return closing(sqlite3.connect(archive / "archive.sqlite", isolation_level=None))


def first_release(archive):
    archive.mkdir()
    with connect(archive) as sql:
        sql.executescript((MIGRATIONS / "001_recordings.sql").read_text(encoding="utf-8"))
        sql.executescript(f"""
            PRAGMA application_id = {int.from_bytes(b"WPRT")};
            PRAGMA user_version = 1;
            INSERT INTO recordings VALUES (1, 'old', NULL, NULL, NULL, NULL, 'digest', 2);
            INSERT INTO turns VALUES (1, 0, 'Ann Lee', 'Good evening.', NULL, NULL, NULL);
            INSERT INTO speakers VALUES (1, 'Ann Lee', 'ann lee');
        """)
    return archive
