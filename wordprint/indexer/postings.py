"""Dot products of a few sparse queries with every document."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array, csr_array

from wordprint.indexer.bags import Floats
from wordprint.indexer.engine import Query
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
