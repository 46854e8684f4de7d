"""Amazon Transcribe JSON: a list of words and punctuation marks, with labels on them or beside them."""

from dataclasses import replace
from typing import Any

from wordprint.transcripts.formats.base import Draft, Renamer, turns_from_words
from wordprint.transcripts.formats.documents import document, objects_at, turn_from, value_at, with_new_labels
from wordprint.transcripts.model import Turn
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import parse_seconds

SUFFIXES: tuple[str, ...] = (".json",)


def recognises(source: Source) -> bool:
    return isinstance(value_at(document(source), "results", "items"), list)


def read(source: Source) -> list[Draft]:
    results = source.json["results"]
    key = _label_key(results)
    groups = objects_at(results, "speaker_labels", "segments") or objects_at(
        results, "channel_labels", "channels"
    )
    # Older jobs list who spoke apart from the words, to be joined by time.
    label_at = {_times(item): group.get(key) for group in groups for item in objects_at(group, "items")}
    written: list[list[Turn]] = []  # each word, and the marks after it
    for item in objects_at(results, "items"):
        times = _times(item)
        word = turn_from(
            item.get(key) or label_at.get(times), value_at(item, "alternatives", 0, "content"), *times
        )
        if item.get("type") == "punctuation" and written:
            written[-1].append(word)
        else:
            written.append([word])
    words = [replace(parts[0], text="".join(part.text for part in parts)) for parts in written]
    return [Draft(turns=turns_from_words(words), words=words)]


def rename(source: Source, renamer: Renamer) -> bytes:
    return with_new_labels(source, renamer, _label_key(source.json["results"]))


def _label_key(results: dict[str, Any]) -> str:
    by_channel = results.get("channel_labels") and not results.get("speaker_labels")
    return "channel_label" if by_channel else "speaker_label"


def _times(item: dict[str, Any]) -> tuple[float | None, float | None]:
    return parse_seconds(item.get("start_time")), parse_seconds(item.get("end_time"))
