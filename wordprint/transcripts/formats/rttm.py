"""RTTM: who spoke when, without the words. Rows other than `SPEAKER` are passed over."""

from collections.abc import Sequence

from wordprint.transcripts.formats.base import require_times, timed
from wordprint.transcripts.formats.columns import Layout, as_cell, has_times_at, lasting
from wordprint.transcripts.model import Recording, Turn

SUFFIXES: tuple[str, ...] = (".rttm",)
_OTHER_ROWS = frozenset(
    "SPKR-INFO SEGMENT NOSCORE NO_RT_METADATA LEXEME NON-LEX NON-SPEECH FILLER EDIT IP SU CB A/P".split()  # noqa: SIM905
)


def _fits(cells: list[str]) -> bool:
    if cells[0].upper() == "SPEAKER":
        return 8 <= len(cells) <= 10 and has_times_at(cells, 3)
    return cells[0] in _OTHER_ROWS and len(cells) >= 8


def _turn(cells: list[str]) -> Turn | None:
    return None if cells[0] in _OTHER_ROWS else lasting(cells[7], "", cells[3], cells[4])


_LAYOUT = Layout("SPEAKER recording channel start duration <NA> <NA> label <NA> <NA>", _fits, _turn, 1, 7)
recognises, read, rename = _LAYOUT.recognises, _LAYOUT.read, _LAYOUT.rename


def write(recordings: Sequence[Recording]) -> str:
    require_times(recordings, "RTTM")
    return "".join(
        f"SPEAKER {as_cell(recording.id)} 1 {start:.3f} {end - start:.3f} <NA> <NA> "
        f"{as_cell(turn.speaker)} <NA> <NA>\n"
        for recording in recordings
        for turn, start, end in timed(recording)
        if turn.speaker
    )
