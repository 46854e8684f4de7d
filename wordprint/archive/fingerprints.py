"""Recognising a label's or a turn's speech in a later form of its file, without keeping the words."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from functools import cached_property
from itertools import groupby

from wordprint.transcripts import Recording, Turn
from wordprint.transcripts.likeness import words_of

_SAMPLE_SIZE = 64
_TOLERANCE = 0.1
"""The share of a label's speech that may come or go before it counts as different speech."""
_LEAST_KEPT = 0.25
"""With every fifth word corrected, about two fifths of the word triples are left."""
_LEAST_KEPT_OF_A_TURN = 0.5
_TELLING_WORDS = 5
"""A turn shorter than this is known only by its place."""


def packed(hashes: Iterable[int]) -> str:
    return "".join(f"{value:08x}" for value in hashes)


def unpacked(text: str) -> list[int]:
    return [int(text[start : start + 8], 16) for start in range(0, len(text), 8)]


def length_of(fingerprint: str) -> int:
    return int(fingerprint[:8], 16)


def are_alike(one: str, other: str) -> bool:
    """Whether two fingerprints are of much the same speech."""
    first, second = set(unpacked(one)[1:]), set(unpacked(other)[1:])
    return len(first & second) >= _LEAST_KEPT * max(len(first), len(second))


class Passage:
    """Some speech, as the hashes of its word triples."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        words = words_of(Recording("", tuple(turns)))
        triples = zip(words, words[1:], words[2:], strict=False) if len(words) > 2 else [words]
        self.length = len(words)
        self.hashes = {zlib.crc32(" ".join(triple).encode()) for triple in triples}

    @property
    def fingerprint(self) -> str:
        """The number of words, then the smallest hashes."""
        return packed([self.length, *sorted(self.hashes)[:_SAMPLE_SIZE]])

    def matches(self, fingerprint: str, least_kept: float, whole: Set[int] = frozenset()) -> bool:
        """A triple that has vanished was corrected. One that is elsewhere in the `whole` changed hands."""
        length = length_of(fingerprint)
        if abs(self.length - length) > _TOLERANCE * length + 1:
            return False
        sample = unpacked(fingerprint)[1:]
        kept = len(self.hashes.intersection(sample))
        moved = sum(value in whole and value not in self.hashes for value in sample)
        return kept >= least_kept * len(sample) and moved <= _TOLERANCE * (kept + moved)

    def includes(self, fingerprint: str, least_kept: float = _LEAST_KEPT) -> bool:
        """Whether a fair part of that speech is here, whatever else is."""
        sample = unpacked(fingerprint)[1:]
        return len(self.hashes.intersection(sample)) >= least_kept * len(sample)


class Speech:
    """A recording's speech, by label and by whole turn. Turns are numbered from 1."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording

    @cached_property
    def labels(self) -> dict[str, Passage]:
        turns = defaultdict(list)
        for turn in self.recording.turns:
            if turn.speaker is not None:
                turns[turn.speaker].append(turn)
        return {label: Passage(own) for label, own in turns.items()}

    @cached_property
    def turns(self) -> dict[int, Turn]:
        return dict(enumerate(self.recording.whole_turns(), 1))

    @cached_property
    def turn_numbers(self) -> list[int]:
        """For each segment, the number of the whole turn that it is part of."""
        runs = groupby(turn.speaker for turn in self.recording.turns)
        return [number for number, (_, run) in enumerate(runs, 1) for _ in run]

    def turn(self, number: int) -> Passage:
        return Passage([self.turns[number]])

    def labels_holding(self, fingerprint: str) -> list[str]:
        return [
            label for label, own in self.labels.items() if own.matches(fingerprint, _LEAST_KEPT, self._whole)
        ]

    def turn_holding(self, fingerprint: str, number: int) -> int | None:
        """The turn that was once at `number`: it is still there, or it is the only one like it."""

        def matches(place: int) -> bool:
            return self.turn(place).matches(fingerprint, _LEAST_KEPT_OF_A_TURN)

        if number in self.turns and matches(number):
            return number
        if length_of(fingerprint) < _TELLING_WORDS:
            return None
        alike = list(filter(matches, self.turns))
        return alike[0] if len(alike) == 1 else None

    @cached_property
    def _whole(self) -> set[int]:
        return set().union(*(own.hashes for own in self.labels.values()))
