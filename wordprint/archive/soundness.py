"""Finding damage in a store, without reading all of it for every question.

A note beside the store has the size and modification time at which it was last known to be sound. Each
transaction renews the note, so the store is examined only when something else has changed it.
"""

import sqlite3
from contextlib import suppress
from pathlib import Path

from wordprint.archive.connection import Connection, damaged

_NOTE_FILE = "archive.checked"
_ROWS_AT_ONCE = 200
_ALL_FINDINGS = 10**9
_FALSE_ALARM = "NULL value in forgotten_runs."
"""SQLite 3.40 says so of every row, because the key's columns are not the table's first."""
_sound_at: dict[Path, str] = {}
"""This program's own notes, which also serve where the folder is read-only."""


def check(sql: Connection, *, writing: bool = False) -> None:
    """Refuse a damaged store. The caller holds a transaction, so that nobody changes it meanwhile.

    A failing disk leaves the modification time alone, so no program writes on the strength of a note alone.
    """
    path, state = sql.path.absolute(), _state(sql.path)
    if state != _sound_at.get(path) and state != _noted(path):
        _check_pages(sql, "integrity_check")
        _check_text(sql)
        vouch(path)
    elif writing and path not in _sound_at:
        _check_pages(sql, "quick_check")


def vouch(path: Path) -> None:
    """Note that a store is sound as it is now."""
    state = _sound_at[path.absolute()] = _state(path)
    if state != _noted(path):
        with suppress(OSError):
            path.with_name(_NOTE_FILE).write_bytes(state.encode())


def _state(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}\n"


def _noted(path: Path) -> str | None:
    try:
        return path.with_name(_NOTE_FILE).read_bytes().decode(errors="replace")
    except OSError:
        return None


def _check_pages(sql: Connection, pragma: str) -> None:
    try:
        [(size,)] = sql.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        findings = sql.execute(f"PRAGMA {pragma}({_ALL_FINDINGS})")
        is_sound = all(each == "ok" or each.startswith(_FALSE_ALARM) for (each,) in findings)
    except (sqlite3.OperationalError, UnicodeDecodeError) as error:
        raise damaged(sql.path, "its list of tables cannot be read") from error
    if sql.path.stat().st_size < size:
        raise damaged(sql.path, "it is cut short")
    if not is_sound:
        raise damaged(sql.path, "its pages do not fit together")


def _check_text(sql: Connection) -> None:
    """SQLite never looks inside text, but Python fails to read what is not UTF-8. Joined, it reads faster."""
    tables = "SELECT name, sql LIKE '%WITHOUT ROWID' FROM sqlite_master WHERE type = 'table'"
    for table, has_no_rowid in sql.execute(tables).fetchall():
        columns = sql.execute("SELECT name FROM pragma_table_info(?) WHERE type = 'TEXT'", [table])
        joined = ", ".join(f'group_concat("{column}")' for (column,) in columns)
        if has_no_rowid or not joined:
            for _ in sql.execute(f'SELECT * FROM "{table}"'):
                pass
            continue
        rows = f'SELECT rowid AS row, * FROM "{table}" WHERE rowid > ? ORDER BY rowid LIMIT {_ROWS_AT_ONCE}'
        last = 0
        while last is not None:
            [(last, *_)] = sql.execute(f"SELECT max(row), {joined} FROM ({rows})", [last])
