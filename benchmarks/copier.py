"""Making a large archive out of a real one."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from wordprint import Recording, Turn
from wordprint.transcripts.labels import is_placeholder

DIGITS_AS_LETTERS = str.maketrans("0123456789", "aeiouybcdf")
WORD = re.compile(r"([^\W\d_]+)")
SWAPPED_SHARE = 0.2
"""Of a copy's words, those that are swapped for others, so that there are new pairs of words too."""


class Copier:
    """Makes copies of an archive with people of their own, and as many new words as Heaps' law expects."""

    def __init__(self, recordings: Sequence[Recording], times: int, swapped: float = SWAPPED_SHARE) -> None:
        numbers: dict[str, int] = {}
        self._recordings, self._swapped = recordings, swapped
        # The odd pieces are words, and the even ones are what lies between them.
        self._pieces = [
            [
                np.array([numbers.setdefault(piece, len(numbers)) for piece in WORD.split(turn.text)])
                for turn in each.turns
            ]
            for each in recordings
        ]
        self._spellings = np.array(list(numbers), object)
        self._words = np.concatenate([turn[1::2] for turns in self._pieces for turn in turns])

        counts = np.bincount(self._words, minlength=len(numbers))
        size = np.count_nonzero(counts)
        growth = np.log2(size / len(np.unique(self._words[: len(self._words) // 2])))
        new_in_each = int(size * (times**growth - 1) / (times - 1))
        names = {word for each in recordings for label in each.labels for word in WORD.findall(label)}
        rarest = np.argsort(counts, kind="stable")[-size:][:new_in_each]
        self._respelt = np.union1d(rarest, [numbers[word] for word in names & numbers.keys()]).astype(int)

    def copy(self, number: int) -> Iterator[Recording]:
        rng = np.random.default_rng(number)
        ending = "x" + str(number).translate(DIGITS_AS_LETTERS)
        spellings = self._spellings.copy()
        spellings[self._respelt] += ending

        def copied(turn: Turn, pieces: np.ndarray) -> Turn:
            pieces = pieces.copy()
            words = pieces[1::2]
            swapped = rng.random(len(words)) < self._swapped
            words[swapped] = self._words[rng.integers(len(self._words), size=swapped.sum())]
            is_person = turn.speaker and not is_placeholder(turn.speaker)
            speaker = WORD.sub(rf"\1{ending}", turn.speaker) if is_person else turn.speaker
            return Turn(speaker, "".join(spellings[pieces]), turn.start, turn.end)

        for each, pieces in zip(self._recordings, self._pieces, strict=True):
            turns = tuple(map(copied, each.turns, pieces))
            yield Recording(f"{each.id}-{number}", turns, f"{each.show} {number}", each.date)
