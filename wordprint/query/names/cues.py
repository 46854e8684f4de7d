"""Where a spoken name points, learned from an archive's own labels: a logistic model for each target."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wordprint.indexer.bags import Floats
from wordprint.indexer.lookup import Lookup
from wordprint.indexer.words import Terms
from wordprint.query.names.asides import asides
from wordprint.query.names.contexts import Contexts, Target, structure, wording
from wordprint.query.names.mentions import Capitalisation, find_mentions
from wordprint.query.names.roster import Link, Roster
from wordprint.query.tokenized import TokenizedRecording

PRESENT = len(Target)
"""The last outcome: the name is that of someone who speaks in the recording."""

_PRESENCE_IN_AN_ASIDE = 0.3
_FEWEST_SIGHTINGS = 3
_PRIOR_PRECISION = 3.0
_ITERATIONS = 50


@dataclass(frozen=True)
class CueExample:
    """The contexts of a named recording's mentions, and where each one really pointed."""

    structure: Terms
    wording: Terms
    outcomes: NDArray[np.bool_]

    @classmethod
    def of(cls, tokens: TokenizedRecording, spelling: Capitalisation, roster: Roster) -> Self | None:
        mentions = find_mentions(tokens, spelling, [roster])
        if not mentions:
            return None
        speakers = Roster(tokens.labels)
        # The spare last column stands for NOBODY.
        meant = np.zeros((len(mentions), len(tokens.labels) + 1), bool)
        for row, words in zip(meant, mentions.spoken, strict=True):
            links = speakers.links(words)
            exact = [label for label, link in links.items() if link != Link.NEAR_SHORT]
            row[exact or list(links)] = True
        contexts = Contexts.of(tokens, mentions)
        hits = np.take_along_axis(meant, contexts.targets, axis=1)
        outcomes = np.column_stack([hits, meant.any(axis=1)])
        return cls(structure(contexts, roster), wording(contexts), outcomes)


@dataclass(frozen=True)
class Cues:
    features: Terms
    weights: Floats
    """A row for each feature, and a column for each outcome."""

    @classmethod
    def blank(cls) -> Self:
        return cls(np.zeros(0, np.uint64), np.zeros((0, PRESENT + 1), np.float32))

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.features)

    def pointing(self, contexts: Contexts, roster: Roster) -> Floats:
        """For each mention, the probability of each `Target`, and of PRESENT."""
        if not contexts.mentions:
            return np.zeros((0, PRESENT + 1))
        features = np.hstack([structure(contexts, roster), wording(contexts)])
        probabilities = _sigmoid(_indicators(features, self._lookup, len(self.features)) @ self.weights)
        void = asides(contexts)
        probabilities[:, :PRESENT][void] = 0
        probabilities[void.all(axis=1), PRESENT] *= _PRESENCE_IN_AN_ASIDE
        return probabilities

    def fit(self, cue_examples: Sequence[CueExample], *, by_wording: bool = True) -> "Cues":
        """These cues, moved as far as the examples warrant."""
        from scipy.optimize import minimize

        if not cue_examples:
            return self
        seen = np.vstack(
            [
                np.hstack([each.structure, each.wording]) if by_wording else each.structure
                for each in cue_examples
            ]
        )
        outcomes = np.vstack([example.outcomes for example in cue_examples])
        distinct, sightings = np.unique(seen, return_counts=True)
        features = np.union1d(self.features, distinct[sightings >= _FEWEST_SIGHTINGS])
        prior = np.zeros((len(features), PRESENT + 1))
        prior[np.searchsorted(features, self.features)] = self.weights
        design = _indicators(seen, Lookup(features), len(features))
        # Steps scaled by each feature's frequency converge in a tenth of the iterations.
        scale = (0.05 * design.sum(axis=0) + _PRIOR_PRECISION)[:, None] ** -0.5

        def loss(step: Floats) -> tuple[float, Floats]:
            change = step.reshape(prior.shape) * scale
            logits = design @ (prior + change).astype(np.float32)
            probabilities = _sigmoid(logits)
            misfit = -np.log(np.where(outcomes, probabilities, 1 - probabilities) + 1e-7).sum(
                dtype=np.float64
            )
            gradient = design.T @ (probabilities - outcomes) + _PRIOR_PRECISION * change
            return misfit + _PRIOR_PRECISION * (change**2).sum() / 2, (gradient * scale).ravel()

        options = {"maxiter": _ITERATIONS, "maxcor": 5}
        step = minimize(loss, np.zeros(prior.size), jac=True, method="L-BFGS-B", options=options).x
        return Cues(features, (prior + step.reshape(prior.shape) * scale).astype(np.float32))


def _indicators(seen: Terms, lookup: Lookup, width: int) -> csr_array:
    columns, found = lookup(seen.ravel())
    bounds = np.append(0, np.cumsum(found.reshape(seen.shape).sum(axis=1)))
    return csr_array((np.ones(bounds[-1], np.float32), columns[found], bounds), shape=(len(seen), width))


def _sigmoid(logits: Floats) -> Floats:
    return (1 + np.tanh(logits / 2)) / 2
