"""SegLST, the JSON list of segments of CHiME and meeteval, and other lists with native fields."""

from collections.abc import Sequence
from typing import Any

import orjson

from wordprint.transcripts.formats import records
from wordprint.transcripts.formats.base import Draft
from wordprint.transcripts.formats.documents import document
from wordprint.transcripts.formats.objects import value_at
from wordprint.transcripts.json_text import Place, Replacement, edit_json
from wordprint.transcripts.model import Recording, Turn
from wordprint.transcripts.renaming import Renamer
from wordprint.transcripts.source import Source

SUFFIXES: tuple[str, ...] = (".json", ".seglst")


def recognises(source: Source) -> bool:
    return records.is_turn(value_at(document(source), 0))


def read(source: Source) -> list[Draft]:
    return records.collect(enumerate(source.json, 1), "segment")


def rename(source: Source, renamer: Renamer) -> bytes:
    labels: dict[Place, Replacement] = {
        (index, key): new
        for index, segment in enumerate(source.json)
        for key, new in records.new_label(segment, renamer)
    }
    labels |= {(index,): new for index, new in records.moved_records(source.json, renamer).items()}
    return source.encode(edit_json(source.text, labels))


def write(recordings: Sequence[Recording]) -> str:
    segments = [_segment(recording, turn) for recording in recordings for turn in recording.turns]
    return orjson.dumps(segments, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def _segment(recording: Recording, turn: Turn) -> dict[str, Any]:
    renamed = {"recording": "session_id", "text": "words", "start": "start_time", "end": "end_time"}
    return {renamed.get(key, key): value for key, value in records.record_of(recording, turn).items()}
