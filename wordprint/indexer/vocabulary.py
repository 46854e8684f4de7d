"""The terms of a field, and its documents as a matrix over them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from wordprint.indexer.bags import Bag, Floats, run_edges
from wordprint.indexer.lookup import Lookup
from wordprint.indexer.words import Indices, Terms


@dataclass(frozen=True)
class Vocabulary:
    """A field's terms in ascending order. A term's place among them is its column."""

    terms: Terms
    counts: Floats
    document_counts: NDArray[np.int32]
    documents: int
    total: float

    @cached_property
    def locate(self) -> Lookup:
        return Lookup(self.terms)

    @property
    def mean_length(self) -> float:
        return self.total / max(self.documents, 1)

    def rates(self, columns: Indices) -> Floats:
        """Each term's share of everything said."""
        return self.counts[columns].astype(np.float64) / self.total

    def known(self, bag: Bag) -> tuple[Indices, Floats]:
        """The columns and counts of those terms of `bag` that the field has."""
        columns, found = self.locate(bag.terms)
        return columns[found], bag.counts[found]

    def counts_of(self, terms: Terms) -> Floats:
        """How often each term was said, which may be never."""
        columns, found = self.locate(terms)
        counts = np.zeros(len(terms))
        counts[found] = self.counts[columns[found]]
        return counts


Table = tuple[Vocabulary, csc_array]


def tabulate(documents: Sequence[Sequence[Bag]], *, damped: bool = False) -> Table:
    """The vocabulary of some documents, and their counts with a row for each. A document is some bags.

    >>> first, second = (Bag.of(np.array(terms, np.uint64)) for terms in ([9, 4, 9], [9]))
    >>> vocabulary, counts = tabulate([[first, second], [second]])
    >>> vocabulary.terms.tolist(), counts.toarray().tolist()
    ([4, 9], [[1.0, 3.0], [0.0, 1.0]])
    """
    terms = _distinct(bag.terms for bags in documents for bag in bags)
    matrix = _with_repeats(documents, terms, damped).tocsc()
    matrix.sum_duplicates()
    totals = np.add.reduceat(matrix.data, matrix.indptr[:-1], dtype=np.float64)
    vocabulary = Vocabulary(
        terms=terms,
        counts=totals.astype(np.float32),
        document_counts=np.diff(matrix.indptr),
        documents=sum(any(len(bag.terms) for bag in bags) for bags in documents),
        total=float(totals.sum()),
    )
    return vocabulary, matrix


def merged(bags: Sequence[Bag], *, damped: bool = False) -> Bag:
    vocabulary, _ = tabulate([bags], damped=damped)
    return Bag(vocabulary.terms, vocabulary.counts)


def stack(rows: Sequence[tuple[Indices, Floats]], width: int, dtype: type[np.floating]) -> csr_array:
    """A sparse matrix from the columns and values of each row."""
    columns = np.concatenate([np.empty(0, np.int32), *(columns for columns, _ in rows)], dtype=np.int32)
    values = np.concatenate([np.empty(0, dtype), *(values for _, values in rows)], dtype=dtype)
    bounds = np.cumsum([0, *(len(columns) for columns, _ in rows)], dtype=np.int32)
    return csr_array((values, columns, bounds), shape=(len(rows), width))


def _distinct(arrays: Iterable[Terms]) -> Terms:
    """Sorting is several times as fast as the hash table of `np.unique`."""
    terms = np.concatenate([np.empty(0, np.uint64), *arrays])
    terms.sort()
    return terms[run_edges(terms)[:-1]]


def _with_repeats(documents: Sequence[Sequence[Bag]], terms: Terms, damped: bool) -> csr_array:
    """Each document's bags end to end, so that a term has a cell for each bag that holds it."""
    bounds = np.cumsum([0, *(sum(len(bag.terms) for bag in bags) for bags in documents)], dtype=np.int32)
    columns, counts = np.empty(bounds[-1], np.int32), np.empty(bounds[-1], np.float32)
    lookup, first = Lookup(terms), 0
    for bag in (bag for bags in documents for bag in bags):
        stop = first + len(bag.terms)
        columns[first:stop] = lookup(bag.terms)[0]
        counts[first:stop] = (bag.damped() if damped else bag).counts
        first = stop
    return csr_array((counts, columns, bounds), shape=(len(documents), len(terms)))
