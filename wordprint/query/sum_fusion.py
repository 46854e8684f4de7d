"""The paper's sum fusion of calibrated posteriors (Eq. 10-11)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wordprint.indexer.bags import Floats
from wordprint.indexer.logistic import fit_log_ratio

UNKNOWN_PRIOR = 0.35
_FIRMNESS = np.array([5.0, 20.0]) ** -2


@dataclass(frozen=True)
class Calibration:
    """ρ(S) = slope · S + intercept, the log-likelihood ratio of a score."""

    slope: float
    intercept: float

    @classmethod
    def fit(cls, scores: Floats, same: NDArray[np.bool_]) -> Self:
        mean, spread = float(scores.mean()), float(scores.std()) or 1.0
        features = np.column_stack([(scores - mean) / spread, np.ones(len(scores))])
        slope, intercept = fit_log_ratio(features, same, np.array([1.0, 0.0]), _FIRMNESS).tolist()
        return cls(slope / spread, intercept - slope * mean / spread)

    def posteriors(self, scores: Floats) -> Floats:
        """B(Sᵢ) = Pᵢ exp ρ(Sᵢ) / (Σ Pᵢ' exp ρ(Sᵢ') + Pᵤ), with Pᵢ = (1 - Pᵤ) / people: Eq. 11."""
        terms = np.log((1 - UNKNOWN_PRIOR) / len(scores)) + self.slope * scores + self.intercept
        return np.exp(terms - np.logaddexp.reduce(np.append(terms, np.log(UNKNOWN_PRIOR))))


def summed(systems: Sequence[tuple[Calibration, Mapping[str, float]]]) -> dict[str, float]:
    """Each person's posteriors added up over the systems that scored them: Eq. 10."""
    totals: dict[str, float] = defaultdict(float)
    for calibration, scores in systems:
        if scores:
            for name, posterior in zip(
                scores, calibration.posteriors(np.array([*scores.values()])), strict=True
            ):
                totals[name] += float(posterior)
    return totals
