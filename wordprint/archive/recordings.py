"""Recordings in the store: adding, removing and reading them back."""

import hashlib
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

import orjson

from wordprint.archive import history, identity, voices
from wordprint.archive.aliases import Aliases
from wordprint.archive.attribution import as_filed, attribute
from wordprint.archive.entries import LEARNED, entries
from wordprint.archive.fingerprints import Speech, packed
from wordprint.archive.forgotten import without_forgotten
from wordprint.archive.store import Store
from wordprint.transcripts import Recording
from wordprint.transcripts.likeness import sketch

Change = Literal["added", "replaced", "unchanged", "superseded"]
OUTDATED = "outdated"
"""The digest of a recording that the store no longer holds as its file has it."""


class _Version(NamedTuple):
    digest: str
    show: str | None
    date: str | None
    changed: str


def put(store: Store, recording: Recording, people: Collection[str]) -> Change:
    """Add or replace a recording, and learn the labels in `people`. Decisions about it stay.

    A show or date that was given earlier is kept if none is given now.
    """
    digest = _digest(recording, people)
    return _put(store, identity.place(store, recording, digest), recording, people, digest)


def hold(store: Store, recording: Recording) -> int:
    """Keep a recording that is to be decided about. Returns its number.

    It does not replace an indexed form that has names which it lacks.
    """
    recording_id = identity.place(store, recording, _digest(recording, ()))
    people = _names(store, recording_id)
    if people <= set(recording.labels):
        _put(store, recording_id, recording, people, _digest(recording, people))
        voices.put(store, recording)
    number = identity.number_of(store, recording_id)
    keep_sketch(store, number, recording, replace=False)
    return number


def put_as_of(store: Store, recording: Recording, people: Collection[str], changed: str) -> Change:
    """Put or hold a recording as it was at some time. A stored version that is as late stays."""
    recording_id = identity.place(store, recording, "")
    before = _version(store, recording_id)
    if before and _prevails(store, recording_id, before, people, changed):
        return _fill_gaps(store, recording_id, before, recording)
    if people:
        put(store, recording, people)
    elif recording.turns or not before:
        hold(store, recording)
    after = _version(store, recording_id)
    query = "UPDATE recordings SET changed = ?1 WHERE id = ?2 AND changed != ?1"
    store.sql.execute(query, [changed, recording_id])
    return "added" if not before else "unchanged" if after == before else "replaced"


def keep_sketch(store: Store, number: int, recording: Recording, *, replace: bool) -> None:
    if (
        replace
        or store.sql.execute(
            "SELECT 1 FROM recordings WHERE number = ? AND sketch IS NULL", [number]
        ).fetchone()
    ):
        store.sql.execute(
            "UPDATE recordings SET sketch = ? WHERE number = ?", [packed(sketch(recording)), number]
        )


def release(store: Store, number: int) -> None:
    """Drop the speech of a recording that was never indexed, once no decision about it is in force."""
    query = """
        SELECT 1 FROM written WHERE recording = ?1
        UNION SELECT 1 FROM decisions WHERE recording = ?1 AND undone IS NULL
    """
    if not store.sql.execute(query, [number]).fetchone():
        store.sql.execute("DELETE FROM turns WHERE recording = ?", [number])
        store.sql.execute("DELETE FROM voices WHERE recording = ?", [number])
        store.sql.execute("UPDATE recordings SET digest = ?, words = 0 WHERE number = ?", [OUTDATED, number])


def remove(store: Store, recording_id: str) -> None:
    store.sql.execute("DELETE FROM recordings WHERE id = ?", [recording_id])


def learned(store: Store) -> Iterator[Recording]:
    """Every recording, oldest first: by date, else in the order of indexing."""
    return (entry.read(store).recording() for entry in entries(store))


def ids(store: Store) -> list[str]:
    return [each for (each,) in store.sql.execute(f"SELECT id FROM {LEARNED} ORDER BY date, number")]


def word_count(recording: Recording) -> int:
    return sum(turn.text.count(" ") + 1 for turn in recording.turns if turn.text)


def _digest(recording: Recording, people: Collection[str]) -> str:
    return hashlib.sha256(orjson.dumps([recording.turns, sorted(people)])).hexdigest()


