"""The lists in `languages` that are about spoken names, as terms."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from wordprint.indexer.words import Terms, split_words
from wordprint.languages import classes, word_list
from wordprint.query.names.phrases import Phrases
from wordprint.transcripts.labels import folded_words


@dataclass(frozen=True)
class WordLists:
    title_words: frozenset[str]
    titles: Terms
    particles: Terms
    common: Terms
    """Words that are no names, even where they open a sentence."""
    reporting: Terms
    supposing: Terms
    not_personal: frozenset[str]
    before: Phrases
    after: Phrases


@cache
def word_lists() -> WordLists:
    before, after = _cues("names.before"), _cues("names.after")
    cue_openers = np.array([phrase[0] for phrase in before], np.uint64)
    return WordLists(
        title_words=folded_words("names.titles"),
        titles=_terms("names.titles"),
        particles=_terms("names.particles"),
        common=np.union1d(_terms("names.openers"), cue_openers),
        reporting=_terms("names.reporting"),
        supposing=_terms("names.supposing"),
        not_personal=folded_words("names.not_personal"),
        before=Phrases.of({phrase[::-1]: kind for phrase, kind in before.items()}),
        after=Phrases.of(after),
    )


def _terms(key: str) -> Terms:
    return np.unique(split_words(" ".join(word_list(key))).terms)


def _cues(key: str) -> dict[tuple[int, ...], str]:
    return {tuple(split_words(phrase).terms.tolist()): kind for phrase, kind in classes(key).items()}
