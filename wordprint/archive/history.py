"""Reading the decisions in the store."""

import datetime
from dataclasses import replace

from wordprint.archive.aliases import Aliases
from wordprint.archive.standing import Record
from wordprint.archive.store import Store

_RECORDS = """
    SELECT label, name, ruled_out, turn, decisions.number, id, fingerprint, made, undone
    FROM decisions JOIN recordings ON recordings.number = recording
    WHERE {} ORDER BY made, decisions.number
"""


def records(store: Store, condition: str = "true", *values: object) -> list[Record]:
    """The decisions that meet an SQL condition, oldest first, with the names as they were typed."""
    rows = store.sql.execute(_RECORDS.format(condition), values)
    return [
        Record(
            label, name, bool(no), turn, number=n, recording=id, fingerprint=mark, made=made, undone=undone
        )
        for label, name, no, turn, n, id, mark, made, undone in rows
    ]


def under_todays_names(store: Store, recording: int, aliases: Aliases) -> list[Record]:
    return [
        replace(record, name=record.name and aliases.resolve(record.name))
        for record in records(store, "recording = ?", recording)
    ]


def exists(store: Store, recording: int) -> bool:
    return bool(store.sql.execute("SELECT 1 FROM decisions WHERE recording = ?", [recording]).fetchone())


def in_force(store: Store, recording: int, aliases: Aliases) -> list[Record]:
    """A recording's decisions that are not undone, with today's names."""
    return [record for record in under_todays_names(store, recording, aliases) if not record.undone]


def now(store: Store) -> str:
    """A time later than every decision's, even if the clock was put back."""
    time = datetime.datetime.now(datetime.UTC)
    [(latest,)] = store.sql.execute("SELECT max(made) FROM decisions")
    if latest:
        time = max(time, datetime.datetime.fromisoformat(latest) + datetime.timedelta(microseconds=1))
    return time.isoformat(timespec="microseconds")
