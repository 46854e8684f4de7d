"""Turning scores into log-likelihood ratios."""

import numpy as np
from numpy.typing import NDArray

from wordprint.indexer.bags import Floats


def fit_log_ratio(features: Floats, same: NDArray[np.bool_], prior: Floats, precision: Floats) -> Floats:
    """Weights for which `features @ weights` estimates log p(features | same) / p(features | different).

    It is a logistic regression in which both kinds of pair weigh alike. Each weight is held to its `prior`
    with a `precision` of one over its variance.
    """
    from scipy.optimize import minimize

    if same.all() or not same.any():
        return prior
    signs = np.where(same, 1.0, -1.0)
    shares = np.where(same, 1.0, same.sum() / (~same).sum())
    scale = precision**-0.5

    def loss(step: Floats) -> tuple[float, Floats]:
        margins = signs * (features @ (prior + step * scale))
        slopes = shares * signs * (np.tanh(margins / 2) - 1) / 2
        return shares @ np.logaddexp(0, -margins) + step @ step / 2, slopes @ features * scale + step

    return prior + minimize(loss, np.zeros(len(prior)), jac=True, method="L-BFGS-B").x * scale
