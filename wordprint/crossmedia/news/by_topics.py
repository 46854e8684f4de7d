"""The names study's method: p(name | recording) = sum over topics t of p(name | t) p(t | recording)."""

import datetime
from collections import Counter
from pathlib import Path

import numpy as np

from wordprint.crossmedia.news.corpus import Corpus
from wordprint.crossmedia.news.options import VocabularyOptions
from wordprint.crossmedia.news.topic_model import Training, mixture
from wordprint.errors import WordprintError
from wordprint.indexer.bags import Floats
from wordprint.indexer.words import Indices, Words
from wordprint.progress import Progress

_LEAST_COUNT = 3


class ByTopics:
    def __init__(
        self, corpus: Corpus, names: Indices, options: VocabularyOptions, shelf: Path, progress: Progress
    ) -> None:
        self._language = corpus.language
        lemmas = [
            word.lower() if is_name else self._lemma(word)
            for word, is_name in zip(corpus.spellings, corpus.is_name, strict=True)
        ]
        self._lemmas = dict(zip(map(str.lower, corpus.spellings), lemmas, strict=True))
        counts: Counter[str] = Counter()
        for lemma, count in zip(lemmas, np.bincount(corpus.columns).tolist(), strict=True):
            counts[lemma] += count
        # Names stay however rare: most of those that a recording needs are in one or two articles.
        kept = {lemma for lemma, count in counts.items() if lemma and count >= _LEAST_COUNT}
        kept |= {lemmas[column] for column in np.flatnonzero(corpus.is_name)}
        if not kept:
            raise WordprintError("The articles are too short to learn topics from: add more of them.")
        self._rows = {lemma: row for row, lemma in enumerate(sorted(kept))}

        row_of_column = np.array([self._rows.get(lemma, -1) for lemma in lemmas], np.int32)
        running = row_of_column[corpus.columns]
        training = Training(running[running >= 0], corpus.rows[running >= 0], options.topics, options.seed)
        self._word_topics = training.kept_in(shelf, progress)
        self._name_topics = self._word_topics[row_of_column[names]]

    def scores(self, words: Words, date: datetime.date | None) -> Floats:
        said = (words.span(place, place + 1).lower() for place in range(len(words)))
        lemmas = (self._lemmas[word] if word in self._lemmas else self._lemma(word) for word in said)
        counts = Counter(self._rows[lemma] for lemma in lemmas if lemma in self._rows)
        if not counts:
            return np.zeros(len(self._name_topics))
        return self._name_topics @ mixture(self._word_topics[list(counts)], np.array(list(counts.values())))

    def _lemma(self, word: str) -> str:
        """Empty for a word that says nothing of a topic."""
        lemma, stop_words = self._language.lemma(word).lower(), self._language.stop_words
        return "" if len(word) < 2 or word in stop_words or lemma in stop_words else lemma
