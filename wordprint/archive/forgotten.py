"""Keeping forgotten people out. The store knows them only by hashes."""

import hashlib
from dataclasses import replace

from wordprint.archive import traces
from wordprint.archive.aliases import Aliases
from wordprint.archive.fingerprints import Speech
from wordprint.archive.store import Store
from wordprint.transcripts import Recording, Turn
from wordprint.transcripts.labels import person_key


def digest_of(name: str) -> str:
    return hashlib.sha256(person_key(name).encode()).hexdigest()


def stand_in(label: str) -> str:
    """The placeholder that is stored for a label which was a forgotten name, on someone else's speech."""
    return f"SPEAKER_{int(digest_of(label)[:6], 16)}"


def is_forgotten(store: Store, name: str) -> bool:
    return bool(store.sql.execute("SELECT 1 FROM forgotten WHERE digest = ?", [digest_of(name)]).fetchone())


def silenced(turn: Turn) -> Turn:
    return replace(turn, speaker=None, text="", role=None)


def without_forgotten(store: Store, recording: Recording, recording_id: str) -> Recording:
    """The recording with their turns emptied, whether they are there by name or under a placeholder."""
    if not store.sql.execute("SELECT 1 FROM forgotten").fetchone():
        return recording
    speech, turns = Speech(recording), set()
    aliases = Aliases.kept_in(store)
    labels = {
        label
        for label, role in {(turn.speaker, turn.role) for turn in recording.turns}
        if label and not aliases.qualified(label, role)
        if is_forgotten(store, label) or (role and is_forgotten(store, f"{label} ({role})"))
    }
    query = (
        "SELECT fingerprint, turn FROM forgotten_speech JOIN recordings ON number = recording WHERE id = ?"
    )
    for fingerprint, turn in store.sql.execute(query, [recording_id]):
        if turn:
            turns.add(speech.turn_holding(fingerprint, turn))
        else:
            labels.update(speech.labels_holding(fingerprint))
    places = traces.found_in(store, speech)
    kept = tuple(
        silenced(turn) if turn.speaker in labels or number in turns or place in places else turn
        for place, (turn, number) in enumerate(zip(recording.turns, speech.turn_numbers, strict=True))
    )
    return replace(recording, turns=kept)
