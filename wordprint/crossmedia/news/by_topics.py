"""The names study's method: p(name | recording) = sum over topics t of p(name | t) p(t | recording).

It is averaged over a few chains of the sampler, each of which finds topics of its own.
"""

import datetime
from collections import Counter
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wordprint.crossmedia.news.corpus import Corpus
from wordprint.crossmedia.news.options import VocabularyOptions
from wordprint.crossmedia.news.topic_model import Training, mixture
from wordprint.errors import WordprintError
from wordprint.indexer.bags import Floats
from wordprint.indexer.words import Indices, Words
from wordprint.progress import Progress

_LEAST_COUNT = 3
_MOST_SHARE_OF_ARTICLES, _ARTICLES_ALWAYS_ALLOWED = 0.05, 100


class ByTopics:
    def __init__(
        self, corpus: Corpus, names: Indices, options: VocabularyOptions, cache: Path, progress: Progress
    ) -> None:
        self._language = corpus.language
        lemmas = [
            word.lower() if is_name else self._lemma(word)
            for word, is_name in zip(corpus.spellings, corpus.is_name, strict=True)
        ]
        self._lemmas = dict(zip(map(str.lower, corpus.spellings), lemmas, strict=True))
        distinct = sorted(set(lemmas))
        numbers = {lemma: number for number, lemma in enumerate(distinct)}
        lemma_of_column = np.array([numbers[lemma] for lemma in lemmas], np.int32)
        running = lemma_of_column[corpus.columns]

        kept = _topical(running, corpus) & np.array([bool(lemma) for lemma in distinct], bool)
        # Names stay however rare: most of those that a recording needs are in one or two articles.
        kept[lemma_of_column[corpus.is_name]] = True
        if not kept.any():
            raise WordprintError("The articles are too short to learn topics from: add more of them.")
        self._rows = {lemma: row for row, lemma in enumerate(compress(distinct, kept))}
        rows, used = np.cumsum(kept, dtype=np.int32) - 1, kept[running]
        training = Training(rows[running[used]], corpus.rows[used], options.topics, options.seed)
        self._chains = training.kept_in(cache, progress)
        self._name_topics = self._chains.take(rows[lemma_of_column[names]], axis=1)

    def scores(self, words: Words, date: datetime.date | None) -> Floats:
        said = (words.span(place, place + 1).lower() for place in range(len(words)))
        lemmas = (self._lemmas[word] if word in self._lemmas else self._lemma(word) for word in said)
        counts = Counter(self._rows[lemma] for lemma in lemmas if lemma in self._rows)
        if not counts:
            return np.zeros(self._name_topics.shape[1])
        mixtures = (mixture(chain[list(counts)], np.array(list(counts.values()))) for chain in self._chains)
        return np.mean([names @ own for names, own in zip(self._name_topics, mixtures, strict=True)], axis=0)

    def _lemma(self, word: str) -> str:
        """Empty for a word that says nothing of a topic."""
        lemma, stop_words = self._language.lemma(word).lower(), self._language.stop_words
        return "" if len(word) < 2 or word in stop_words or lemma in stop_words else lemma


def _topical(running: NDArray[np.int32], corpus: Corpus) -> NDArray[np.bool_]:
    """The lemmas that are neither too rare to learn from nor in articles on every subject."""
    counts = np.bincount(running)
    by_article = csr_array(
        (np.ones(len(running), bool), (running, corpus.rows)), (len(counts), len(corpus.days))
    )
    most = max(_ARTICLES_ALWAYS_ALLOWED, _MOST_SHARE_OF_ARTICLES * len(corpus.days))
    return (counts >= _LEAST_COUNT) & (np.diff(by_article.indptr) <= most)
