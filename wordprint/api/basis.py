"""When an archive has changed enough for its fitted parts to be fitted again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wordprint.api.shelf import release
from wordprint.archive import Settings
from wordprint.indexer.catalogue import Catalogue
from wordprint.indexer.counting import CountedRecording

_MOST_CHANGE = 0.1
_MARK_BITS = 16


@dataclass(frozen=True)
class Basis:
    """What something was fitted on."""

    release: str
    min_seconds: float
    speeches: NDArray[np.int64]
    """For each appearance, its length and then a few bits of its words: too few to tell what they were."""

    @classmethod
    def of(cls, counted: Sequence[CountedRecording], settings: Settings) -> Self:
        speeches = [
            speech.length << _MARK_BITS | int(speech.words.terms.sum()) >> (64 - _MARK_BITS)
            for each in counted
            for speech in each.speech.values()
        ]
        return cls(release(), settings.min_seconds, np.array(speeches, np.int64))

    @property
    def words(self) -> int:
        return _words(self.speeches)

    def is_served_by(self, fitted: Catalogue) -> bool:
        """Whether little speech has come or gone since a fit. A new name for the same speech is no change."""
        if not fitted.has("basis") or fitted.arrays["basis.release"] != self.release:
            return False
        then = fitted.part("basis", Basis)
        come = _words(self.speeches[~np.isin(self.speeches, then.speeches)])
        gone = _words(then.speeches[~np.isin(then.speeches, self.speeches)])
        change = max(come, gone, abs(self.words - then.words))
        return self.min_seconds == then.min_seconds and change <= _MOST_CHANGE * then.words


def _words(speeches: NDArray[np.int64]) -> int:
    return int((speeches >> _MARK_BITS).sum())
