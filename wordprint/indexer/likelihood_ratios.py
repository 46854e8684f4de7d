"""Log-likelihood ratios: how much likelier each phrase is with a person than with anyone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from wordprint.indexer.bags import Floats
from wordprint.indexer.vocabulary import Vocabulary

BANDS = 4
_BAND_EDGES = np.array([1e-6, 1e-5, 1e-4])
_OWN_TO_BACKGROUND = 1.5
_NINE_SIGNIFICANT_BITS = np.uint32(0xFFFF8000)


@dataclass(frozen=True)
class ZNormStatistics:
    """The mean and spread of each person's ratios over a stranger's phrases, in each band of rarity.

    Talkative people have said nearly everything, and people heard once have huge ratios for the little
    that they said. Measuring each against their own baseline favours neither.
    """

    means: Floats
    spreads: Floats


def bands(rates: Floats) -> NDArray[np.uint8]:
    """From 0 for the rarest phrases, which tell the topic, to 3 for the commonest, which tell the style."""
    return (rates > _BAND_EDGES[:, None]).sum(axis=0, dtype=np.uint8)


def to_log_ratios(vocabulary: Vocabulary, matrix: csc_array) -> ZNormStatistics:
    """Turn a matrix of counts into log ratios, in place, as it is the largest thing in an index.

    A log ratio is log(1 + 1.5 p(phrase | person) / p(phrase)), the part of Eq. 4 that differs between people.
    """
    rates = (vocabulary.counts / max(vocabulary.total, 1)).astype(np.float32)
    values, lengths = matrix.data, matrix.sum(axis=1)
    values *= _OWN_TO_BACKGROUND
    values /= lengths[matrix.indices]
    values /= np.repeat(rates, vocabulary.document_counts)
    np.log1p(values, out=values)
    # A search server keeps no more bits than these, and both engines must agree.
    values.view(np.uint32)[:] &= _NINE_SIGNIFICANT_BITS

    band = bands(rates)
    stranger = np.zeros((len(band), BANDS), np.float32)
    stranger[np.arange(len(band)), band] = rates / np.bincount(band, rates, BANDS)[band]
    squares = csc_array((values**2, matrix.indices, matrix.indptr), matrix.shape)
    means = matrix @ stranger
    return ZNormStatistics(means, np.sqrt(np.maximum(squares @ stranger - means**2, 1e-3)))
