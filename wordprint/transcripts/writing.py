"""Writing recordings in a format of the user's choice."""

from collections.abc import Iterable

from wordprint.errors import WordprintError
from wordprint.transcripts.formats import dialogue, jsonl, rttm, seglst, srt, stm, table, vtt
from wordprint.transcripts.model import Recording

_WRITERS = {
    "jsonl": jsonl.write,
    "txt": dialogue.write,
    "srt": srt.write,
    "vtt": vtt.write,
    "rttm": rttm.write,
    "stm": stm.write,
    "seglst": seglst.write,
    "csv": table.write,
}
WRITABLE_FORMATS = tuple(_WRITERS)


def write_transcripts(recordings: Iterable[Recording], to: str) -> str:
    """The recordings as the text of one file, in one of the `WRITABLE_FORMATS`."""
    if to not in _WRITERS:
        raise WordprintError(f"There is no format called {to!r}; choose from {', '.join(WRITABLE_FORMATS)}.")
    recordings = list(recordings)
    return _WRITERS[to](recordings) if recordings else ""
