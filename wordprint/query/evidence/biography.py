"""Biographies: does this label speak of what is written about that person?"""

from collections.abc import Iterable

import numpy as np

from wordprint.indexer.engines.protocol import AsStored
from wordprint.query.answers import Clue
from wordprint.query.candidates import Candidate, Pool
from wordprint.query.evidence.protocol import Evidence, Findings
from wordprint.query.index_reader import IndexReader
from wordprint.query.question import Question

_FIELD = AsStored("biography_phrases")
_DEPTH = 20
_HALF_TRUST_WORDS = 1000
_SLOPE, _MOST_LOG_RATIO = 2.2, 6.5
"""The slope is fitted on French deputies. The limit is low, as a biographer speaks of the same things."""
_SHARED_PHRASES = 6


class BiographyMatch(Evidence):
    name = "biography"

    def __init__(self, question: Question, reader: IndexReader) -> None:
        super().__init__(question, reader)
        self._queries = [
            reader.biographies.query(reader.biography_phrases, speech.phrases.damped())
            for speech in question.tokens.speech
        ]
        found = reader.full_engine.search(_FIELD, self._queries, _DEPTH)
        # A score of 0 is what a stranger's speech gets.
        self._hits = [[(document, score) for document, score in hits if score > 0] for hits in found]

    @classmethod
    def applies_to(cls, question: Question, reader: IndexReader) -> bool:
        return bool(reader.subjects)

    def proposals(self) -> Iterable[Candidate]:
        return [self._reader.subjects[document] for hits in self._hits for document, _ in hits]

    def weigh(self, pool: Pool) -> Findings:
        reader = self._reader
        scores = np.zeros((len(self._hits), len(pool)))
        for label, hits in enumerate(self._hits):
            for document, score in hits:
                scores[label, pool.columns[reader.subjects[document]]] = score
        found = scores > 0
        # In a short speech, one rare phrase can match by accident.
        scores *= np.sqrt(self._tokens.lengths / (self._tokens.lengths + _HALF_TRUST_WORDS))[:, None]
        log_ratios = _MOST_LOG_RATIO * np.tanh(_SLOPE * np.arcsinh(scores) / _MOST_LOG_RATIO)
        count = len(reader.names) - len(reader.people.names)
        unheard = np.array([each.person is None and reader.knows(each.name) for each in pool.candidates])
        # These are the same for all who are unheard, who therefore stay in the order of their scores.
        features = {
            "unheard": 3 * unheard,
            "unheard_count": unheard * np.log1p(count) / 2,
            "unheard_best": unheard * log_ratios.max(axis=1, keepdims=True) / 2,
            "unheard_share": 3 * pool.is_archived * count / (len(reader.names) + 10),
        }
        return Findings(features, found, log_ratios)

    def ranking(self, depth: int) -> list[list[str]]:
        found = self._reader.full_engine.search(_FIELD, self._queries, depth)
        return [[self._reader.subjects[document].name for document, _ in hits] for hits in found]

    def clues(self, label: int, candidate: Candidate) -> list[Clue]:
        reader, query = self._reader, self._queries[label]
        documents = [document for document, _ in self._hits[label] if reader.subjects[document] == candidate]
        if not documents:
            return []
        columns, weights = query.columns[:-1], query.weights[:-1]
        shares = reader.full_engine.values(_FIELD.field, np.array(documents), columns)[0] * weights
        best = np.argsort(-shares, kind="stable")[: 3 * _SHARED_PHRASES]
        terms = reader.biography_phrases.terms[columns[best[shares[best] > 0]]]
        if not (phrases := self._tokens.spell(label, terms, _SHARED_PHRASES)):
            return []
        return [Clue("biography", f"also in the biography: {', '.join(phrases)}", phrases=phrases)]
