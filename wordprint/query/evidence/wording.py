"""Wording: does this label talk as that person does?"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csc_array

from wordprint.indexer.bags import Floats, phrases_of
from wordprint.indexer.engine import Hits, Query
from wordprint.indexer.lifts import BANDS, bands
from wordprint.indexer.style import unit
from wordprint.indexer.vocabulary import locate, stack
from wordprint.indexer.words import Indices, Terms
from wordprint.query.answers import Clue
from wordprint.query.candidates import Candidate, Findings, Grid, Pool, best_few, best_of_the_rest
from wordprint.query.knowledge import Knowledge
from wordprint.query.scene import Mark, Scene

DEPTH = 60
_QUERY_PHRASES = 1000
_TELLING_PHRASES = 5


@dataclass(frozen=True)
class FirstStage:
    """The engine's query for `default`: a sum of lifts, which are stored ready to use."""

    name: ClassVar[str] = "default"
    field: ClassVar[str] = "phrases"

    def person_vectors(self, documents: csc_array) -> csc_array:
        return documents


class Wording:
    def __init__(self, scene: Scene, knowledge: Knowledge) -> None:
        self._scene, self._knowledge = scene, knowledge
        self._said = [knowledge.phrases.known(speech.phrases.damped()) for speech in scene.speech]
        self._styles = knowledge.style.residuals(scene.speech)
        self._damped_styles = unit(knowledge.style.damped(self._styles))
        self.likeness: Floats = self._damped_styles @ self._damped_styles.T
        """How alike the recording's own labels sound."""
        self._lifts = csc_array((0, 0))
        self._columns = self._people = np.zeros(0, np.intp)

    def hits(self, depth: int) -> list[Hits]:
        return self._knowledge.engine.search(FirstStage(), [self._query(*said) for said in self._said], depth)

    def proposals(self) -> Iterable[Candidate]:
        found = {person for hits in self.hits(DEPTH) for person in hits.people[hits.scores > 0].tolist()}
        return map(self._knowledge.archived, found)

    def weigh(self, pool: Pool) -> Findings:
        knowledge = self._knowledge
        self._people = pool.people
        self._columns = np.unique(np.concatenate([columns for columns, _ in self._said]))
        self._lifts = knowledge.engine.values(FirstStage.field, pool.people, self._columns)
        lift, band_scores = self._lift_scores(pool)

        style, plain_style = self._style_scores(pool)
        scores = {"style": style, "plain_style": plain_style, "lift": 4 * lift}
        scores |= {f"band{band}": np.arcsinh(score / 4) for band, score in enumerate(band_scores)}

        phrases = np.array([len(speech.phrases.terms) for speech in self._scene.speech])
        familiar = np.array([len(columns) for columns, _ in self._said]) / np.maximum(phrases, 1)
        features: dict[str, ArrayLike] = {
            "familiar_phrases": 4 * familiar[:, None] - 3,
            "person_words": pool.spread(np.log1p(knowledge.people.words[pool.people]) / 2 - 4),
        }
        for name, score in scores.items():
            features[name] = score
            features[f"{name}_lead"] = (score - best_of_the_rest(score, axis=1)) * pool.is_archived
        for name in ("style", "lift", "band2"):
            features[f"{name}_best"] = scores[name].max(axis=1, keepdims=True)
            features[f"{name}_elsewhere"] = best_of_the_rest(scores[name], axis=0)
        shortlist = (
            best_few(style, 12, above=0) | best_few(lift, 8, above=0) | best_few(scores["band2"], 4, above=0)
        )
        return Findings(features, shortlist)

    def clues(self, label: int, candidate: Candidate) -> list[Clue]:
        """The label's phrases that are most typical of the candidate."""
        if candidate.person is None:
            return []
        columns, counts = self._said[label]
        row = self._lifts[[self._people.tolist().index(candidate.person)]].toarray()[0]
        shared_widely = np.minimum(self._knowledge.phrases.counts[columns] / 20, 1)
        telling = counts * (row[np.searchsorted(self._columns, columns)] - 1.5) * shared_widely
        best = np.argsort(-telling)[: 3 * _TELLING_PHRASES]
        phrases = spell(self._scene, label, self._knowledge.phrases.terms[columns[best[telling[best] > 0]]])
        chosen = phrases[:_TELLING_PHRASES]
        return [Clue("wording", f"often says: {', '.join(chosen)}", phrases=chosen)] if chosen else []

    def _query(self, columns: Indices, counts: Floats) -> Query:
        """The phrases that the label overuses most, few enough for one request to a cluster."""
        if len(columns) > _QUERY_PHRASES:
            expected = self._knowledge.phrases.rates(columns) * counts.sum()
            overuse = (np.exp(counts - 1) - expected) / np.sqrt(expected + 1)
            kept = np.sort(np.argsort(-overuse, kind="stable")[:_QUERY_PHRASES])
            columns, counts = columns[kept], counts[kept]
        return Query(columns, counts)

    def _style_scores(self, pool: Pool) -> tuple[Grid, Grid]:
        """Ten times the cosine with each profile, with and without damping."""
        knowledge, lengths = self._knowledge, self._knowledge.style_lengths
        # Damping is symmetric, so doing it twice to a query saves doing it to every profile.
        queries = np.vstack([knowledge.style.damped(self._damped_styles), self._styles])
        profiles = knowledge.engine.vectors("style", pool.people).astype(np.float32)
        damped, plain = np.split(10 * queries @ profiles.T, 2)
        return pool.spread(damped / lengths.damped[pool.people]), pool.spread(
            plain / lengths.plain[pool.people]
        )

    def _lift_scores(self, pool: Pool) -> tuple[Grid, Grid]:
        """The mean lift, and for each band how many deviations it stands above a stranger's."""
        rows = []
        for columns, counts in self._said:
            band, places = (
                bands(self._knowledge.phrases.rates(columns)),
                np.searchsorted(self._columns, columns),
            )
            rows += [(places[band == each], counts[band == each]) for each in range(BANDS)]
        weights = stack(rows, len(self._columns), np.float32)
        totals = (weights @ self._lifts.T).toarray().reshape(len(self._said), BANDS, len(pool.people))
        sizes = weights.sum(axis=1).reshape(len(self._said), BANDS, 1)
        baselines = self._knowledge.baselines
        excess = totals - sizes * baselines.means[pool.people].T
        deviations = excess / baselines.spreads[pool.people].T / np.sqrt(sizes + 1)
        return pool.spread(totals.sum(axis=1) / (sizes.sum(axis=1) + 5)), pool.spread(
            deviations.swapaxes(0, 1)
        )


def spell(scene: Scene, label: int, terms: Terms) -> list[str]:
    """Some of a label's phrases as text, without those that cross punctuation or repeat a word."""
    places = scene.places[label]
    said = phrases_of(scene.words.terms[places])
    firsts, lasts = np.append(places, places[:-1]), np.append(places, places[1:])
    unbroken = np.flatnonzero((firsts == lasts) | (scene.marks[firsts] < Mark.OTHER))
    matches = unbroken[locate(said[unbroken], np.sort(terms))[1]]
    where = dict(zip(said[matches].tolist(), matches.tolist(), strict=True))
    phrases: list[str] = []
    used: set[int] = set()
    for place in (where[term] for term in terms.tolist() if term in where):
        words = set(scene.words.terms[firsts[place] : lasts[place] + 1].tolist())
        if not words & used:
            used |= words
            phrases.append(" ".join(scene.words.span(firsts[place], lasts[place] + 1).lower().split()))
    return phrases
