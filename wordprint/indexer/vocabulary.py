"""The terms of a field, and its documents as a matrix over them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from wordprint.indexer.bags import Bag, Floats
from wordprint.indexer.words import Indices, Terms


@dataclass(frozen=True)
class Vocabulary:
    """A field's terms in ascending order. A term's place among them is its column."""

    terms: Terms
    counts: Floats
    document_counts: NDArray[np.int32]
    documents: int
    total: float

    @property
    def mean_length(self) -> float:
        return self.total / max(self.documents, 1)

    def rates(self, columns: Indices) -> Floats:
        """Each term's share of everything said."""
        return self.counts[columns].astype(np.float64) / self.total

    def known(self, bag: Bag) -> tuple[Indices, Floats]:
        """The columns and counts of those terms of `bag` that the field has."""
        columns, found = locate(bag.terms, self.terms)
        return columns[found], bag.counts[found]


def locate(terms: Terms, among: Terms) -> tuple[Indices, NDArray[np.bool_]]:
    """Where each term stands in a sorted array, and whether it is there at all."""
    if not len(among):
        return np.zeros(len(terms), np.intp), np.zeros(len(terms), bool)
    places = np.minimum(np.searchsorted(among, terms), len(among) - 1)
    return places, among[places] == terms


def tabulate(documents: Sequence[Bag]) -> tuple[Vocabulary, csc_array]:
    """The vocabulary of some documents, and their counts with one row for each document."""
    listed = np.concatenate([np.empty(0, np.uint64), *(bag.terms for bag in documents)])
    counts = np.concatenate([np.empty(0, np.float32), *(bag.counts for bag in documents)])
    sizes = [len(bag.terms) for bag in documents]
    rows = np.repeat(np.arange(len(documents), dtype=np.int32), sizes)

    order = np.argsort(listed)
    listed, counts, rows = listed[order], counts[order], rows[order]
    firsts = np.flatnonzero(np.concatenate([np.ones(min(1, len(listed)), bool), listed[1:] != listed[:-1]]))
    bounds = np.append(firsts, len(listed)).astype(np.int32)
    matrix = csc_array((counts, rows, bounds), shape=(len(documents), len(firsts)))
    matrix.sort_indices()
    totals = np.add.reduceat(matrix.data, firsts, dtype=np.float64)
    vocabulary = Vocabulary(
        terms=listed[firsts],
        counts=totals.astype(np.float32),
        document_counts=np.diff(bounds),
        documents=int(np.count_nonzero(sizes)),
        total=float(totals.sum()),
    )
    return vocabulary, matrix


def stack(rows: Sequence[tuple[Indices, Floats]], width: int, dtype: type[np.floating]) -> csr_array:
    """A sparse matrix from the columns and values of each row."""
    columns = np.concatenate([np.empty(0, np.int32), *(columns for columns, _ in rows)], dtype=np.int32)
    values = np.concatenate([np.empty(0, dtype), *(values for _, values in rows)], dtype=dtype)
    bounds = np.cumsum([0, *(len(columns) for columns, _ in rows)], dtype=np.int32)
    return csr_array((values, columns, bounds), shape=(len(rows), width))
