"""Grouping the voices heard in short windows into the speakers of a recording."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial import distance

from wordprint.acoustic.sound import Floats
from wordprint.acoustic.voices import unit

_SEED_DISTANCE = 0.1
_MOST_SEEDS = 400
_SAME_SPEAKER_DISTANCE = 0.2
_TOLD_APART_WEIGHT = 0.2
_LEAST_SPEAKER_SECONDS = 3.0
"""Summed over the windows, which overlap."""


def speaker_vectors(
    vectors: Floats, seconds: NDArray[np.float64], windows: NDArray[np.intp], count: int | None
) -> Floats:
    """The mean voice of each speaker, given so many `seconds` of each vector in one of the `windows`.

    Vectors alone confuse like voices on one line. A window hears them side by side, so the distance
    of two groups grows with the share of the smaller one's speech in which they were told apart.
    """
    members = sparse.csr_array((seconds, (_seeds(vectors, windows), np.arange(len(vectors)))))
    presence = members @ sparse.csr_array((np.ones(len(windows)), (np.arange(len(windows)), windows)))
    sums, sizes = members @ vectors, members.sum(axis=1)
    apart = (presence @ presence.sign().T).toarray()  # the speech of a in the windows that b is in too
    while len(sizes) > 1:
        share = np.minimum(apart, apart.T) / np.minimum.outer(sizes, sizes)
        distances = 1 - unit(sums) @ unit(sums).T + _TOLD_APART_WEIGHT * np.minimum(share, 1)
        np.fill_diagonal(distances, np.inf)
        kept, gone = np.unravel_index(distances.argmin(), distances.shape)
        large = sizes >= _LEAST_SPEAKER_SECONDS
        if distances[kept, gone] > _SAME_SPEAKER_DISTANCE:
            break
        if count and (len(sizes) <= count or (large.sum() <= count and large[kept] and large[gone])):
            break
        sums, sizes, apart = (_merged(each, kept, gone) for each in (sums, sizes, apart))
        apart = _merged(apart.T, kept, gone).T
    found = count or max(1, int((sizes >= _LEAST_SPEAKER_SECONDS).sum()))
    return unit(sums[np.argsort(-sizes)[:found]])


def _seeds(vectors: Floats, windows: NDArray[np.intp]) -> NDArray[np.intp]:
    """Tight groups, numbered from 0, and few enough for the slower merging that follows."""
    if len(vectors) == 1:
        return np.zeros(1, np.intp)
    distances = distance.pdist(vectors, "cosine")
    distances[distance.pdist(windows[:, None], "hamming") == 0] = 2
    tree = hierarchy.linkage(distances, "average")
    height = max(_SEED_DISTANCE, tree[-_MOST_SEEDS, 2] if len(tree) >= _MOST_SEEDS else 0)
    return hierarchy.fcluster(tree, height, "distance") - 1


def _merged(rows: NDArray[np.floating], kept: np.intp, gone: np.intp) -> NDArray[np.floating]:
    rows[kept] += rows[gone]
    return np.delete(rows, gone, axis=0)
