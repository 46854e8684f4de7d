"""The recording as a whole: two labels are usually two people, but may be one whom the diarizer split."""

import numpy as np

from wordprint.indexer.bags import Floats
from wordprint.query.candidates import Grid, best_of_the_rest, in_rows
from wordprint.query.case import Case

COMPANY_FEATURES = (
    "own_claim",
    "own_log_claim",
    "best_claim",
    "rival_claim",
    "rival_log_odds",
    "rival_claims",
    "rival_likeness",
    "rival_exchanges",
    "rival_length",
    "fair_claim",
    "fair_log_claim",
    "unplaced_labels",
    "unplaced_guests",
    "unplaced_names",
    "closest_likeness",
    "fewest_exchanges",
)


def company(case: Case, probabilities: Floats) -> Floats:
    """Features from what the first pass made of the other labels. A rival claims the same candidate."""
    claims = np.zeros((len(case.lengths), len(case.pool)))
    claims[case.labels, case.columns] = probabilities
    for label, column in case.settled.items():
        claims[label] = np.arange(len(case.pool)) == column
    unplaced = claims[:, 0].copy()
    fair = _shared_out(claims)
    claims[:, 0] = 0

    others = 1 - np.eye(len(claims))
    rivals = others @ claims
    strongest = best_of_the_rest(claims, axis=0)
    log_lengths = np.log1p(case.lengths)

    def of_rivals(between_labels: Floats) -> Grid:
        return (between_labels * others) @ claims / np.maximum(rivals, 1)

    def unplaced_among(feature: str) -> Grid:
        """How many candidates with a feature are left over for each label."""
        has = np.zeros(len(case.pool))
        if feature in case.feature_names:
            has[case.columns] = np.minimum(case.features[:, case.feature_names.index(feature)], 1)
        return np.log1p(np.maximum(1 - rivals, 0) @ has)[:, None]

    grids = (
        2 * claims,
        np.log(claims + 1e-3) / 3 + 2,
        2 * claims.max(axis=1, keepdims=True),
        2 * strongest,
        -np.log(1.001 - strongest) / 3,
        np.log1p(rivals),
        10 * of_rivals(case.likeness),
        of_rivals(case.exchanges),
        of_rivals(log_lengths - log_lengths[:, None]),
        2 * fair,
        np.log(fair + 1e-3) / 3 + 2,
        np.log1p(others @ unplaced)[:, None],
        unplaced_among("cast.listed"),
        unplaced_among("names.full_present"),
        5 * (case.likeness * others).max(axis=1, keepdims=True),
        (case.exchanges * others).min(axis=1, keepdims=True) / 2,
    )
    return in_rows(grids, claims.shape, case.labels, case.columns)


def _shared_out(claims: Grid) -> Grid:
    """The probabilities if each person had one label at most, by belief propagation."""
    room = np.ones_like(claims)
    for _ in range(6):
        weighted = claims * room
        demands = claims / (weighted.sum(axis=1, keepdims=True) - weighted + 1e-4)
        room = 1 / (1 + np.maximum(demands.sum(axis=0) - demands, 0))
        room[:, 0] = 1
    weighted = claims * room
    return weighted / weighted.sum(axis=1, keepdims=True)
