"""Lists of who takes part: strong evidence, though someone may be missing, or may never have come."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

import numpy as np

from wordprint.query.answers import Clue
from wordprint.query.candidates import Candidate, Pool
from wordprint.query.evidence.protocol import Evidence, Findings
from wordprint.query.index_reader import IndexReader
from wordprint.query.question import Question


class Cast(Evidence):
    name = "cast"
    _account: ClassVar = "on the guest list"

    def __init__(self, question: Question, reader: IndexReader) -> None:
        super().__init__(question, reader)
        self._listed = set(self._list(question))

    @staticmethod
    def _list(question: Question) -> Sequence[Candidate]:
        return question.cast

    @classmethod
    def applies_to(cls, question: Question, reader: IndexReader) -> bool:
        return bool(cls._list(question))

    def proposals(self) -> Iterable[Candidate]:
        return self._listed

    def weigh(self, pool: Pool) -> Findings:
        labels = len(self._tokens.labels)
        listed = np.array([candidate in self._listed for candidate in pool.candidates])
        newcomers = listed & ~pool.is_archived
        features = {
            "listed": listed,
            "unlisted": ~listed,
            "listed_newcomer": newcomers,
            "newcomers": np.log1p(newcomers.sum()),
            "opens": listed * (np.arange(labels) == 0)[:, None],
            "length": np.log(len(self._listed) / labels),
        }
        return Findings(features, listed)

    def clues(self, label: int, candidate: Candidate) -> list[Clue]:
        return [Clue(Cast.name, self._account)] if candidate in self._listed else []


class Regulars(Cast):
    """A show's regulars have weights of their own, as they say nothing of who else is there."""

    name = "regulars"
    _account = "a regular of this show"

    @staticmethod
    def _list(question: Question) -> Sequence[Candidate]:
        return question.regulars
