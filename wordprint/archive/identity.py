"""Which stored recording, if any, a file or an id stands for."""

import difflib
import os
import unicodedata
from pathlib import Path, PurePosixPath

from wordprint.archive.attribution import as_filed
from wordprint.archive.fingerprints import Passage, unpacked
from wordprint.archive.store import Store
from wordprint.errors import WordprintError
from wordprint.transcripts import Recording
from wordprint.transcripts.likeness import likeness, sketch

SAME_SPEECH = 0.5
_LEAST_SHARED = 0.25
"""Of the word triples of the shorter version. With every fifth word corrected, two fifths are left."""


def stem(recording: Recording) -> str | None:
    return recording.id.rpartition("/")[2] if recording.named_after_file else None


def where(file: Path) -> PurePosixPath:
    """A file's whole path as text that can be stored, whatever bytes it is made of."""
    return PurePosixPath(os.fsencode(file.resolve().as_posix()).decode("utf-8", "backslashreplace"))


def place(store: Store, recording: Recording, digest: str) -> str:
    """The id to store a recording under.

    A file's name alone does not make it the stored recording of that name: `2024/ep1.srt` must not replace
    `2023/ep1.srt`. It does if it is the very same file, or if it holds much the same speech.
    """
    if not recording.named_after_file or recording.source is None:
        return recording.id
    path = where(recording.source)
    namesakes = store.sql.execute(
        "SELECT number, id, source, digest, stem FROM recordings WHERE stem = ?1 OR id = ?1 ORDER BY number",
        [stem(recording)],
    ).fetchall()
    for _, stored_id, source, stored_digest, stored_stem in namesakes:
        if stored_digest == digest or (stored_stem and source == str(path)):
            return str(stored_id)
    for number, stored_id, *_ in namesakes:
        [(kept,)] = store.sql.execute("SELECT sketch FROM recordings WHERE number = ?", [number])
        sample = unpacked(kept) if kept else sketch(as_filed(store, number))
        if likeness(sample, sketch(recording)) >= SAME_SPEECH:
            return str(stored_id)
    if not namesakes:
        return recording.id

    for number, stored_id, source, _, stored_stem in namesakes:
        if stored_stem and PurePosixPath(source).parent == path.parent:
            raise WordprintError(
                f"{recording.source} is named like {source}, but holds other speech: "
                f"rename it, or first run `wordprint remove {stored_id}`."
            )
        if stored_id == stored_stem:
            longer_id = _free_id(store, PurePosixPath(source).parent / stored_stem)
            store.sql.execute("UPDATE recordings SET id = ? WHERE number = ?", [longer_id, number])
    return _free_id(store, path.parent / str(stem(recording)))


def number_of(store: Store, recording_id: str) -> int:
    [(number,)] = store.sql.execute("SELECT number FROM recordings WHERE id = ?", [recording_id])
    return int(number)


def refuse_other_speech(store: Store, recording: Recording) -> None:
    """A recogniser may write every job to one file. A decision about the latest must not cost the last."""
    query = """
        SELECT number, id FROM recordings WHERE id = ? AND number IN (
            SELECT recording FROM written UNION SELECT recording FROM decisions WHERE undone IS NULL
        )
    """
    for number, stored_id in store.sql.execute(query, [place(store, recording, "")]).fetchall():
        old, new = Passage(as_filed(store, number).turns), Passage(recording.turns)
        if old.length and len(old.hashes & new.hashes) < _LEAST_SHARED * min(
            len(old.hashes), len(new.hashes)
        ):
            raise WordprintError(
                f"{recording.source or recording.id} holds other speech than the archive's {stored_id}: "
                f"give it another name, or first run `wordprint remove {stored_id}`."
            )


def find(store: Store, wanted: str) -> str:
    """The id of the one stored recording that `wanted` names, with or without its folder."""
    wanted = unicodedata.normalize("NFC", wanted)
    ids: list[str] = [
        stored_id for (stored_id,) in store.sql.execute("SELECT id FROM recordings ORDER BY id")
    ]
    matches = [wanted] if wanted in ids else [each for each in ids if each.endswith(f"/{wanted}")]
    if len(matches) > 1:
        raise WordprintError(f"“{wanted}” could be {' or '.join(matches)}: give the whole id.")
    if not matches:
        close = difflib.get_close_matches(wanted, ids, n=1)
        advice = f"did you mean “{close[0]}”?" if close else "`wordprint status --recordings` lists the ids."
        raise WordprintError(f"The archive has no recording “{wanted}”: {advice}")
    return matches[0]


def _free_id(store: Store, path: PurePosixPath) -> str:
    """The shortest end of a path, with at least one folder, that no recording has as its id."""
    for depth in range(2, len(path.parts)):
        candidate = "/".join(path.parts[-depth:])
        if not store.sql.execute("SELECT 1 FROM recordings WHERE id = ?", [candidate]).fetchone():
            return candidate
    return str(path)
