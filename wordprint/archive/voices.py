"""Voices in the store: embeddings and cepstra, by recording and label. The audio itself is not kept."""

import hashlib
import io
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import orjson
from numpy.typing import ArrayLike, NDArray

from wordprint.archive import identity
from wordprint.archive.attribution import as_filed
from wordprint.archive.connection import damaged
from wordprint.archive.forgotten import without_forgotten
from wordprint.archive.people import person_names
from wordprint.archive.store import Store
from wordprint.transcripts import Recording
from wordprint.transcripts.measures import speaking_times

CEPSTRA = "cepstra"


@dataclass(frozen=True, eq=False)
class Sample:
    """One person's voice in one recording."""

    person: str
    recording: str
    model: str
    seconds: float
    array: NDArray[np.floating]


def put(store: Store, recording: Recording) -> bool:
    """Keep the voices of a stored recording, and say whether that changed anything.

    A voice that was given earlier stays for as long as its label speaks at the same times.
    """
    given = {**recording.voices, CEPSTRA: recording.cepstra}
    if not any(given.values()) and not store.sql.execute("SELECT 1 FROM voices").fetchone():
        return False
    recording_id = identity.place(store, recording, "")
    number = identity.number_of(store, recording_id)
    # A label that holds any speech of a forgotten person has no voice.
    kept_turns = without_forgotten(store, recording, recording_id).turns
    muted = {turn.speaker for turn, kept in zip(recording.turns, kept_turns, strict=True) if turn != kept}
    timings = {label: timing for label, timing in _timings(recording).items() if label not in muted}
    seconds = speaking_times(recording)
    old = set(
        store.sql.execute(
            "SELECT label, model, timing, seconds, array FROM voices WHERE recording = ?", [number]
        )
    )
    kept = {
        (label, model): (timing, *rest) for label, model, timing, *rest in old if timings.get(label) == timing
    }
    kept |= {
        (label, model): (timings[label], seconds[label], _packed(array, model))
        for model, arrays in given.items()
        for label, array in arrays.items()
        if label in timings
    }
    new = {(*key, *value) for key, value in kept.items()}
    if new != old:
        store.sql.execute("DELETE FROM voices WHERE recording = ?", [number])
        store.sql.executemany(
            "INSERT INTO voices VALUES (?, ?, ?, ?, ?, ?)", [(number, *row) for row in sorted(new)]
        )
    return new != old


def restore(
    store: Store, number: int, label: str, model: str, timing: str, seconds: float, array: ArrayLike
) -> None:
    """Give an exported voice to the stored label that speaks at its times, which may have been renamed."""
    owners = [each for each, own in _timings(as_filed(store, number)).items() if own == timing]
    if label in owners or len(owners) == 1:
        row = number, label if label in owners else owners[0], model, timing, seconds, _packed(array, model)
        store.sql.execute("INSERT OR IGNORE INTO voices VALUES (?, ?, ?, ?, ?, ?)", row)


def samples(store: Store, *, cepstra: bool = False) -> Iterator[Sample]:
    """The embeddings of known people, or else their cepstra, oldest first."""
    names = person_names(store)
    rows = store.sql.execute(
        """
        SELECT person, name, id, model, seconds, array FROM voices
        JOIN speakers USING (recording, label) JOIN recordings ON number = recording
        WHERE (model = ?) = ? ORDER BY date, number, label, model
        """,
        [CEPSTRA, cepstra],
    )
    for person, name, recording, model, seconds, array in rows:
        yield Sample(names.get(person, name), recording, model, seconds, _unpacked(array, store))


def _timings(recording: Recording) -> dict[str, str]:
    spans: dict[str, list[tuple[float | None, float | None]]] = {label: [] for label in recording.labels}
    for turn in recording.whole_turns():
        if turn.speaker is not None:
            spans[turn.speaker].append((turn.start, turn.end))
    return {label: hashlib.sha256(orjson.dumps(own)).hexdigest()[:16] for label, own in spans.items()}


def _packed(array: ArrayLike, model: str) -> bytes:
    file = io.BytesIO()
    np.save(file, np.asarray(array, np.float16 if model == CEPSTRA else np.float32), allow_pickle=False)
    return file.getvalue()


def _unpacked(content: bytes, store: Store) -> NDArray[np.floating]:
    try:
        return np.load(io.BytesIO(content))
    except Exception as error:  # NumPy's header is parsed as Python, which can fail in many ways
        raise damaged(store.sql.path, "a voice cannot be read") from error
