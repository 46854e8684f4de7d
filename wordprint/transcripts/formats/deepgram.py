"""Deepgram JSON: words under channels, with speakers numbered from 0 within each channel."""

import re
from typing import Any

from wordprint.transcripts.formats.base import Draft, Renamer, turns_from_words
from wordprint.transcripts.formats.documents import document, labels_under, objects_at, turn_from, value_at
from wordprint.transcripts.json_text import Place, edit_json
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import clean_name

SUFFIXES: tuple[str, ...] = (".json",)
_PARAGRAPH_LABEL = re.compile(r"^Speaker (\d{1,4})(?=: )", re.MULTILINE)


def recognises(source: Source) -> bool:
    return value_at(document(source), "results", "channels", 0, "alternatives") is not None


def read(source: Source) -> list[Draft]:
    channels = objects_at(source.json, "results", "channels")
    words = [
        turn_from(
            _label(source.json, number, word.get("speaker")),
            word.get("punctuated_word", word.get("word")),
            word.get("start"),
            word.get("end"),
        )
        for number, channel in enumerate(channels)
        for word in objects_at(channel, "alternatives", 0, "words")
    ]
    if len(channels) > 1:
        words.sort(key=lambda word: word.start or 0)
    return [Draft(turns=turns_from_words(words), words=words)]


def rename(source: Source, renamer: Renamer) -> bytes:
    data = source.json

    def new_name(place: Place, speaker: object) -> str | None:
        channel = place[2] if place[:2] == ("results", "channels") else value_at(data, *place[:3], "channel")
        return renamer(None, _label(data, channel, speaker))

    def with_names(place: Place, paragraphs: str) -> str:
        return _PARAGRAPH_LABEL.sub(lambda label: new_name(place, int(label[1])) or label[0], paragraphs)

    values = {
        place: new for place, label in labels_under(data, {"speaker"}) if (new := new_name(place, label))
    }
    for place, text in labels_under(data, {"transcript"}):
        if place[-2:-1] == ("paragraphs",) and (named := with_names(place, str(text))) != text:
            values[place] = named
    return source.encode(edit_json(source.text, values))


def _label(data: Any, channel: object, speaker: object) -> str | None:
    """Speaker 0 of one channel is not speaker 0 of another, so they become `0-0` and `1-0`."""
    if isinstance(speaker, int) and len(data["results"]["channels"]) > 1:
        return f"{clean_name(channel)}-{speaker}"
    return clean_name(speaker)
