"""UEM: the stretches of each recording that count when scoring."""

from wordprint.transcripts.formats.columns import Layout, has_times_at
from wordprint.transcripts.model import Turn
from wordprint.transcripts.values import parse_seconds


def _fits(cells: list[str]) -> bool:
    return len(cells) == 4 and has_times_at(cells, 2)


def _turn(cells: list[str]) -> Turn:
    return Turn(None, "", parse_seconds(cells[2]), parse_seconds(cells[3]))


read = Layout("recording channel start end", _fits, _turn, 0, 0).read
