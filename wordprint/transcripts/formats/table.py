"""Turns as CSV or TSV, with the native format's fields as columns."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import islice

from wordprint.languages import headings
from wordprint.transcripts.folders import suffix_of
from wordprint.transcripts.formats import records
from wordprint.transcripts.formats.base import Draft, Edit, Renamer, edited, from_milliseconds
from wordprint.transcripts.formats.prefixes import prefix_of
from wordprint.transcripts.labels import letters_of
from wordprint.transcripts.model import Recording
from wordprint.transcripts.source import Source
from wordprint.transcripts.tables import Header, Row, find_header, is_unquoted, rows_under, safe_cell

SUFFIXES: tuple[str, ...] = (".csv", ".tsv")


def _time_headings(names: Sequence[str]) -> list[str]:
    units = ("", "s", "sec", "seconds", "ms")
    return [f"{name} {time} {unit}" for name in names for time in ("", "time") for unit in units]


_HEADINGS = headings("turns")
_COLUMNS = _HEADINGS | {field: _time_headings(_HEADINGS[field]) for field in ("start", "end")}
_SLOWEST_SECONDS_A_WORD = 30
"""Whisper's TSV counts milliseconds without saying so: as seconds, a word would take minutes."""
_ROWS_TO_JUDGE_BY = 5


def recognises(source: Source) -> bool:
    return _header(source) is not None


def read(source: Source) -> list[Draft]:
    header, rows = _rows(source)
    drafts = records.collect(((row.line, row.cells) for row in rows), "line")
    if _counts_milliseconds(header, drafts):
        for draft in drafts:
            draft.turns = from_milliseconds(draft.turns)
    return drafts


def rename(source: Source, renamer: Renamer) -> bytes:
    header, rows = _rows(source)
    separator = re.escape(header.separator)
    cell = rf"[^{separator}\r\n]*+"
    may_quote = not is_unquoted(header, source.text)
    if may_quote:
        cell = rf'(?:"(?:[^"]|"")*+"|{cell})'
    speaker_cell = re.compile(rf"(?: *+{cell}{separator}){{{header.positions.get('speaker', 0)}}} *+({cell})")
    edits: list[Edit] = []
    for row in rows:
        for _, name in records.new_label(row.cells, renamer):
            if old := speaker_cell.match(source.text, *row.span):
                new = safe_cell(name)
                if may_quote and (old[1].startswith('"') or header.separator in new or '"' in new):
                    new = '"' + new.replace('"', '""') + '"'
                edits.append((*old.span(1), new))
    return source.encode(edited(source.text, edits))


def write(recordings: Sequence[Recording]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records.FIELDS), lineterminator="\n")
    writer.writeheader()
    writer.writerows(
        {
            key: safe_cell(value).replace("\r", " ") if isinstance(value, str) else value
            for key, value in records.record_of(recording, turn).items()
        }
        for recording in recordings
        for turn in recording.turns
    )
    return text.getvalue()


def _header(source: Source) -> Header | None:
    for other in ("speaker", "start", "recording"):
        header = find_header(source.head, _COLUMNS, ("text", other))
        if header and (suffix_of(source.path) in SUFFIXES or not _is_speech(header, source.head)):
            return header
    return None


def _is_speech(header: Header, text: str) -> bool:
    """A sentence may list what could be headings, `Bob: The date, name, transcript.`, but no rows follow."""
    line = header.separator.join(header.headings)
    if header.separator == "\t" or not (line.rstrip().endswith((".", "?", "!")) or prefix_of(line)):
        return False
    below = list(islice(filter(str.strip, text.splitlines()[header.line :]), _ROWS_TO_JUDGE_BY))
    return 2 * sum(row.count(header.separator) >= len(header.headings) - 1 for row in below) <= len(below)


def _rows(source: Source) -> tuple[Header, list[Row]]:
    header = _header(source)
    assert header is not None
    rows = rows_under(header, source.text)
    return header, [row for row in rows if row.cells["text"] or row.cells.get("speaker")]


def _counts_milliseconds(header: Header, drafts: list[Draft]) -> bool:
    if "start" in header.positions and letters_of(header.headings[header.positions["start"]]).endswith("ms"):
        return True
    spans = [
        (turn.end - turn.start, len(turn.text))
        for draft in drafts
        for turn in draft.turns
        if turn.start is not None and turn.end is not None
    ]
    words = sum(characters for _, characters in spans) / 6
    whole_numbers = all(length.is_integer() for length, _ in spans)
    is_whisper = header.separator == "\t" and header.positions.get("start") == 0 and whole_numbers
    return is_whisper and sum(length for length, _ in spans) > _SLOWEST_SECONDS_A_WORD * words
