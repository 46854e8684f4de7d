"""Any tool's JSON: read by its row in `tools.py` or, if it has none, by its plain keys."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from wordprint.transcripts.formats import records
from wordprint.transcripts.formats.base import Draft
from wordprint.transcripts.formats.moved_objects import moved_objects
from wordprint.transcripts.formats.objects import (
    Objects,
    all_objects,
    is_plain,
    items_at,
    outer_lists,
    place_of,
    value_at,
)
from wordprint.transcripts.formats.speech_lists import SpeechList
from wordprint.transcripts.formats.titles import title_in_json
from wordprint.transcripts.formats.tools import TOOLS, Tool
from wordprint.transcripts.json_text import Place, edit_json, parse_json
from wordprint.transcripts.model import voice_model
from wordprint.transcripts.problems import UnreadableError
from wordprint.transcripts.renaming import Renamer
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import clean_name

SUFFIXES: tuple[str, ...] = (".json",)

_JSON_OPENING = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:\{|\](?!:)))')
_PARAGRAPH_LABEL = re.compile(r"^Speaker (\d{1,4})(?=: )", re.MULTILINE)
_PLAIN_TURNS, _PLAIN_WORDS = Tool("plain turns", turns=""), Tool("plain words", words="")
_NEARLY_ALL = 0.8
"""A list with less than this share of the longest one's text holds excerpts."""
_LONGEST_MEAN_WORD = 12


def document(source: Source) -> Any:
    """The file's JSON, or None if it does not open as JSON does. `[SPEAKER_00]:` and `[]:` do not."""
    return source.json if _JSON_OPENING.match(source.head) else None


def recognises(source: Source) -> bool:
    data = document(source)
    if isinstance(data, list) and records.are_native(data):
        return False
    return value_at(data, "segments") == [] or next(_candidates(data), None) is not None


def read(source: Source) -> list[Draft]:
    data = source.json
    speech = _speech(data)
    draft = speech.draft() if speech else Draft()
    draft.title = title_in_json(data)
    if names := {key: name for key, (_, name) in _declared(data).items()}:
        draft.turns = [replace(turn, speaker=names.get(turn.speaker, turn.speaker)) for turn in draft.turns]
    labels = set(draft.labels)
    model = clean_name(value_at(data, "speaker_embedding_model"))
    for label, vector in _voices(data):
        if label in labels:
            draft.voices.setdefault(voice_model(model, vector), {})[label] = vector
    return [draft]


def rename(source: Source, renamer: Renamer) -> bytes:
    data = source.json
    declared = _declared(data)
    values = {place: new for place, name in declared.values() if (new := renamer(None, name))}
    if speech := _speech(data):
        values |= _new_labels(data, speech, renamer.without(declared))
    text = edit_json(source.text, values, _new_voice_keys(data, renamer))
    if renamer.moves and (speech := _speech(data := parse_json(text))):
        text = edit_json(text, moved_objects(data, speech, renamer))
    return source.encode(text)


def _speech(data: Any) -> SpeechList | None:
    first = None
    for candidate in _candidates(data):
        if candidate.has_labels:
            return candidate
        first = first or candidate
    return first


def _candidates(data: Any) -> Iterator[SpeechList]:
    """Each way to find speech in the document, best first."""
    for tool in TOOLS:
        lists = [
            items_at(data, place_of(path))
            for path in (tool.turns, tool.channels or tool.words)
            if path is not None
        ]
        is_marked = tool.sign is None or value_at(data, *place_of(tool.sign)) is not None
        has_objects = any(isinstance(value_at(it, 0), list if tool.word_keys else dict) for it in lists)
        speech = SpeechList(data, tool)
        if is_marked and has_objects and speech.has_speech and (speech.turns.items or _is_spoken(speech)):
            yield speech
    sizes = dict(_plain_lists(data))
    enough = _NEARLY_ALL * max(sizes.values(), default=0)
    yield from sorted((one for one in sizes if sizes[one] >= enough), key=lambda one: not one.turns.items)


