"""CTM: one timed word a row. It has no labels, save in the long form with eight columns."""

from wordprint.transcripts.formats.columns import NO_VALUE, Layout, has_times_at, lasting
from wordprint.transcripts.model import Turn
from wordprint.transcripts.values import clean_text

SUFFIXES: tuple[str, ...] = (".ctm",)


def _fits(cells: list[str]) -> bool:
    return 5 <= len(cells) <= 8 and (has_times_at(cells, 2) or cells[2:4] == ["*", "*"])


def _turn(cells: list[str]) -> Turn | None:
    if cells[2] == "*":  # marks the bounds of alternatives
        return None
    labelled = len(cells) == 8 and cells[7] not in ("null", "unknown")
    return lasting(cells[7] if labelled else NO_VALUE, clean_text(cells[4]), cells[2], cells[3])


_LAYOUT = Layout("recording channel start duration word", _fits, _turn, 0, 7)
recognises, read, rename = _LAYOUT.recognises, _LAYOUT.read, _LAYOUT.rename
