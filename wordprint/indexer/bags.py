"""Bags of terms: what is left of speech once it is counted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wordprint.indexer.words import Terms, paired

Floats = NDArray[np.floating]


@dataclass(frozen=True, slots=True)
class Bag:
    """Distinct terms in ascending order, and how often each came."""

    terms: Terms
    counts: Floats

    @classmethod
    def of(cls, terms: Terms) -> Self:
        distinct, counts = np.unique(terms, return_counts=True)
        return cls(distinct, counts.astype(np.float32))

    @classmethod
    def merged(cls, bags: Sequence[Self]) -> Self:
        if len(bags) < 2:
            return bags[0] if bags else cls.of(np.empty(0, np.uint64))
        distinct, places = np.unique(np.concatenate([bag.terms for bag in bags]), return_inverse=True)
        counts = np.bincount(places, np.concatenate([bag.counts for bag in bags]), len(distinct))
        return cls(distinct, counts.astype(np.float32))

    def damped(self) -> "Bag":
        """Counts on a log scale: a term that came once tends to come again, so repeats say little."""
        return Bag(self.terms, 1 + np.log(self.counts))


@dataclass(frozen=True, slots=True)
class Speech:
    """All that one label says in one recording. Its phrases are its words and its pairs of words."""

    length: int
    words: Bag
    phrases: Bag

    @classmethod
    def of(cls, words: Terms) -> Self:
        return cls(len(words), Bag.of(words), Bag.of(phrases_of(words)))


def phrases_of(words: Terms) -> Terms:
    """The words in order, then the pairs in order."""
    return np.concatenate([words, paired(words[:-1], words[1:])])
