"""STM: one timed, labelled segment a row, perhaps with conditions such as `<O,F0>` before its words."""

import re
from collections.abc import Sequence

from wordprint.transcripts.formats.base import require_times, timed
from wordprint.transcripts.formats.columns import Layout, as_cell, has_times_at, label_in
from wordprint.transcripts.model import Recording, Turn
from wordprint.transcripts.values import clean_text, parse_seconds

SUFFIXES: tuple[str, ...] = (".stm",)
_CONDITIONS = re.compile(r"<[^<>\s]*>(?: |$)")
_NOT_SPEAKERS = frozenset({"inter_segment_gap", "excluded_region"})


def _fits(cells: list[str]) -> bool:
    return has_times_at(cells, 3) and not cells[2].endswith(":")


def _turn(cells: list[str]) -> Turn | None:
    text = clean_text(" ".join(cells[5:]))
    if conditions := _CONDITIONS.match(text):
        text = text[conditions.end() :]
    speaker = None if cells[2].lower() in _NOT_SPEAKERS else label_in(cells[2])
    if text.lower() == "ignore_time_segment_in_scoring" or not (speaker or text):
        return None
    return Turn(speaker, text, parse_seconds(cells[3]), parse_seconds(cells[4]))


_LAYOUT = Layout("recording channel label start end words", _fits, _turn, 0, 2)
recognises, read, rename = _LAYOUT.recognises, _LAYOUT.read, _LAYOUT.rename


def write(recordings: Sequence[Recording]) -> str:
    require_times(recordings, "STM")
    return "".join(
        f"{as_cell(recording.id)} 1 {as_cell(turn.speaker)} {start:.3f} {end:.3f} {_words(turn)}\n"
        for recording in recordings
        for turn, start, end in timed(recording)
    )


def _words(turn: Turn) -> str:
    """Speech that opens with `<unk>` gets conditions before it, so as not to be taken for them."""
    text = clean_text(turn.text)
    return f"<O> {text}" if _CONDITIONS.match(text) else text
