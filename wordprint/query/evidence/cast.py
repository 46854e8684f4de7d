"""The guest list: strong evidence, though someone may be missing from it, or may never have come."""

from collections.abc import Iterable

import numpy as np

from wordprint.query.answers import Clue
from wordprint.query.candidates import Candidate, Pool
from wordprint.query.evidence.protocol import Evidence, Findings
from wordprint.query.index_reader import IndexReader
from wordprint.query.question import Question


class Cast(Evidence):
    name = "cast"

    def __init__(self, question: Question, reader: IndexReader) -> None:
        super().__init__(question, reader)
        self._labels, self._listed = len(question.tokens.labels), set(question.cast)

    @classmethod
    def applies_to(cls, question: Question) -> bool:
        return bool(question.cast)

    def proposals(self) -> Iterable[Candidate]:
        return self._listed

    def weigh(self, pool: Pool) -> Findings:
        listed = np.array([candidate in self._listed for candidate in pool.candidates])
        newcomers = listed & ~pool.is_archived
        features = {
            "listed": listed,
            "unlisted": ~listed,
            "listed_newcomer": newcomers,
            "newcomers": np.log1p(newcomers.sum()),
            "length": np.log(len(self._listed) / self._labels),
        }
        return Findings(features, listed)

    def clues(self, label: int, candidate: Candidate) -> list[Clue]:
        return [Clue("cast", "on the guest list")] if candidate in self._listed else []
