"""AssemblyAI JSON: words, and utterances if it was diarized, timed in milliseconds."""

from typing import Any

from wordprint.transcripts.formats.base import Draft, Renamer, from_milliseconds, turns_from_words
from wordprint.transcripts.formats.documents import document, objects_at, turn_from, value_at, with_new_labels
from wordprint.transcripts.model import Turn
from wordprint.transcripts.source import Source

SUFFIXES: tuple[str, ...] = (".json",)


def recognises(source: Source) -> bool:
    data = document(source)
    return any(value_at(data, key, 0, "text") is not None for key in ("utterances", "words"))


def read(source: Source) -> list[Draft]:
    utterances, words = (_turns(source.json, key) for key in ("utterances", "words"))
    return [Draft(turns=utterances or turns_from_words(words), words=words)]


def rename(source: Source, renamer: Renamer) -> bytes:
    return with_new_labels(source, renamer)


def _turns(data: dict[str, Any], key: str) -> list[Turn]:
    items = objects_at(data, key)
    turns = [
        turn_from(item.get("speaker"), item.get("text"), item.get("start"), item.get("end")) for item in items
    ]
    if any(isinstance(item.get("end"), float) for item in items):  # other tools use this shape with seconds
        return turns
    return from_milliseconds(turns)