def _is_spoken(speech: SpeechList) -> bool:
    """A list of texts with no key for a time or a speaker may be anything."""
    return any(
        it.places(speech.tool.start) or it.places(speech.tool.speaker) for it in (speech.turns, speech.words)
    )


def _plain_lists(data: Any) -> Iterator[tuple[SpeechList, int]]:
    """The lists that have text and a speaker or a time, each with the length of its text."""
    for place in outer_lists(data):
        with suppress(UnreadableError):  # it is a list of something else
            speech = SpeechList(data, _PLAIN_TURNS, place)
            if speech.has_speech and _is_spoken(speech):
                texts = [text.split() for text in speech.texts if isinstance(text, str)]
                size = sum(len(word) for words in texts for word in words)
                phrases = sum(len(words) > 1 for words in texts)
                are_words = 10 * phrases < len(texts) and size < _LONGEST_MEAN_WORD * len(texts)
                yield (
                    SpeechList(data, _PLAIN_WORDS, place) if are_words and not speech.words.items else speech,
                    size,
                )


def _declared(data: Any) -> dict[str | None, tuple[Place, str]]:
    """For each id under `speakers`, the place of its name, and that name."""
    speakers = value_at(data, "speakers")
    entries = speakers.items() if isinstance(speakers, dict) else enumerate(items_at(speakers, ()))
    declared: dict[str | None, tuple[Place, str]] = {}
    for step, entry in entries:
        key = step if isinstance(step, str) else None
        key = next(filter(is_plain, (value_at(entry, it) for it in ("id", "speaker_id", "spkid"))), key)
        for place in ((), ("name",), ("speaker_name",), ("display_name",), ("label",)):
            if (
                key is not None
                and isinstance(name := value_at(entry, *place), str)
                and (name := clean_name(name))
            ):
                declared.setdefault(clean_name(key), (("speakers", step, *place), name))
    return declared


def _new_labels(data: Any, speech: SpeechList, renamer: Renamer) -> dict[Place, str]:
    """Tools repeat a label in words, paragraphs and summaries, so it is renamed wherever it stands."""
    tool, objects = speech.tool, dict(all_objects(data))
    label_places = Objects(list(objects.values())).places(tool.speaker)
    channels, in_text = place_of(tool.channels or ""), place_of(tool.labels_in_text or "")

    def new_name(place: Place, value: object) -> str | None:
        is_within = place[: len(channels)] == channels and len(place) > len(channels)
        channel = (
            place[len(channels)] if is_within else value_at(data, *place[: len(channels) + 1], "channel")
        )
        return renamer(None, speech.label(value, channel))

    def with_names(place: Place, text: str) -> str:
        return _PARAGRAPH_LABEL.sub(lambda label: new_name(place, int(label[1])) or label[0], text)

    values = {}
    for place, item in objects.items():
        own = next((it for it in label_places if it[0] in item and is_plain(value_at(item, *it))), None)
        if own and (new := new_name(place, value_at(item, *own))):
            values[*place, *own] = new
        text = value_at(item, *in_text) if in_text else None
        if isinstance(text, str) and (named := with_names(place, text)) != text:
            values[*place, *in_text] = named
    return values


def _new_voice_keys(data: Any, renamer: Renamer) -> dict[Place, str]:
    embeddings = _embeddings(data)
    keys: dict[Place, str] = {}
    taken = set(embeddings) - {label for label in embeddings if renamer(None, clean_name(label))}
    for label in embeddings:
        # An object cannot hold a key twice: of two voices with one name, the second keeps its label.
        if (new := renamer(None, clean_name(label))) and new not in taken:
            keys["speaker_embeddings", label] = new
            taken.add(new)
    return keys


def _embeddings(data: Any) -> dict[str, Any]:
    embeddings = value_at(data, "speaker_embeddings")
    return embeddings if isinstance(embeddings, dict) else {}


def _voices(data: Any) -> Iterator[tuple[str, tuple[float, ...]]]:
    for key, vector in _embeddings(data).items():
        usable = isinstance(vector, list) and all(type(x) in (int, float) for x in vector)
        if usable and 1e-15 < math.hypot(*vector) < 1e15 and (label := clean_name(key)):
            yield label, tuple(map(float, vector))
