"""The engine that needs no server: it searches an index's own arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from wordprint.indexer.bags import Floats
from wordprint.indexer.engines.protocol import AsStored, Hits, Index, Query, Weighting
from wordprint.indexer.metadata import IndexMetadata
from wordprint.indexer.words import Indices

_COMMON_SHARE = 1 / 6
_QUERIES_FOR_BLAS = 64
_FILL_FOR_BLAS = 0.1
_QUERIES_IN_CACHE = 16


class Postings:
    """The documents' vectors, term by term.

    The few terms that many documents share hold most of the work, so they are copied into a dense block,
    which is multiplied several times as fast. Only the rest are walked one posting at a time.
    """

    def __init__(self, vectors: csc_array) -> None:
        self._by_term: csr_array = vectors.T
        common = np.flatnonzero(np.diff(vectors.indptr) >= _COMMON_SHARE * vectors.shape[0])
        self._block: Floats = self._by_term[common].toarray()
        self._slots = np.full(vectors.shape[1], -1, np.int32)
        self._slots[common] = np.arange(len(common))

    def products(self, queries: Sequence[Query]) -> Floats:
        """A row for each query, and a column for each document."""
        columns = np.concatenate([np.empty(0, np.intp), *(query.columns for query in queries)])
        weights = np.concatenate(
            [np.empty(0), *(query.weights for query in queries)], dtype=self._block.dtype
        )
        bounds = np.cumsum([0, *(len(query.columns) for query in queries)])
        slots = self._slots.take(columns)
        common, rare = np.flatnonzero(slots >= 0), np.flatnonzero(slots < 0)

        common_bounds = np.searchsorted(common, bounds).astype(np.int32)
        by_slot = csr_array((weights[common], slots[common], common_bounds), (len(queries), len(self._block)))
        is_full = by_slot.nnz > _FILL_FOR_BLAS * len(queries) * len(self._block)
        products = (
            by_slot.toarray() if is_full and len(queries) >= _QUERIES_FOR_BLAS else by_slot
        ) @ self._block

        rare_bounds = bounds - common_bounds
        for first in range(0, len(queries), _QUERIES_IN_CACHE):
            edges = rare_bounds[first : first + _QUERIES_IN_CACHE + 1]
            some = rare[edges[0] : edges[-1]]
            products[first : first + _QUERIES_IN_CACHE] += self._walked(
                columns[some], weights[some], edges - edges[0]
            )
        return products

    def values(self, documents: Indices, columns: Indices) -> Floats:
        slots = self._slots.take(columns)
        is_common = slots >= 0
        values = np.empty((len(documents), len(columns)), self._block.dtype)
        values[:, is_common] = self._block[slots[is_common], documents[:, None]]
        if len(rare := columns[~is_common]) and len(documents):
            found = self._by_term[np.tile(rare, len(documents)), np.repeat(documents, len(rare))]
            values[:, ~is_common] = found.reshape(len(documents), len(rare))
        return values

    def _walked(self, columns: Indices, weights: Floats, bounds: Indices) -> Floats:
        postings = self._by_term[columns]
        postings.data *= np.repeat(weights, np.diff(postings.indptr))
        # A query's postings, end to end, make one row, whose repeated cells add up.
        shape = len(bounds) - 1, postings.shape[1]
        return csr_array((postings.data, postings.indices, postings.indptr[bounds]), shape).toarray()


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
    def metadata(self) -> IndexMetadata:
        return self.index.metadata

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
