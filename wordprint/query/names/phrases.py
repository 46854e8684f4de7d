"""Listed phrases, such as "over to", that say something of the name beside them."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

import numpy as np

from wordprint.indexer.lookup import locate
from wordprint.indexer.words import Indices, Terms, paired


@dataclass(frozen=True)
class Phrases:
    """Cue phrases, each read outwards from the name that it touches."""

    hashes: Terms
    classes: Indices

    @classmethod
    def of(cls, listed: Mapping[tuple[int, ...], str]) -> Self:
        classes = {
            int(_openings(np.array([phrase], np.uint64))[0, -1]): cue_number(kind)
            for phrase, kind in listed.items()
        }
        return cls(
            np.array(sorted(classes), np.uint64), np.array([classes[each] for each in sorted(classes)])
        )

    def touching(self, nearby: Terms) -> Indices:
        """The class of the longest phrase with which each row of words begins, or 0."""
        places, found = locate(_openings(nearby), self.hashes)
        longest = (found * np.arange(nearby.shape[1])).argmax(axis=1)
        return (self.classes[places] * found)[np.arange(len(nearby)), longest]


def cue_number(kind: str) -> int:
    return zlib.crc32(kind.encode())


def _openings(rows: Terms) -> Terms:
    """A hash of the first word of each row, of its first two, and so on."""
    columns: list[Terms] = list(rows.T)
    openings = list(accumulate(columns, paired))
    return np.column_stack(openings)
