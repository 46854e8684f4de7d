"""Reading back the recordings that an archive learns from, one at a time."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass

import orjson
from xxhash import xxh3_128_hexdigest

from wordprint.archive.directory import Directory
from wordprint.archive.recordings import LEARNED
from wordprint.archive.store import Store
from wordprint.transcripts import Recording, Turn

_Row = tuple[str | None, str | None, str, float | None, float | None, str | None]


@dataclass(frozen=True)
class Entry:
    number: int
    id: str
    show: str | None
    date: datetime.date | None
    directory: Directory

    def read(self, store: Store) -> "Contents":
        query = 'SELECT name, label, text, start, "end", role FROM turns WHERE recording = ? ORDER BY place'
        rows = store.sql.execute(query, [self.number]).fetchall()
        names = sorted({row[0] for row in rows if row[0]})
        return Contents(self, {name: self.directory.resolve(name, self.show) for name in names}, rows)


@dataclass(frozen=True)
class Contents:
    entry: Entry
    people: dict[str, str]
    rows: list[_Row]

    def digest(self) -> str:
        """Changes with every word, and with whom it is credited to."""
        return xxh3_128_hexdigest(orjson.dumps([self.people, self.rows]))

    def recording(self) -> Recording:
        """Each person goes by their one name, and every other label by a placeholder."""
        others = dict.fromkeys(label for name, label, *_ in self.rows if label and not name)
        shown = {label: f"SPEAKER_{place:02d}" for place, label in enumerate(others)}
        turns = tuple(
            Turn(self.people[name] if name else label and shown[label], text, start, end, role)
            for name, label, text, start, end, role in self.rows
        )
        return Recording(self.entry.id, turns, self.entry.show, self.entry.date)


def entries(store: Store) -> list[Entry]:
    """Oldest first: by date, else in the order of indexing."""
    directory = Directory.kept_in(store)
    listed = store.sql.execute(f"SELECT number, id, show, date FROM {LEARNED} ORDER BY date, number")
    return [
        Entry(number, recording_id, show, datetime.date.fromisoformat(date) if date else None, directory)
        for number, recording_id, show, date in listed
    ]


def learned(store: Store) -> Iterator[Recording]:
    return (entry.read(store).recording() for entry in entries(store))
