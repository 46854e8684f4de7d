"""CTM: one timed word a row. Any label is in the eighth column or, from NeMo, in place of the channel."""

import re
from dataclasses import replace

from wordprint.transcripts.formats.base import Draft
from wordprint.transcripts.formats.columns import NO_VALUE, Layout, has_times_at, lasting
from wordprint.transcripts.model import Turn
from wordprint.transcripts.renaming import Renamer
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import clean_text

SUFFIXES: tuple[str, ...] = (".ctm",)
_SECOND_CELL = re.compile(r"^[ \t]*+[^\s;#]\S*+[ \t]++(\S++)", re.MULTILINE)
_EIGHTH_CELL = re.compile(r"^[ \t]*+(?![;#])(?:\S++[ \t]++){7}\S", re.MULTILINE)
_CHANNEL = re.compile(r"[\d_-]*[a-z]?|[ab]\d+|<?na>?|(?:ch|chan|channel)[_-]?\w|left|right", re.IGNORECASE)


def _fits(cells: list[str]) -> bool:
    return 5 <= len(cells) <= 8 and (has_times_at(cells, 2) or cells[2:4] == ["*", "*"])


def _turn(cells: list[str]) -> Turn | None:
    if cells[2] == "*":  # marks the bounds of alternatives
        return None
    labelled = len(cells) == 8 and cells[7] not in ("null", "unknown")
    return lasting(cells[7] if labelled else NO_VALUE, clean_text(cells[4]), cells[2], cells[3])


def _turn_by_channel(cells: list[str]) -> Turn | None:
    label = NO_VALUE if cells[1] == "unknown" else cells[1]
    return None if cells[2] == "*" else lasting(label, clean_text(cells[4]), cells[2], cells[3])


_LAYOUT = Layout("recording channel start duration word", _fits, _turn, 0, 7)
_BY_CHANNEL = replace(_LAYOUT, turn=_turn_by_channel, label_column=1)
recognises = _LAYOUT.recognises


def read(source: Source) -> list[Draft]:
    return _layout(source.text).read(source)


def rename(source: Source, renamer: Renamer) -> bytes:
    return _layout(source.text).rename(source, renamer)


def _layout(text: str) -> Layout:
    """One word for the whole file, such as `mono`, is a channel too, unlike `speaker_0` or `Ann_Lee`."""
    values = set(_SECOND_CELL.findall(text))
    are_labels = any(not _CHANNEL.fullmatch(it) and (len(values) > 1 or "_" in it) for it in values)
    return _BY_CHANNEL if are_labels and not _EIGHTH_CELL.search(text) else _LAYOUT
