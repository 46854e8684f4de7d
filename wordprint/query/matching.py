"""Matching the phrases of each label against a field of lifts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordprint.indexer.arrays import highest
from wordprint.indexer.bags import Bag, Floats
from wordprint.indexer.engine import AsStored, Engine, Hits, Query
from wordprint.indexer.lifts import BANDS, Baselines, bands
from wordprint.indexer.vocabulary import Vocabulary
from wordprint.indexer.words import Indices, Terms
from wordprint.query.candidates import Grid, Pool

QUERY_PHRASES = 1000
"""Few enough for one request to a cluster."""


class LiftField:
    """A field of lifts in an engine, with what the catalogue says of it."""

    def __init__(self, engine: Engine, name: str) -> None:
        self.engine, self.weighting = engine, AsStored(name)
        self.vocabulary = engine.catalogue.part(name, Vocabulary)
        self.baselines = engine.catalogue.part(f"{name}_baselines", Baselines)


class Said(NamedTuple):
    """Those of a label's phrases that a field has."""

    columns: Indices
    counts: Floats
    rates: Floats


class Match:
    """Searches a field for the labels of one recording, and then scores a pool exactly."""

    def __init__(self, field: LiftField, bags: Sequence[Bag]) -> None:
        self._field = field
        self.said = [
            Said(columns, counts, field.vocabulary.rates(columns))
            for columns, counts in map(field.vocabulary.known, bags)
        ]

    def hits(self, depth: int) -> list[Hits]:
        return self._field.engine.search(self._field.weighting, list(map(_query, self.said)), depth)

    def found(self, depth: int) -> set[int]:
        return {person for hits in self.hits(depth) for person in hits.people[hits.scores > 0].tolist()}

    def scores(self, pool: Pool) -> tuple[Grid, Grid]:
        """The mean lift, and for each band of rarity how far the lifts stand above a stranger's."""
        field, shape = self._field, (len(self.said), BANDS)
        queries = [
            Query(said.columns[in_band], said.counts[in_band])
            for said in self.said
            for in_band in bands(said.rates) == np.arange(BANDS)[:, None]
        ]
        totals = field.engine.scores(field.weighting, queries, pool.people).reshape(*shape, len(pool.people))
        sizes = np.reshape([query.weights.sum() for query in queries], (*shape, 1))
        excess = totals - sizes * field.baselines.means[pool.people].T
        deviations = excess / field.baselines.spreads[pool.people].T / np.sqrt(sizes + 1)
        mean_lifts = totals.sum(axis=1) / (sizes.sum(axis=1) + 5)
        return pool.spread(mean_lifts), pool.spread(np.arcsinh(deviations / 4).swapaxes(0, 1))

    def telling(self, label: int, person: int, most: int) -> Terms:
        """The label's phrases that are most typical of someone, best first."""
        field, (columns, counts, _) = self._field, self.said[label]
        [lifts] = field.engine.values(field.weighting.field, np.array([person]), columns)
        # A phrase that the archive has heard only once or twice is no habit.
        telling = counts * (lifts - 1.5) * np.minimum(field.vocabulary.counts[columns] / 20, 1)
        typical = np.flatnonzero(telling > 0)
        return field.vocabulary.terms[columns[typical[np.argsort(-telling[typical], kind="stable")[:most]]]]


def _query(said: Said) -> Query:
    """Of a long speech, only the phrases that it overuses most."""
    expected = said.rates * said.counts.sum()
    kept = highest((np.exp(said.counts - 1) - expected) / np.sqrt(expected + 1), QUERY_PHRASES)
    return Query(said.columns[kept], said.counts[kept])
