"""From features to probabilities, in two passes: each label alone, then in the light of the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wordprint.indexer.bags import Floats
from wordprint.indexer.catalogue import Catalogue
from wordprint.indexer.words import Indices
from wordprint.query.case import Case
from wordprint.query.evidence.company import COMPANY_FEATURES, company
from wordprint.query.network import Examples, Network, Schedule, softmax


@dataclass(frozen=True)
class SolvedCase:
    case: Case
    right: NDArray[np.bool_]
    """Which rows name the right person. A label whose person is not known has none."""


@dataclass(frozen=True)
class Fusion:
    alone: Network
    together: Network

    @classmethod
    def blank(cls, feature_names: Sequence[str]) -> Self:
        return cls(Network.blank(feature_names), Network.blank([*feature_names, *COMPANY_FEATURES]))

    @classmethod
    def kept_in(cls, catalogue: Catalogue) -> Self:
        return cls(catalogue.part("alone", Network), catalogue.part("together", Network))

    def first_pass(self, case: Case) -> Floats:
        return self.alone.scores(self._features(case))

    def scores(self, case: Case) -> Floats:
        """A score for each row. Their softmax within a label gives its probabilities."""
        first = self.first_pass(case)
        return first + self.together.scores(self._features_in_company(case, first))

    def trained(self, solved: Sequence[SolvedCase], schedule: Schedule) -> "Fusion":
        cases = [each.case for each in solved]
        right = np.concatenate([each.right for each in solved])
        bounds = np.append(0, np.cumsum(np.concatenate([np.bincount(case.labels) for case in cases])))

        features = np.vstack([self._features(case) for case in cases])
        alone = self.alone.trained(
            Examples(features, np.zeros(len(right), np.float32), right, bounds), schedule
        )
        firsts = [alone.scores(self._features(case)) for case in cases]
        features = np.vstack(list(map(self._features_in_company, cases, firsts)))
        return Fusion(
            alone, self.together.trained(Examples(features, np.concatenate(firsts), right, bounds), schedule)
        )

    def towards(self, other: "Fusion", share: float) -> "Fusion":
        return Fusion(self.alone.towards(other.alone, share), self.together.towards(other.together, share))

    def _features(self, case: Case) -> Floats:
        return self.alone.arranged(case.feature_names, case.features)

    def _features_in_company(self, case: Case, first_scores: Floats) -> Floats:
        return np.hstack([self._features(case), company(case, softmax(first_scores, label_bounds(case)))])


def label_bounds(case: Case) -> Indices:
    return np.append(0, np.cumsum(np.bincount(case.labels)))
