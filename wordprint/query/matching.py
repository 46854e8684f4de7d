"""Matching the phrases of each label against a field of lifts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array

from wordprint.indexer.bags import Bag, Floats
from wordprint.indexer.engine import Engine, Hits, Query
from wordprint.indexer.lifts import BANDS, Baselines, bands
from wordprint.indexer.vocabulary import Vocabulary, stack
from wordprint.indexer.words import Indices, Terms
from wordprint.query.candidates import Grid, Pool

QUERY_PHRASES = 1000
"""Few enough for one request to a cluster."""


@dataclass(frozen=True)
class AsStored:
    """The weighting of a field whose values are ready to use."""

    field: str
    name: str = "default"

    def person_vectors(self, documents: csc_array) -> csc_array:
        return documents


class Match:
    """Searches a field for the labels of one recording, and then scores a pool exactly."""

    def __init__(self, engine: Engine, field: str, bags: Sequence[Bag]) -> None:
        self._engine, self._field = engine, field
        self._vocabulary = engine.catalogue.part(field, Vocabulary)
        self.said = [self._vocabulary.known(bag) for bag in bags]
        self._columns = np.unique(np.concatenate([columns for columns, _ in self.said]))
        self._lifts = csc_array((0, 0))
        self._rows: dict[int, int] = {}

    def hits(self, depth: int) -> list[Hits]:
        return self._engine.search(AsStored(self._field), [self._query(*said) for said in self.said], depth)

    def found(self, depth: int) -> set[int]:
        return {person for hits in self.hits(depth) for person in hits.people[hits.scores > 0].tolist()}

    def scores(self, pool: Pool) -> tuple[Grid, Grid]:
        """The mean lift, and for each band of rarity how far the lifts stand above a stranger's."""
        self._rows = {person: row for row, person in enumerate(pool.people.tolist())}
        self._lifts = self._engine.values(self._field, pool.people, self._columns)
        rows = []
        for columns, counts in self.said:
            band, places = bands(self._vocabulary.rates(columns)), np.searchsorted(self._columns, columns)
            rows += [(places[band == each], counts[band == each]) for each in range(BANDS)]
        weights = stack(rows, len(self._columns), np.float32)
        totals = (weights @ self._lifts.T).toarray().reshape(len(self.said), BANDS, len(pool.people))
        sizes = weights.sum(axis=1).reshape(len(self.said), BANDS, 1)
        baselines = self._engine.catalogue.part(f"{self._field}_baselines", Baselines)
        excess = totals - sizes * baselines.means[pool.people].T
        deviations = excess / baselines.spreads[pool.people].T / np.sqrt(sizes + 1)
        mean_lifts = totals.sum(axis=1) / (sizes.sum(axis=1) + 5)
        return pool.spread(mean_lifts), pool.spread(np.arcsinh(deviations / 4).swapaxes(0, 1))

    def telling(self, label: int, person: int, most: int) -> Terms:
        """The label's phrases that are most typical of someone in the scored pool, best first."""
        columns, counts = self.said[label]
        person_only = np.zeros(self._lifts.shape[0], np.float32)
        person_only[self._rows[person]] = 1
        lifts = (person_only @ self._lifts)[np.searchsorted(self._columns, columns)]
        # A phrase that the archive has heard only once or twice is no habit.
        telling = counts * (lifts - 1.5) * np.minimum(self._vocabulary.counts[columns] / 20, 1)
        best = np.argsort(-telling, kind="stable")[:most]
        return self._vocabulary.terms[columns[best[telling[best] > 0]]]

    def _query(self, columns: Indices, counts: Floats) -> Query:
        """Of a long speech, only the phrases that it overuses most."""
        if len(columns) > QUERY_PHRASES:
            expected = self._vocabulary.rates(columns) * counts.sum()
            overuse = (np.exp(counts - 1) - expected) / np.sqrt(expected + 1)
            kept = np.sort(np.argsort(-overuse, kind="stable")[:QUERY_PHRASES])
            columns, counts = columns[kept], counts[kept]
        return Query(columns, counts)
