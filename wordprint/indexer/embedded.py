"""The engine that needs no server: it searches an index's own arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordprint.indexer.bags import Floats
from wordprint.indexer.catalogue import Catalogue
from wordprint.indexer.engine import AsStored, Hits, Index, Query, Weighting
from wordprint.indexer.postings import Postings
from wordprint.indexer.words import Indices

_SCORES_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class _Weighted:
    holders: Indices
    """The people who have the field."""
    postings: Postings


class EmbeddedEngine:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._weighted: dict[Weighting, _Weighted] = {}

    @property
    def catalogue(self) -> Catalogue:
        return self.index.catalogue

    def search(self, weighting: Weighting, queries: Sequence[Query], depth: int) -> list[Hits]:
        people = self._prepared(weighting).holders
        at_once = 1 + _SCORES_AT_ONCE // max(self.index.fields[weighting.field].shape[0], 1)
        return [
            Hits.best(people, scores, depth)
            for first in range(0, len(queries), at_once)
            for scores in self.scores(weighting, queries[first : first + at_once], people)
        ]

    def scores(self, weighting: Weighting, queries: Sequence[Query], people: Indices) -> Floats:
        products = self._prepared(weighting).postings.products(queries).take(people, axis=1)
        return products + np.array([query.offset for query in queries], products.dtype)[:, None]

    def values(self, field: str, people: Indices, columns: Indices) -> Floats:
        return self._prepared(AsStored(field)).postings.values(people, columns)

    def vectors(self, name: str, people: Indices) -> NDArray[np.int8]:
        return self.index.vectors[name][people]

    def _prepared(self, weighting: Weighting) -> _Weighted:
        if weighting not in self._weighted:
            documents = self.index.fields[weighting.field]
            has_document = np.zeros(documents.shape[0], bool)
            has_document[documents.indices] = True
            postings = Postings(weighting.person_vectors(documents))
            self._weighted[weighting] = _Weighted(np.flatnonzero(has_document), postings)
        return self._weighted[weighting]
