"""Small operations on arrays that NumPy lacks."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from wordprint.indexer.bags import Floats
from wordprint.indexer.words import Indices


def highest(values: Floats, count: int) -> Indices:
    """The places of the `count` highest values, in ascending order. Among equals, the first are taken."""
    if len(values) <= count:
        return np.arange(len(values))
    lowest = np.partition(values, -count)[-count]
    chosen = values > lowest
    chosen[np.flatnonzero(values == lowest)[: count - np.count_nonzero(chosen)]] = True
    return np.flatnonzero(chosen)


def unit(vectors: Floats) -> Floats:
    return vectors / lengths_of(vectors)[..., None]


def lengths_of(vectors: Floats) -> Floats:
    return np.sqrt(np.vecdot(vectors, vectors) + 1e-12)


@contextmanager
def one_thread() -> Iterator[None]:
    with _controller().limit(limits=1, user_api="blas"):
        yield


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
