"""The intervals in the report."""

import numpy as np
import pytest

from wordprint.evaluation.report import estimate


def test_an_interval_is_about_the_binomial_one():
    found = estimate((number, number < 100, 1) for number in range(400))
    assert (found.percent, found.counts) == (25, "100 of 400")
    assert (found.high - found.low) / 2 == pytest.approx(196 * np.sqrt(0.25 * 0.75 / 400), rel=0.15)


def test_the_labels_of_one_recording_are_not_counted_as_independent():
    apart, together = (
        estimate((number // size, number < 100, 1) for number in range(400)) for size in (1, 20)
    )
    assert together.high - together.low > 3 * (apart.high - apart.low)
