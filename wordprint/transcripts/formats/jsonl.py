"""Turns as JSON Lines, the native format: one object a line, and any number of recordings a file."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import orjson

from wordprint.transcripts.folders import suffix_of
from wordprint.transcripts.formats import records
from wordprint.transcripts.formats.base import Draft
from wordprint.transcripts.json_text import Place, edit_json, like_object, parse_json
from wordprint.transcripts.model import Recording
from wordprint.transcripts.problems import UnreadableError
from wordprint.transcripts.renaming import Renamer
from wordprint.transcripts.source import Source

SUFFIXES: tuple[str, ...] = (".jsonl", ".ndjson")
_NOT_DATA = ("//", "#", "```")
_WHOLE_DOCUMENT_KEYS = frozenset({"segments", "results", "utterances", "audio_url"})


def recognises(source: Source) -> bool:
    lines = opening(source)
    if len(lines) == 1 and suffix_of(source.path) not in SUFFIXES and _may_hold_turns(lines[0]):
        return False
    return any(records.is_turn(line) and not _WHOLE_DOCUMENT_KEYS & line.keys() for line in lines)


def _may_hold_turns(line: dict[str, Any]) -> bool:
    """A tool's whole document may be on one line, with all its `text` beside the turns."""
    has_parts = any(isinstance(value, list | dict) for value in line.values())
    return has_parts and "speaker" not in records.keys_of_fields(tuple(line))


def opening(source: Source) -> list[dict[str, Any]]:
    """The objects on the first few lines, as far as each line holds one."""
    objects = []
    if source.head.lstrip().startswith(("{", *_NOT_DATA)):
        with suppress(UnreadableError):
            for _, value in islice(_objects(source), 3):
                objects.append(value)
    return [value for value in objects if isinstance(value, dict)]


def read(source: Source) -> list[Draft]:
    return records.collect(_objects(source), "line")


def rename(source: Source, renamer: Renamer) -> bytes:
    objects = dict(_objects(source)) if renamer.moves else {}
    numbers = list(objects)
    moved = {numbers[at]: new for at, new in records.moved_records([*objects.values()], renamer).items()}
    lines = (
        new
        for number, line in enumerate(source.lines(), 1)
        for new in [_in_place_of(line, each) for each in moved.get(number, ())] or [_renamed(line, renamer)]
    )
    return source.encode(source.line_end.join(lines))


def write(recordings: Sequence[Recording]) -> str:
    return "".join(
        orjson.dumps(records.record_of(recording, turn), option=orjson.OPT_APPEND_NEWLINE).decode()
        for recording in recordings
        for turn in recording.turns
    )


def _objects(source: Source) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(source.lines(), 1):
        if content := _content(line):
            yield number, parse_json(content, number)


def _content(line: str) -> str:
    content = line.strip("\ufeff \t\r")  # files joined with `cat` keep a byte-order mark each
    return "" if content[:1] != "{" and content.startswith(_NOT_DATA) else content


def _in_place_of(line: str, record: Mapping[str, Any]) -> str:
    return line.replace(_content(line), like_object(record, _content(line)))


def _renamed(line: str, renamer: Renamer) -> str:
    if not (content := _content(line)):
        return line
    labels: dict[Place, str] = {(key,): new for key, new in records.new_label(parse_json(content), renamer)}
    return line.replace(content, edit_json(content, labels)) if labels else line
