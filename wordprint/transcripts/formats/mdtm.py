"""MDTM: who spoke when, without the words. It is RTTM's forerunner, which French corpora still use."""

from wordprint.transcripts.formats.columns import Layout, has_times_at, lasting
from wordprint.transcripts.model import Turn

SUFFIXES: tuple[str, ...] = (".mdtm",)


def _fits(cells: list[str]) -> bool:
    return len(cells) == 8 and has_times_at(cells, 2) and cells[4].lower() == "speaker"


def _turn(cells: list[str]) -> Turn:
    return lasting(cells[7], "", cells[2], cells[3])


_LAYOUT = Layout("recording channel start duration speaker NA unknown label", _fits, _turn, 0, 7)
recognises, read, rename = _LAYOUT.recognises, _LAYOUT.read, _LAYOUT.rename
