"""WhisperX JSON, and Whisper's own: segments, perhaps with words and a voice embedding for each label."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from wordprint.transcripts.formats.base import Draft, Renamer, turns_from_words
from wordprint.transcripts.formats.documents import document, new_labels, objects_at, turn_from, value_at
from wordprint.transcripts.json_text import Place, edit_json
from wordprint.transcripts.model import Turn, voice_model
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import clean_name

SUFFIXES: tuple[str, ...] = (".json",)

_WORDS_IN_A_REAL_CHANGE = 5
"""Fewer words in a row with another label than their segment's are jitter at the diarizer's boundaries."""

_KEYS_OF_NATIVE_TURNS = frozenset({"recording", "session_id", "show", "date", "role"})


def recognises(source: Source) -> bool:
    data = document(source)
    first = value_at(data, 0) if isinstance(data, list) else value_at(data, "segments", 0)
    if not isinstance(first, dict):
        return bool(value_at(data, "segments") == [])
    if isinstance(data, list):  # any other list of turns is read as records
        return (
            "text" in first and isinstance(first.get("words"), list) and not _KEYS_OF_NATIVE_TURNS & {*first}
        )
    return "text" in first


def read(source: Source) -> list[Draft]:
    data, draft = source.json, Draft()
    for segment in objects_at(data) if isinstance(data, list) else objects_at(data, "segments"):
        whole = turn_from(
            segment.get("speaker"), segment.get("text"), segment.get("start"), segment.get("end")
        )
        words = [
            turn_from(
                word.get("speaker"), word.get("word", word.get("text")), word.get("start"), word.get("end")
            )
            for word in objects_at(segment, "words")
        ]
        # After someone corrects a segment's text, its words are stale. They also lose a script's spacing.
        if [word.text for word in words] != whole.text.split():
            words = []
        if whole.text:
            draft.turns += _turns_of(whole, words)
            draft.words += words if any(word.start is not None for word in words) else [whole]
    labels = set(draft.labels)
    model = clean_name(value_at(data, "speaker_embedding_model"))
    for label, vector in _voices(data):
        if label in labels:
            draft.voices.setdefault(voice_model(model, vector), {})[label] = vector
    return [draft]


def rename(source: Source, renamer: Renamer) -> bytes:
    embeddings = _embeddings(source.json)
    keys: dict[Place, str] = {}
    taken = set(embeddings) - {label for label in embeddings if renamer(None, clean_name(label))}
    for label in embeddings:
        # An object cannot hold a key twice: of two voices with one name, the second keeps its label.
        if (new := renamer(None, clean_name(label))) and new not in taken:
            keys["speaker_embeddings", label] = new
            taken.add(new)
    return source.encode(edit_json(source.text, new_labels(source.json, {"speaker"}, renamer), keys))


def _turns_of(segment: Turn, words: list[Turn]) -> list[Turn]:
    """The segment, cut where its words show a real change of speaker."""
    settled: list[Turn] = []
    for speaker, group in groupby(
        _with_gaps_closed(_corrected(words, segment.speaker)), key=lambda word: word.speaker
    ):
        run = list(group)
        stands = speaker and (segment.speaker is None or len(run) >= _WORDS_IN_A_REAL_CHANGE)
        settled += [replace(word, speaker=speaker if stands else segment.speaker) for word in run]
    turns = turns_from_words(settled)
    if len(turns) > 1:
        return turns
    return [replace(segment, speaker=turns[0].speaker) if turns else segment]


def _corrected(words: list[Turn], label: str | None) -> list[Turn]:
    """A segment's label that no word has was typed in place of the one that most of them have."""
    uses = Counter(word.speaker for word in words if word.speaker)
    if not label or not uses or label in uses:
        return words
    [(replaced, _)] = uses.most_common(1)
    return [replace(word, speaker=label) if word.speaker == replaced else word for word in words]


def _with_gaps_closed(words: list[Turn]) -> Iterator[Turn]:
    """Numbers cannot be aligned, so get no time and no label: they go with the word before."""
    speaker = next((word.speaker for word in words if word.start is not None), None)
    for word in words:
        if word.start is not None or word.speaker:
            speaker = word.speaker
        yield word if word.speaker == speaker else replace(word, speaker=speaker)


def _embeddings(data: Any) -> dict[str, Any]:
    embeddings = value_at(data, "speaker_embeddings")
    return embeddings if isinstance(embeddings, dict) else {}


def _voices(data: Any) -> Iterator[tuple[str, tuple[float, ...]]]:
    for key, vector in _embeddings(data).items():
        usable = isinstance(vector, list) and all(type(x) in (int, float) for x in vector)
        if usable and 1e-15 < math.hypot(*vector) < 1e15 and (label := clean_name(key)):
            yield label, tuple(map(float, vector))
