"""Finding one's way in a parsed JSON document whose shape cannot be trusted."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from wordprint.transcripts.formats.base import Renamer
from wordprint.transcripts.json_text import Place, edit_json
from wordprint.transcripts.model import Turn
from wordprint.transcripts.problems import UnreadableError, shown
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import clean_name, clean_text, parse_seconds

_JSON_OPENING = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:\{|\](?!:)))')
_LABEL_DEPTH = 20
"""Twice as deep as any format keeps a label."""


def document(source: Source) -> Any:
    """The file's JSON, or None if it does not open as JSON does. `[SPEAKER_00]:` and `[]:` do not."""
    return source.json if _JSON_OPENING.match(source.head) else None


def value_at(value: Any, *place: str | int) -> Any:
    for step in place:
        if isinstance(step, int):
            value = value[step] if isinstance(value, list) and step < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def objects_at(value: Any, *place: str | int) -> list[dict[str, Any]]:
    """The list of objects at `place`; empty if there is nothing there."""
    found = value_at(value, *place) or []
    if not isinstance(found, list) or not all(isinstance(item, dict) for item in found):
        where = shown(place[-1]) if place else "the file"
        raise UnreadableError(f"{where} is not a list of objects; export the transcript again")
    return found


def turn_from(speaker: object, text: object, start: object, end: object) -> Turn:
    if not isinstance(text, str):
        raise UnreadableError(f"{shown(text)} stands where speech should; export the transcript again")
    return Turn(clean_name(speaker), clean_text(text), parse_seconds(start), parse_seconds(end))


def labels_under(data: Any, keys: Collection[str]) -> Iterator[tuple[Place, str | int]]:
    """Every label held under one of `keys`, with its place."""
    pending: list[tuple[Place, Any]] = [((), data)]
    while pending:
        place, value = pending.pop()
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(item, dict | list) and len(place) < _LABEL_DEPTH:
                pending.append(((*place, step), item))
            elif step in keys and type(item) in (str, int, float):
                yield (*place, step), item


def new_labels(data: Any, keys: Collection[str], renamer: Renamer) -> dict[Place, str]:
    return {
        place: new for place, label in labels_under(data, keys) if (new := renamer(None, clean_name(label)))
    }


def with_new_labels(source: Source, renamer: Renamer, key: str = "speaker") -> bytes:
    """The `rename` of a format that keeps every label under one key."""
    return source.encode(edit_json(source.text, new_labels(source.json, {key}, renamer)))
