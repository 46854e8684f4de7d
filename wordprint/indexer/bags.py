"""Bags of terms: what is left of speech once it is counted."""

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
        ordered = np.sort(terms)
        bounds = np.flatnonzero(run_edges(ordered))
        return cls(ordered[bounds[:-1]], (bounds[1:] - bounds[:-1]).astype(np.float32))

    def damped(self) -> "Bag":
        """Counts on a log scale: a term that came once tends to come again, so repeats say little."""
        return Bag(self.terms, 1 + np.log(self.counts))


@dataclass(frozen=True, slots=True)
class SpeechCounts:
    """All that one label says in one recording. Its phrases are its words and its pairs of words."""

    length: int
    words: Bag
    phrases: Bag

    @classmethod
    def of(cls, words: Terms) -> Self:
        return cls(len(words), Bag.of(words), Bag.of(phrases_of(words)))


def run_edges(ordered: Terms) -> NDArray[np.bool_]:
    """Where each run of equal terms begins, and where the last one ends."""
    edges = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=edges[1:-1])
    return edges


def phrases_of(words: Terms) -> Terms:
    """The words in order, then the pairs in order."""
    return np.concatenate([words, paired(words[:-1], words[1:])])
