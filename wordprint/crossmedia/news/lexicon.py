"""The words that a recogniser knows."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wordprint.errors import WordprintError
from wordprint.indexer.lookup import locate
from wordprint.indexer.words import Terms, Words, split_words
from wordprint.transcripts import Recording, read_text
from wordprint.transcripts.values import nfc


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Words in any case. `Jean-Luc` is two of them."""

    terms: Terms

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        distinct = (np.unique(words_in(text).terms) for text in texts)
        return cls(np.unique(np.concatenate([np.empty(0, np.uint64), *distinct])))

    @classmethod
    def read(cls, path: Path | str, encoding: str | None = None) -> Self:
        """Every word in a file, so that a list, a pronouncing dictionary and running text all serve."""
        lexicon = cls.of([read_text(path, encoding)])
        if not len(lexicon.terms):
            raise WordprintError(f"{path} holds no words: list the recogniser's words in it, one a line.")
        return lexicon

    def has(self, terms: Terms) -> NDArray[np.bool_]:
        return locate(terms, self.terms)[1]


def words_in(text: str) -> Words:
    return split_words(nfc(text))


def speech_of(recording: Recording) -> str:
    return "\n".join(turn.text for turn in recording.whole_turns())
