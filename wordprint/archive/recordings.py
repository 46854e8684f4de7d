"""Recordings in the store: adding, removing and reading them back."""

import datetime
import hashlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import orjson

from wordprint.archive import identity
from wordprint.archive.people import person_names
from wordprint.archive.store import Store
from wordprint.transcripts import Recording, Turn
from wordprint.transcripts.labels import person_key

Change = Literal["added", "replaced", "unchanged"]


@dataclass(frozen=True)
class Show:
    name: str | None
    recordings: int
    words: int
    first_date: str | None
    last_date: str | None


def put(store: Store, recording: Recording, people: Collection[str]) -> Change:
    """Add or replace a recording, and learn the labels in `people`.

    A show or date that was given earlier is kept if none is given now.
    """
    rows = [(turn.speaker, turn.text, turn.start, turn.end, turn.role) for turn in recording.turns]
    digest = hashlib.sha256(orjson.dumps([rows, sorted(people)])).hexdigest()
    recording_id = identity.place(store, recording, digest)
    stored = store.sql.execute(
        "SELECT digest, show, date FROM recordings WHERE id = ?", [recording_id]
    ).fetchone()
    old_digest, old_show, old_date = stored or (None, None, None)
    show, date = recording.show or old_show, recording.date.isoformat() if recording.date else old_date
    if stored == (digest, show, date):
        return "unchanged"

    source = recording.source.resolve().as_posix() if recording.source else None
    words = sum(turn.text.count(" ") + 1 for turn in recording.turns if turn.text)
    [(number,)] = store.sql.execute(
        """
        INSERT INTO recordings (id, show, date, source, stem, digest, words) VALUES (?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (id) DO UPDATE SET (show, date, source, digest, words)
            = (excluded.show, excluded.date, excluded.source, excluded.digest, excluded.words)
        RETURNING number
        """,
        [recording_id, show, date, source, identity.stem(recording), digest, words],
    )
    if digest != old_digest:
        store.sql.execute("DELETE FROM turns WHERE recording = ?", [number])
        store.sql.execute("DELETE FROM speakers WHERE recording = ?", [number])
        store.sql.executemany(
            "INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?)",
            ((number, place, *row) for place, row in enumerate(rows)),
        )
        store.sql.executemany(
            "INSERT INTO speakers VALUES (?, ?, ?)", [(number, label, person_key(label)) for label in people]
        )
    return "replaced" if stored else "added"


def remove(store: Store, recording_id: str) -> None:
    store.sql.execute("DELETE FROM recordings WHERE id = ?", [recording_id])


def learned(store: Store) -> Iterator[Recording]:
    """Every recording, oldest first: by date, else in the order of indexing.

    Each person goes by their one name, and every other label by a placeholder.
    """
    names = person_names(store)
    listed = store.sql.execute(
        "SELECT number, id, show, date FROM recordings ORDER BY date, number"
    ).fetchall()
    for number, recording_id, show, date in listed:
        speakers = store.sql.execute("SELECT label, person FROM speakers WHERE recording = ?", [number])
        turns = _turns(store, number, {label: names[person] for label, person in speakers})
        yield Recording(recording_id, turns, show, datetime.date.fromisoformat(date) if date else None)


def ids(store: Store) -> list[str]:
    return [each for (each,) in store.sql.execute("SELECT id FROM recordings ORDER BY date, number")]


def shows(store: Store) -> list[Show]:
    query = (
        "SELECT show, count(*), sum(words), min(date), max(date) FROM recordings GROUP BY show ORDER BY show"
    )
    return [Show(*row) for row in store.sql.execute(query)]


def _turns(store: Store, number: int, people: Mapping[str, str]) -> tuple[Turn, ...]:
    query = 'SELECT label, text, start, "end", role FROM turns WHERE recording = ? ORDER BY place'
    rows = store.sql.execute(query, [number]).fetchall()
    others = dict.fromkeys(label for label, *_ in rows if label is not None and label not in people)
    shown = {label: f"SPEAKER_{place:02d}" for place, label in enumerate(others)} | dict(people)
    return tuple(Turn(shown.get(label), text, start, end, role) for label, text, start, end, role in rows)
