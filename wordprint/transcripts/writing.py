"""Writing recordings in a format of the user's choice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from wordprint.errors import WordprintError
from wordprint.transcripts.formats import dialogue, jsonl, rttm, seglst, srt, stm, table, vtt
from wordprint.transcripts.formats.base import Draft
from wordprint.transcripts.model import Recording
from wordprint.transcripts.short_labels import kept_apart
from wordprint.transcripts.verification import reads_back

WRITABLE_FORMATS = ("jsonl", "txt", "srt", "vtt", "rttm", "stm", "seglst", "csv")

_WITH_FIELDS = {"jsonl": jsonl.write, "seglst": seglst.write, "csv": table.write}
"""These hold any name and any speech."""

_VERSIONS: dict[str, Callable[[Sequence[Recording]], Iterable[str]]] = {
    "txt": dialogue.versions,
    "srt": srt.versions,
    "vtt": vtt.versions,
    "rttm": lambda recordings: [rttm.write(recordings)],
    "stm": lambda recordings: [stm.write(recordings)],
}
"""The ways to write each of the others, plainest first."""


def write_transcripts(recordings: Iterable[Recording], to: str) -> str:
    """The recordings as the text of one file, in one of the `WRITABLE_FORMATS`, which reads back as them."""
    if to not in WRITABLE_FORMATS:
        raise WordprintError(f"There is no format called {to!r}; choose from {', '.join(WRITABLE_FORMATS)}.")
    recordings = [replace(one, turns=kept_apart(one.turns)) for one in recordings]
    if not recordings:
        return ""
    if to in _WITH_FIELDS:
        return _WITH_FIELDS[to](recordings)
    if to in ("rttm", "stm"):  # a corpus may be too large to read back in one piece
        return "".join(_verified([recording], to) for recording in recordings)
    return _verified(recordings, to)


def _verified(recordings: Sequence[Recording], to: str) -> str:
    meant = [Draft(turns=list(one.turns), may_be_notes=not one.labels) for one in recordings]
    for text in _versions(recordings, to):
        if not text or reads_back(Path(f"copy.{to}"), text.encode(), meant):
            return text
    raise WordprintError(
        f"As {to}, {recordings[0].id!r} would read back with other words or speakers; convert it to jsonl."
    )


def _versions(recordings: Sequence[Recording], to: str) -> Iterator[str]:
    yield from _VERSIONS[to](recordings)
    # One speaker's roles may read as two speakers: `Alex (Host)` and `Alex (Guest)`.
    yield from _VERSIONS[to](
        [
            replace(one, turns=kept_apart([replace(turn, role=None) for turn in one.turns]))
            for one in recordings
        ]
    )
