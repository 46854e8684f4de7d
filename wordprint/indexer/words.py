"""Text to words. A word is a run of letters, in lower case, and is known by a 64-bit hash of them.

Hashes let whole recordings be split, paired and counted as arrays, and mean the same on every machine.
"""

import hashlib
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Terms = NDArray[np.uint64]
Indices = NDArray[np.intp]

_LETTER_PLACES = 64
_PLACE_FACTORS = np.frombuffer(hashlib.shake_128(b"wordprint").digest(8 * _LETTER_PLACES), "<u8") | 1
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, slots=True)
class Words:
    """The words of a text: word `i` is `text[starts[i]:ends[i]]`, and its hash is `terms[i]`."""

    text: str
    terms: Terms
    starts: Indices
    ends: Indices
    capitalised: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.terms)

    def span(self, first: int, stop: int) -> str:
        """The text from word `first` up to word `stop`, as written."""
        return self.text[self.starts[first] : self.ends[stop - 1]]


def split_words(text: str) -> Words:
    """Find the words in NFC text."""
    characters = code_points(text)
    lower_case = np.zeros(int(characters.max(initial=0)) + 1, np.uint32)
    present = [*range(min(128, len(lower_case))), *np.unique(characters[characters > 127]).tolist()]
    lower_case[present] = [_lower_letter(code) for code in present]
    letters = lower_case.take(characters)

    is_letter = letters > 0
    edges = np.flatnonzero(np.diff(is_letter, prepend=False, append=False))
    starts, ends = edges[::2], edges[1::2]
    lengths = ends - starts
    offsets = np.cumsum(lengths) - lengths
    places = np.arange(lengths.sum()) - np.repeat(offsets, lengths)
    weighted = _PLACE_FACTORS.take(places & (_LETTER_PLACES - 1)) * letters[is_letter]
    terms = np.add.reduceat(weighted, offsets)
    return Words(text, terms, starts, ends, letters[starts] != characters[starts])


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")


def paired(first: Terms, second: Terms) -> Terms:
    """One hash for each pair of terms, in order."""
    return (first ^ (first >> np.uint64(31))) * _MIXER + second


@lru_cache(maxsize=1 << 16)
def _lower_letter(code: int) -> int:
    """The lower-case form of a letter, else 0. Combining marks are letters, as Indic vowels need."""
    character = chr(code)
    if unicodedata.category(character)[0] not in "LM":
        return 0
    return ord(character.lower()[0].replace("ς", "σ"))
