"""Lifts: how much likelier each phrase is with a person than with anyone."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, csr_array

from wordprint.indexer.bags import Floats
from wordprint.indexer.vocabulary import Vocabulary
from wordprint.indexer.words import Indices

BANDS = 4
_BAND_EDGES = (1e-6, 1e-5, 1e-4)
_OWN_TO_BACKGROUND = 1.5
_NINE_SIGNIFICANT_BITS = np.uint32(0xFFFF8000)


@dataclass(frozen=True)
class Baselines:
    """The mean and spread of each person's lifts over a stranger's phrases, in each band of rarity.

    Talkative people have said nearly everything, and people heard once have huge lifts for the little
    that they said. Measuring each against their own baseline favours neither.
    """

    means: Floats
    spreads: Floats


def bands(rates: Floats) -> Indices:
    """From 0 for the rarest phrases, which tell the topic, to 3 for the commonest, which tell the style."""
    return np.searchsorted(_BAND_EDGES, rates)


def lifts(vocabulary: Vocabulary, counts: csc_array) -> tuple[csc_array, Baselines]:
    """log(1 + 1.5 p(phrase | person) / p(phrase)), the part of Eq. 4 that differs between people."""
    rates = (vocabulary.counts / max(vocabulary.total, 1)).astype(np.float32)
    lengths = counts.sum(axis=1)
    values = np.log1p(
        _OWN_TO_BACKGROUND
        * counts.data
        / lengths[counts.indices]
        / np.repeat(rates, vocabulary.document_counts)
    )
    # A search cluster keeps no more bits than these, and both engines must agree.
    values = (values.view(np.uint32) & _NINE_SIGNIFICANT_BITS).view(np.float32)
    matrix = csc_array((values, counts.indices, counts.indptr), shape=counts.shape)

    band = bands(rates)
    shares = (rates / np.bincount(band, rates, BANDS)[band]).astype(np.float32)
    stranger = csr_array((shares, band, np.arange(len(band) + 1)), shape=(len(band), BANDS)).toarray()
    means = matrix @ stranger
    return matrix, Baselines(means, np.sqrt(np.maximum(matrix.power(2) @ stranger - means**2, 1e-3)))
