"""From a recording to the new names that are likely in it, best first."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordprint.crossmedia.news.by_context import ByContext
from wordprint.crossmedia.news.by_topics import ByTopics
from wordprint.crossmedia.news.corpus import Corpus
from wordprint.crossmedia.news.lexicon import Lexicon, speech_of, words_in
from wordprint.crossmedia.news.options import VocabularyOptions
from wordprint.indexer.arrays import one_thread
from wordprint.progress import Progress
from wordprint.transcripts import Recording


@dataclass(frozen=True, slots=True)
class NewName:
    name: str
    score: float
    """With `lda`, p(name | recording). By default, its share of the scores of all the new names."""


@dataclass(frozen=True, slots=True)
class NewNames:
    recording: str
    names: list[NewName]


class NameRanker:
    """Takes seconds to make, and milliseconds for each recording."""

    def __init__(
        self, corpus: Corpus, lexicon: Lexicon, options: VocabularyOptions, cache: Path, progress: Progress
    ) -> None:
        columns = corpus.new_names(lexicon)
        self.names = [corpus.spellings[column] for column in columns]
        self.options = options
        self._method = (
            ByTopics(corpus, columns, options, cache, progress)
            if options.method == "lda"
            else ByContext(corpus, columns)
        )

    def rank(self, recording: Recording) -> NewNames:
        """A recording that shares no word with the articles gets no names."""
        with one_thread():
            scores = self._method.scores(words_in(speech_of(recording)), recording.date)
        best = np.argsort(-scores, kind="stable")[: min(self.options.top, np.count_nonzero(scores))]
        shown = scores[best] / (scores.sum() if self.options.method == "default" else 1)
        names = [NewName(self.names[at], score) for at, score in zip(best, shown.tolist(), strict=True)]
        return NewNames(recording.id, names)
