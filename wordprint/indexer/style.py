"""A person's style: how much more or less than others they use the commonest phrases.

The same person sounds different from one recording to the next, mostly because the topic changes. The
directions in which people differ from themselves are damped, which leaves what is their own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wordprint.indexer.bags import Floats, Speech
from wordprint.indexer.vocabulary import Vocabulary, locate
from wordprint.indexer.words import Terms

DIMENSIONS = 16_000
_DAMPED_DIRECTIONS = 128
_SAMPLED_APPEARANCES = 3000
_SAMPLED_PER_PERSON = 60
_HALF_WEIGHT_WORDS = 1000
_APPEARANCES_AT_ONCE = 8
_PROFILES_AT_ONCE = 256


@dataclass(frozen=True)
class ProfileLengths:
    """The length of each person's profile, before and after damping, so that a cosine is one dot product."""

    plain: Floats
    damped: Floats


@dataclass(frozen=True)
class StyleSpace:
    terms: Terms
    rates: Floats
    """How often each term comes, for each word spoken."""
    directions: Floats
    damping: Floats

    @classmethod
    def fit(cls, phrases: Vocabulary, people: Sequence[Sequence[Speech]]) -> Self:
        """Find the commonest phrases and the directions to damp, from each person's appearances."""
        terms = phrases.terms[np.sort(np.argsort(-phrases.counts, kind="stable")[:DIMENSIONS])]
        counts, length = np.zeros(len(terms), np.float32), 0
        for speech in (speech for own in people for speech in own):
            places, found = locate(speech.phrases.terms, terms)
            counts[places[found]] += speech.phrases.counts[found]
            length += speech.length
        nothing = np.zeros((0, len(terms)), np.float32)
        plain = cls(terms, counts / max(length, 1), nothing, np.zeros(0, np.float32))

        deviations = np.concatenate([nothing, *map(plain._deviations, _sample(people))])
        wanted = min(_DAMPED_DIRECTIONS, min(deviations.shape) // 4)
        if not wanted:
            return plain
        from sklearn.utils.extmath import randomized_svd

        _, spreads, directions = randomized_svd(deviations, wanted + 1, n_iter=2, random_state=0)
        return cls(terms, plain.rates, directions[:-1], 1 - spreads[-1] / np.maximum(spreads[:-1], 1e-6))

    def residuals(self, speeches: Sequence[Speech]) -> Floats:
        """Pearson residuals of each speech's counts, with the large ones tamed, at unit length."""
        expected = np.array([speech.length for speech in speeches], np.float32)[:, None] * self.rates
        excess = -expected
        for row, speech in zip(excess, speeches, strict=True):
            places, found = locate(speech.phrases.terms, self.terms)
            row[places[found]] += speech.phrases.counts[found]
        excess /= np.sqrt(expected + 0.1)
        return unit(excess / np.sqrt(1 + np.abs(excess) / 2))

    def damped(self, vectors: Floats) -> Floats:
        return vectors - (vectors @ self.directions.T * self.damping) @ self.directions

    def lengths(self, profiles: NDArray[np.int8]) -> "ProfileLengths":
        plain, damped = np.zeros((2, len(profiles)), np.float32)
        for first in range(0, len(profiles), _PROFILES_AT_ONCE):
            some = slice(first, first + _PROFILES_AT_ONCE)
            vectors = profiles[some].astype(np.float32)
            plain[some], damped[some] = _lengths(vectors), _lengths(self.damped(vectors))
        return ProfileLengths(plain, damped)

    def profile(self, appearances: Sequence[Speech]) -> NDArray[np.int8]:
        """A person's undamped direction, in one byte for each term."""
        total = np.zeros(len(self.terms), np.float32)
        for first in range(0, len(appearances), _APPEARANCES_AT_ONCE):
            some = appearances[first : first + _APPEARANCES_AT_ONCE]
            total += _reliability(some) @ self.residuals(some)
        return np.round(total * (127 / np.abs(total).max(initial=1e-9))).astype(np.int8)

    def _deviations(self, appearances: Sequence[Speech]) -> Floats:
        vectors, weights = self.residuals(appearances), _reliability(appearances)
        return (vectors - weights @ vectors / weights.sum()) * weights[:, None]


def unit(vectors: Floats) -> Floats:
    return vectors / _lengths(vectors)[:, None]


def _lengths(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-12)


def _reliability(speeches: Sequence[Speech]) -> Floats:
    lengths = np.array([speech.length for speech in speeches], np.float32)
    return np.sqrt(lengths / (lengths + _HALF_WEIGHT_WORDS))


def _sample(people: Sequence[Sequence[Speech]]) -> list[list[Speech]]:
    """The longest appearances of people heard more than once, thinned so that the cost is bounded."""
    recurring = [
        sorted(own, key=lambda speech: -speech.length)[:_SAMPLED_PER_PERSON] for own in people if len(own) > 1
    ]
    return recurring[:: 1 + sum(map(len, recurring)) // _SAMPLED_APPEARANCES]
