"""Reading the speech in a JSON document from where a row of `tools.py` says it is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from wordprint.transcripts.formats.base import Draft, carried_forward, turns_from_words
from wordprint.transcripts.formats.objects import Objects, items_at, objects_at, place_of
from wordprint.transcripts.formats.segments import turns_of
from wordprint.transcripts.formats.tools import Tool
from wordprint.transcripts.json_text import Place
from wordprint.transcripts.model import Turn
from wordprint.transcripts.problems import UnreadableError, shown
from wordprint.transcripts.times import counts_milliseconds, names_milliseconds, seconds_or_none
from wordprint.transcripts.values import clean_name, clean_text

_PUNCTUATION = ("punctuation", "punct")
_SOUNDS = ("audio_event",)


class SpeechList:
    """The turns or the words of a document, or both. `within` is where the row's paths start."""

    def __init__(self, data: Any, tool: Tool, within: Place = ()) -> None:
        self.tool, self._data, self._within = tool, data, within

    @cached_property
    def turns(self) -> Objects:
        return Objects([] if self.tool.turns is None else self._at(self.tool.turns))

    @cached_property
    def words(self) -> Objects:
        if self._own_words:
            return Objects([word for words in self._own_words for word in words])
        return Objects([word for words in self._words_by_channel for word in words])

    @cached_property
    def texts(self) -> list[Any]:
        """The text of the turns or, if they have none, of the words."""
        return self.turns.column(self.tool.text) if self._turns_have_text else self.word_texts

    @property
    def has_speech(self) -> bool:
        return any(isinstance(text, str) for text in self.texts)

    @property
    def has_labels(self) -> bool:
        return any(self._turn_labels) or any(self._word_labels)

    def label(self, value: object, channel: object = None) -> str | None:
        """Speaker 0 of one channel is not speaker 0 of another, so they become `0-0` and `1-0`."""
        if value is None or value in self.tool.nobody:
            return None
        if isinstance(value, dict) and not all(value.values()):  # an object whose name is empty
            return None
        if isinstance(value, int) and len(self._words_by_channel) > 1:
            return f"{clean_name(channel)}-{value}"
        return clean_name(value)

    def draft(self) -> Draft:
        words = self._timed(self.words, self._word_labels, self.word_texts)
        if not self.turns.items:
            words = self._whole_words(words, range(len(words)))
            if self.tool.repeats_words and self.has_labels:
                words = [word for word in words if word.speaker]
            if len(self._words_by_channel) > 1:
                words.sort(key=lambda word: word.start or 0)
            return Draft(turns=turns_from_words(words), words=words)
        texts = self.texts if self._turns_have_text else [""] * len(self.turns.items)
        turns = self._timed(self.turns, self._turn_labels, texts)
        if self.tool.labels_only_changes:
            return _from_pieces(turns)
        if self._own_words:
            return self._with_own_words(turns, words)
        return Draft(turns=[turn for turn in turns if turn.text], words=words)

    def _with_own_words(self, turns: list[Turn], all_words: list[Turn]) -> Draft:
        draft, first = Draft(), 0
        for turn, own in zip(turns, self._own_words, strict=True):
            stretch = range(first, first := first + len(own))
            words = all_words[stretch.start : stretch.stop]
            if not self._turns_have_text:
                words = self._whole_words(all_words, stretch)
                for whole in turns_from_words(replace(word, speaker=turn.speaker) for word in words):
                    turn = whole if whole.start is not None else replace(turn, text=whole.text)
            # After someone corrects a segment's text, its words are stale. They also lose a script's spacing.
            elif (words := [word for word in words if word.text]) and [
                word.text for word in words
            ] != turn.text.split():
                words = []
            if turn.text:
                draft.turns += turns_of(turn, words)
                draft.words += words if any(word.start is not None for word in words) else [turn]
        return draft

    def _whole_words(self, pieces: list[Turn], stretch: range) -> list[Turn]:
        """The words in a stretch, each with its punctuation, and without spaces and sounds."""
        groups: list[list[Turn]] = []
        is_open = False
        for at in stretch:
            piece, item, written = pieces[at], self.words.items[at], self.word_texts[at] or ""
            if self._has_own_spaces:
                joins = is_open and not written[:1].isspace() and piece.speaker == groups[-1][0].speaker
                is_open = bool(piece.text) and not written[-1].isspace()
            else:
                side = item.get("attaches_to", "previous") if item.get("type") in _PUNCTUATION else None
                joins = bool(groups) and (is_open or side in ("previous", "both"))
                is_open = side in ("next", "both")
            if not piece.text or item.get("type") in _SOUNDS:
                is_open = False
            elif joins:
                groups[-1].append(piece)
            else:
                groups.append([piece])
        return [group[0] if len(group) == 1 else _joined(group) for group in groups]

    @cached_property
    def _has_own_spaces(self) -> bool:
        return self.tool.writes_spaces and any(text and text != text.strip() for text in self.word_texts)

    @cached_property
    def _turns_have_text(self) -> bool:
        return any(isinstance(text, str) for text in self.turns.column(self.tool.text))

    @cached_property
    def _own_words(self) -> list[list[dict[str, Any]]]:
        """The words of each turn, unless no turn has any."""
        lists = [items_at(turn, (self.tool.turn_words,)) for turn in self.turns.items]
        lists = [words if {dict}.issuperset(map(type, words)) else [] for words in lists]
        return lists if any(lists) else []

    @cached_property
    def _words_by_channel(self) -> list[list[dict[str, Any]]]:
        if self.tool.words is None:
            return []
        if keys := self.tool.word_keys:
            rows = items_at(self._data, place_of(self.tool.words))
            return [[dict(zip(keys, row, strict=False)) for row in rows if isinstance(row, list)]]
        if self.tool.channels is None:
            return [self._at(self.tool.words)]
        return [objects_at(channel, place_of(self.tool.words)) for channel in self._at(self.tool.channels)]

    @cached_property
    def word_texts(self) -> list[Any]:
        return self.words.column(f"{self.tool.text} word" if self._turns_have_text else self.tool.text)

    @cached_property
    def _turn_labels(self) -> list[str | None]:
        return [self.label(value) for value in self.turns.column(self.tool.speaker)]

    @cached_property
    def _word_labels(self) -> list[str | None]:
        values = self.words.column(self.tool.speaker)
        # Where turns give a name and words an id, the two cannot be compared.
        keys = [objects.places(self.tool.speaker)[:1] for objects in (self.turns, self.words)]
        if any(self._turn_labels) and keys[0] != keys[1]:
            return [None] * len(values)
        if self.tool.labels_apart:
            apart = dict(self._labels_by_time(self.tool.labels_apart))
            values = [
                value or apart.get(span) for value, span in zip(values, self.spans(self.words), strict=True)
            ]
        if len(self._words_by_channel) < 2:
            return list(map(self.label, values))
        rest = iter(values)
        return [
            self.label(value, channel)
            for channel, words in enumerate(self._words_by_channel)
            for value in islice(rest, len(words))
        ]

    def _labels_by_time(self, path: str) -> Iterator[tuple[tuple[float | None, float | None], Any]]:
        groups = Objects(self._at(path))
        items = [objects_at(group, ("items",)) if "items" in group else [group] for group in groups.items]
        labels = [
            label for label, own in zip(groups.column(self.tool.speaker), items, strict=True) for _ in own
        ]
        return zip(self.spans(Objects([item for own in items for item in own])), labels, strict=True)

    def spans(self, objects: Objects) -> Iterator[tuple[float | None, float | None]]:
        starts, ends = (self._seconds(objects, paths) for paths in (self.tool.start, self.tool.end))
        if objects.places(self.tool.duration):
            ends = [
                round(start + length, 6) if end is None and start is not None and length is not None else end
                for start, end, length in zip(
                    starts, ends, self._seconds(objects, self.tool.duration), strict=True
                )
            ]
        return zip(starts, ends, strict=True)

    def _seconds(self, objects: Objects, paths: str) -> list[float | None]:
        in_milliseconds = any(names_milliseconds(str(place[0])) for place in objects.places(paths)[:1])
        per_second = 1000 if in_milliseconds else self._per_second
        return [seconds_or_none(value, per_second) for value in objects.column(paths)]

    @cached_property
    def _per_second(self) -> float:
        if self.tool.per_second:
            return self.tool.per_second
        objects = self.turns if self._turns_have_text else self.words
        starts, ends = (objects.column(paths) for paths in (self.tool.start, self.tool.end))
        return 1000 if counts_milliseconds(starts, ends, self.texts) else 1

    def _timed(self, objects: Objects, labels: Sequence[str | None], texts: Sequence[Any]) -> list[Turn]:
        for text in texts:
            if isinstance(text, dict | list):
                raise UnreadableError(
                    f"{shown(text)} stands where speech should; export the transcript again"
                )
        return [
            Turn(label, "" if text is None else clean_text(str(text)), start, end)
            for label, text, (start, end) in zip(labels, texts, self.spans(objects), strict=True)
        ]

    def _at(self, path: str) -> list[dict[str, Any]]:
        return objects_at(self._data, (*self._within, *place_of(path)))


def _joined(pieces: list[Turn]) -> Turn:
    end = next((piece.end for piece in reversed(pieces) if piece.end is not None), None)
    return Turn(pieces[0].speaker, "".join(piece.text for piece in pieces), pieces[0].start, end)


def _from_pieces(segments: list[Turn]) -> Draft:
    """Some podcast hosts give every word, space and comma a segment of its own."""
    spoken = [segment for segment in carried_forward(segments) if segment.text]
    in_pieces = len(spoken) < len(segments) and not any(" " in segment.text for segment in spoken)
    return Draft(turns=turns_from_words(spoken) if in_pieces else spoken, words=spoken)
