"""What the dictionaries named in `languages` know of a word. Words of other languages stay as they are."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from wordprint.languages import word_list

_LEAST_SHARE_OF_STOP_WORDS = 0.05


@dataclass(frozen=True)
class Language:
    """The language of some texts, or their languages. It is asked about words in lower case."""

    codes: tuple[str, ...]

    @classmethod
    def of(cls, counts: Mapping[str, int]) -> Self:
        """Told by the stop words that only one of the languages has."""
        codes, least = word_list("news.dictionary"), _LEAST_SHARE_OF_STOP_WORDS * sum(counts.values())
        own = {it: cls((it,)).stop_words - cls(tuple(set(codes) - {it})).stop_words for it in codes}
        return cls(tuple(code for code in own if sum(counts.get(word, 0) for word in own[code]) > least))

    @cached_property
    def stop_words(self) -> frozenset[str]:
        from stopwordsiso import stopwords

        return frozenset(stopwords(self.codes))

    def lemma(self, word: str) -> str:
        import simplemma

        return simplemma.lemmatize(word, self.codes) if self.codes else word

    def is_common(self, word: str) -> bool:
        """Whether the dictionary has the word, and not as a name."""
        import simplemma

        return bool(self.codes) and simplemma.is_known(word, self.codes) and self.lemma(word).islower()
