"""Biographies: weak evidence, which can suggest a name or cast doubt on one, but never give one."""

from collections.abc import Mapping

import numpy as np

from wordprint.indexer.biographies import notable_score, reliability
from wordprint.indexer.engines.protocol import AsStored, Hits
from wordprint.query.answers import Clue
from wordprint.query.candidates import SOMEONE_ELSE, Candidate
from wordprint.query.index_reader import BiographyIndex
from wordprint.query.tokenized import TokenizedRecording

FIELD = "biography_phrases"
MOST_BELIEF = 0.6
"""However well a biography matches, it alone makes a name worth reviewing and no more."""
_MOST_DOUBT = 10
_SMALL_ARCHIVE = 100
_PASSING_MENTION = 0.01
_DEPTH = 20
_SHARED_PHRASES = 6


class BiographyEvidence:
    def __init__(self, tokens: TokenizedRecording, biography_index: BiographyIndex) -> None:
        self._tokens, self._biography_index = tokens, biography_index
        self._vocabulary = biography_index.phrases
        self._queries = [
            biography_index.biographies.query(self._vocabulary, speech.phrases.damped())
            for speech in tokens.speech
        ]
        self._hits = self.hits(_DEPTH)

    def hits(self, depth: int) -> list[Hits]:
        return self._biography_index.engine.search(AsStored(FIELD), self._queries, depth)

    def revised(self, label: int, probabilities: Mapping[Candidate, float]) -> dict[Candidate, float]:
        hits, words = self._hits[label], self._tokens.lengths[label]
        biographies, scores = self._biography_index.biographies, hits.scores * reliability(words)
        # It takes less to doubt a name than to suggest one.
        hints, odds = (
            np.exp(np.minimum(scores - bar, 50))
            for bar in (notable_score(len(biographies.names)), biographies.luck)
        )
        # A stranger is likelier than calibration supposed if a biography matches closely, and the more
        # people the archive expects but has never heard.
        doubt = (1 + hints.sum()) * (
            1 + len(self._biography_index.unheard) / max(self._biography_index.heard, _SMALL_ARCHIVE)
        )
        strangers = probabilities[SOMEONE_ELSE] * min(doubt, _MOST_DOUBT)
        belief = probabilities[SOMEONE_ELSE] * min(1 + odds.sum(), _MOST_DOUBT) * MOST_BELIEF
        shares = belief * odds / (1 + odds.sum())
        # Someone never heard, whose name is only dropped in passing, stands or falls by their biography.
        revised = {
            candidate: probability
            for candidate, probability in probabilities.items()
            if probability > _PASSING_MENTION or candidate not in self._biography_index.unheard
        } | {SOMEONE_ELSE: strangers - shares.sum()}
        for document, share in zip(hits.people.tolist(), shares.tolist(), strict=True):
            subject = self._biography_index.subjects[document]
            revised[subject] = revised.get(subject, 0.0) + share
        total = sum(revised.values())
        return {candidate: value / total for candidate, value in revised.items()}

    def clues(self, label: int, candidate: Candidate) -> list[Clue]:
        documents = [
            each
            for each in self._hits[label].people.tolist()
            if self._biography_index.subjects[each] == candidate
        ]
        if not documents:
            return []
        columns, weights = self._queries[label].columns[:-1], self._queries[label].weights[:-1]
        shares = self._biography_index.engine.values(FIELD, np.array(documents), columns)[0] * weights
        best = np.argsort(-shares, kind="stable")[: 3 * _SHARED_PHRASES]
        terms = self._vocabulary.terms[columns[best[shares[best] > 0]]]
        phrases = self._tokens.spell(label, terms, _SHARED_PHRASES)
        return (
            [Clue("biography", f"also in the biography: {', '.join(phrases)}", phrases=phrases)]
            if phrases
            else []
        )
