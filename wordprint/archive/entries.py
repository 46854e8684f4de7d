"""Reading back the recordings that an archive learns from, one at a time."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass

import orjson
from xxhash import xxh3_128_hexdigest

from wordprint.archive.people import person_names
from wordprint.archive.store import Store
from wordprint.transcripts import Recording, Turn

LEARNED = "recordings WHERE number IN (SELECT recording FROM speakers)"
"""The others are kept only for the decisions about them."""

_Row = tuple[str | None, str, float | None, float | None, str | None]


@dataclass(frozen=True)
class Entry:
    number: int
    id: str
    show: str | None
    date: datetime.date | None
    names: Mapping[str, str]
    """The one name of each person in the archive."""

    def read(self, store: Store) -> "Contents":
        speakers = store.sql.execute(
            "SELECT label, person, name FROM speakers WHERE recording = ?", [self.number]
        )
        # A decision may have brought someone new since the names were read.
        people = {label: self.names.get(person, name) for label, person, name in speakers}
        query = """
            SELECT coalesce(moved_to, label), text, start, "end", role
            FROM turns WHERE recording = ? ORDER BY place
        """
        return Contents(self, people, store.sql.execute(query, [self.number]).fetchall())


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
        others = dict.fromkeys(
            row[0] for row in self.rows if row[0] is not None and row[0] not in self.people
        )
        shown: dict[str | None, str] = {label: f"SPEAKER_{place:02d}" for place, label in enumerate(others)}
        shown.update(self.people.items())
        turns = tuple(
            Turn(shown.get(label), text, start, end, role) for label, text, start, end, role in self.rows
        )
        return Recording(self.entry.id, turns, self.entry.show, self.entry.date)


def entries(store: Store) -> list[Entry]:
    """Oldest first: by date, else in the order of indexing."""
    names = person_names(store)
    listed = store.sql.execute(f"SELECT number, id, show, date FROM {LEARNED} ORDER BY date, number")
    return [
        Entry(number, recording_id, show, datetime.date.fromisoformat(date) if date else None, names)
        for number, recording_id, show, date in listed
    ]
