"""Dot products of a few sparse queries with every document."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from wordprint.indexer.bags import Floats
from wordprint.indexer.words import Indices

_COMMON_SHARE = 1 / 6
_QUERIES_FOR_BLAS = 64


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
        self.width, self.dtype = vectors.shape[1], vectors.dtype

    def products(self, queries: csr_array) -> Floats:
        """A row for each query, and a column for each document."""
        slots = self._slots.take(queries.indices)
        is_common = slots >= 0
        common_bounds = np.append(0, np.cumsum(is_common))[queries.indptr].astype(np.int32)
        common = csr_array(
            (queries.data[is_common], slots[is_common], common_bounds), (queries.shape[0], len(self._block))
        )
        products = (common.toarray() if queries.shape[0] >= _QUERIES_FOR_BLAS else common) @ self._block

        rare = self._by_term[queries.indices[~is_common]]
        rare.data *= np.repeat(queries.data[~is_common], np.diff(rare.indptr))
        # A query's postings, end to end, make one row, whose repeated cells add up.
        bounds = rare.indptr[queries.indptr - common_bounds]
        products += csr_array((rare.data, rare.indices, bounds), products.shape).toarray()
        return products

    def values(self, documents: Indices, columns: Indices) -> NDArray[np.floating]:
        slots = self._slots.take(columns)
        is_common = slots >= 0
        values = np.empty((len(documents), len(columns)), self.dtype)
        values[:, is_common] = self._block[slots[is_common], documents[:, None]]
        values[:, ~is_common] = self._by_term[columns[~is_common]][:, documents].toarray().T
        return values
