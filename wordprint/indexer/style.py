"""A person's style: how much more or less than others they use the commonest phrases.

The same person sounds different from one recording to the next, mostly because the topic changes. The
directions in which people differ from themselves are damped, which leaves what is their own.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from wordprint.indexer.arrays import highest, lengths_of
from wordprint.indexer.bags import Floats, SpeechCounts
from wordprint.indexer.lookup import Lookup
from wordprint.indexer.vocabulary import Vocabulary
from wordprint.indexer.words import Terms

DIMENSIONS = 16_000
_DAMPED_DIRECTIONS = 128
_SPARE_DIRECTIONS = 10
_SAMPLED_APPEARANCES = 3000
_SAMPLED_PER_PERSON = 60
_HALF_WEIGHT_WORDS = 1000
_APPEARANCES_AT_ONCE = 8
_PROFILES_AT_ONCE = 256

Profiles = NDArray[np.int8]
"""Each person's undamped direction, in one byte for each term."""


@dataclass(frozen=True)
class ProfileLengths:
    """The length of each person's profile, before and after damping, so that a cosine is one dot product."""

    plain: Floats
    damped: Floats


class _Usage(NamedTuple):
    """How often a speech has each of the commonest phrases."""

    length: int
    places: NDArray[np.int16]
    counts: Floats

    @classmethod
    def of(cls, speech: SpeechCounts, lookup: Lookup) -> Self:
        places, found = lookup(speech.phrases.terms)
        return cls(speech.length, places[found].astype(np.int16), speech.phrases.counts[found])


@dataclass(frozen=True)
class StyleSpace:
    terms: Terms
    rates: Floats
    """How often each term comes, for each word spoken."""
    directions: Floats
    damping: Floats

    def residuals(self, speeches: Sequence[SpeechCounts]) -> Floats:
        """Pearson residuals of each speech's counts, with the large ones shrunk, at unit length."""
        return _residuals([_Usage.of(speech, self._lookup) for speech in speeches], self.rates)

    def damped(self, vectors: Floats, times: int = 1) -> Floats:
        # For a few vectors, one product each is faster than one for all.
        along = (vectors[:, None] @ self.directions.T) * (1 - (1 - self.damping) ** times)
        return vectors - (along @ self.directions)[:, 0]

    def profiles(self, people: Sequence[Sequence[SpeechCounts]]) -> Profiles:
        usages = ([_Usage.of(speech, self._lookup) for speech in own] for own in people)
        return _profiles(usages, len(people), self.rates)

    def lengths(self, profiles: Profiles) -> ProfileLengths:
        plain, damped = np.zeros((2, len(profiles)), np.float32)
        for first in range(0, len(profiles), _PROFILES_AT_ONCE):
            some = slice(first, first + _PROFILES_AT_ONCE)
            vectors = profiles[some].astype(np.float32)
            lost = (vectors @ self.directions.T) ** 2 @ (1 - (1 - self.damping) ** 2)
            plain[some] = lengths_of(vectors)
            damped[some] = np.sqrt(np.maximum(plain[some] ** 2 - lost, 1e-12))
        return ProfileLengths(plain, damped)

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.terms)


def fit_style(people: Sequence[Sequence[SpeechCounts]], phrases: Vocabulary) -> tuple[StyleSpace, Profiles]:
    """The space that suits some people's appearances, and their profiles in it."""
    terms = phrases.terms[highest(phrases.counts, DIMENSIONS)]
    lookup = Lookup(terms)
    usages = [[_Usage.of(speech, lookup) for speech in own] for own in people]
    space = _fitted(terms, usages)
    return space, _profiles(usages, len(people), space.rates)


def _profiles(people: Iterable[Sequence[_Usage]], count: int, rates: Floats) -> Profiles:
    profiles = np.zeros((count, len(rates)), np.int8)
    for profile, own in zip(profiles, people, strict=True):
        total = np.zeros(len(rates), np.float32)
        for first in range(0, len(own), _APPEARANCES_AT_ONCE):
            some = own[first : first + _APPEARANCES_AT_ONCE]
            total += _reliability(some) @ _residuals(some, rates)
        profile[:] = np.round(total * (127 / np.abs(total).max(initial=1e-9)))
    return profiles


def _residuals(usages: Sequence[_Usage], rates: Floats) -> Floats:
    residuals = np.empty((len(usages), len(rates)), np.float32)
    for row, usage in zip(residuals, usages, strict=True):
        excess = rates * -usage.length
        spread = np.sqrt(0.1 - excess)
        np.add.at(excess, usage.places, usage.counts)
        excess /= spread
        excess /= np.sqrt(1 + np.abs(excess) * 0.5)
        np.multiply(excess, 1 / lengths_of(excess), out=row)
    return residuals


def _reliability(usages: Sequence[_Usage]) -> Floats:
    lengths = np.array([usage.length for usage in usages], np.float32)
    return np.sqrt(lengths / (lengths + _HALF_WEIGHT_WORDS))


def _fitted(terms: Terms, people: Sequence[Sequence[_Usage]]) -> StyleSpace:
    counts, length = np.zeros(len(terms), np.float32), 0
    for usage in (usage for own in people for usage in own):
        np.add.at(counts, usage.places, usage.counts)
        length += usage.length
    rates = counts / max(length, 1)

    deviations = _deviations(_sample(people), rates)
    if not (wanted := min(_DAMPED_DIRECTIONS, min(deviations.shape) // 4)):
        return StyleSpace(terms, rates, deviations[:0].copy(), np.zeros(0, np.float32))
    spreads, directions = _principal_directions(deviations, wanted + 1)
    return StyleSpace(terms, rates, directions[:-1], 1 - spreads[-1] / np.maximum(spreads[:-1], 1e-6))


def _sample(people: Sequence[Sequence[_Usage]]) -> list[list[_Usage]]:
    """The longest appearances of people heard more than once, thinned so that the cost is bounded."""
    recurring = [
        sorted(own, key=lambda usage: -usage.length)[:_SAMPLED_PER_PERSON] for own in people if len(own) > 1
    ]
    return recurring[:: 1 + sum(map(len, recurring)) // _SAMPLED_APPEARANCES]


def _deviations(people: Sequence[Sequence[_Usage]], rates: Floats) -> Floats:
    """How each appearance differs from its person's mean."""
    bounds = np.cumsum([0, *map(len, people)])
    deviations = np.empty((bounds[-1], len(rates)), np.float32)
    for own, (first, stop) in zip(people, pairwise(bounds), strict=True):
        vectors, weights = _residuals(own, rates), _reliability(own)
        vectors -= weights @ vectors / weights.sum()
        np.multiply(vectors, weights[:, None], out=deviations[first:stop])
    return deviations


def _principal_directions(rows: Floats, count: int) -> tuple[Floats, Floats]:
    """The first singular values and directions, by random projection (Halko et al., 2011).

    Importing scikit-learn for this would take longer than doing it.
    """
    shape = len(rows), count + _SPARE_DIRECTIONS
    sketch: Floats = np.random.RandomState(0).normal(size=shape).astype(np.float32)
    for _ in range(2):
        sketch = rows @ (rows.T @ sketch)
    basis = np.linalg.qr(rows.T @ sketch).Q
    _, spreads, turns = np.linalg.svd(rows @ basis, full_matrices=False)
    return spreads[:count], turns[:count] @ basis.T