def _version(store: Store, recording_id: str) -> _Version | None:
    query = "SELECT digest, show, date, changed FROM recordings WHERE id = ?"
    row = store.sql.execute(query, [recording_id]).fetchone()
    return _Version(*row) if row else None


def _overlaid(old: _Version, recording: Recording, digest: str) -> _Version:
    date = recording.date.isoformat() if recording.date else old.date
    return old._replace(digest=digest, show=recording.show or old.show, date=date)


def _names(store: Store, recording_id: str) -> set[str]:
    """The labels that its indexed file gave as names."""
    query = "SELECT label FROM written JOIN recordings ON number = recording WHERE id = ?"
    return {label for (label,) in store.sql.execute(query, [recording_id])}


def _prevails(
    store: Store, recording_id: str, stored: _Version, people: Collection[str], changed: str
) -> bool:
    """Whether a stored recording is as late as another version, and has names and speech if that has."""
    is_whole = stored.digest != OUTDATED
    is_as_late = stored.changed > changed or (stored.changed == changed and is_whole)
    return is_as_late and (bool(_names(store, recording_id)) or (is_whole and not people))


def _fill_gaps(store: Store, recording_id: str, stored: _Version, older: Recording) -> Change:
    """Take from an older version only a show or a date that the stored one lacks."""
    number, offered = identity.number_of(store, recording_id), _overlaid(stored, older, stored.digest)
    kept = stored._replace(show=stored.show or offered.show, date=stored.date or offered.date)
    if kept != stored:
        query = "UPDATE recordings SET (show, date) = (?, ?) WHERE number = ?"
        store.sql.execute(query, [kept.show, kept.date, number])
    # Not by the digest, which is of a file that may have had the speech of someone since forgotten.
    if kept != offered or as_filed(store, number).turns != older.turns:
        return "superseded"
    return "unchanged" if kept == stored else "replaced"


def _put(
    store: Store, recording_id: str, recording: Recording, people: Collection[str], digest: str
) -> Change:
    old = _version(store, recording_id) or _Version(OUTDATED, None, None, "")
    if (new := _overlaid(old, recording, digest)) == old:
        return "unchanged"

    new = new._replace(changed=history.now(store))
    is_new = old.digest == OUTDATED and not _names(store, recording_id)
    kept = without_forgotten(store, recording, recording_id)
    source = str(identity.where(recording.source)) if recording.source else None
    [(number, old_sketch)] = store.sql.execute(
        """
        INSERT INTO recordings (id, stem, source, words, digest, show, date, changed)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
        ON CONFLICT (id) DO UPDATE SET (source, words, digest, show, date, changed) = (?3, ?4, ?5, ?6, ?7, ?8)
        RETURNING number, sketch
        """,
        [recording_id, identity.stem(recording), source, word_count(kept), *new],
    )
    if digest != old.digest:
        if old_sketch or kept != recording:
            keep_sketch(store, number, recording, replace=True)
        _write_turns(store, number, kept, people)
    return "added" if is_new else "replaced"


def _write_turns(store: Store, number: int, recording: Recording, people: Collection[str]) -> None:
    speech = Speech(recording)
    since = _still_written(store, number, speech)
    store.sql.execute("DELETE FROM turns WHERE recording = ?", [number])
    store.sql.executemany(
        "INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, NULL)",
        (
            (number, place, turn.speaker, turn.text, turn.start, turn.end, turn.role)
            for place, turn in enumerate(recording.turns)
        ),
    )
    roles = {turn.speaker: turn.role for turn in recording.turns if turn.speaker in people}
    store.sql.execute("DELETE FROM written WHERE recording = ?", [number])
    now = history.now(store)
    store.sql.executemany(
        "INSERT INTO written VALUES (?, ?, ?, ?)",
        [(number, label, role, since.get(label, now)) for label, role in roles.items() if label],
    )
    attribute(store, number, Aliases.kept_in(store), speech)


def _still_written(store: Store, number: int, speech: Speech) -> dict[str, str]:
    """Since when each name has been in the file. On other speech than before, it counts as newly written."""
    since = dict(store.sql.execute("SELECT label, since FROM written WHERE recording = ?", [number]))
    if not (since and history.exists(store, number)):
        return since
    before = Speech(as_filed(store, number)).labels
    return {
        label: time
        for label, time in since.items()
        if label in before and label in speech.labels
        if speech.labels[label].includes(before[label].fingerprint)
    }
