"""Finding terms in a sorted array of them."""

import numpy as np
from numpy.typing import NDArray

from wordprint.indexer.words import Indices, Terms

Located = tuple[Indices, NDArray[np.bool_]]
"""Where each term stands, and whether it is there at all."""

_STEPS_BEFORE_BISECTING = 3


def locate(terms: Terms, among: Terms) -> Located:
    return _checked(np.searchsorted(among, terms), terms, among)


class Lookup:
    """`locate` for a long array, in which bisecting misses the processor's cache at every step.

    Hashes are spread evenly, so their first bits say almost exactly where each one stands.
    """

    def __init__(self, terms: Terms) -> None:
        bits = len(terms).bit_length() or 1
        self._terms, self._shift = terms, np.uint64(64 - bits)
        self._firsts = np.zeros((1 << bits) + 1, np.int32)
        np.cumsum(np.bincount(self._prefixes(terms), minlength=1 << bits), out=self._firsts[1:])

    def __call__(self, terms: Terms) -> Located:
        among = self._terms
        if not len(among):
            return locate(terms, among)
        places = self._firsts.take(self._prefixes(terms)).astype(np.intp)
        behind = np.flatnonzero(among.take(places, mode="clip") < terms)
        for _ in range(_STEPS_BEFORE_BISECTING):
            places[behind] = further = places[behind] + 1
            behind = behind[among.take(further, mode="clip") < terms[behind]]
        places[behind] = np.searchsorted(among, terms[behind])
        return _checked(places, terms, among)

    def _prefixes(self, terms: Terms) -> NDArray[np.int64]:
        return (terms >> self._shift).view(np.int64)


def _checked(places: Indices, terms: Terms, among: Terms) -> Located:
    if not len(among):
        return places, np.zeros(len(terms), bool)
    np.minimum(places, len(among) - 1, out=places)
    return places, among.take(places) == terms
