"""Titles and descriptions: they name guests in the right spelling, and many who are only talked about."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

import numpy as np

from wordprint.query.answers import Clue
from wordprint.query.candidates import Candidate, Pool, best_few
from wordprint.query.evidence.protocol import Evidence, Findings
from wordprint.query.index_reader import IndexReader
from wordprint.query.names.contexts import Contexts, class_number
from wordprint.query.names.notes import TITLE
from wordprint.query.names.roster import Link, Roster
from wordprint.query.question import Question

_SHORTLISTED = 6


class ShowNotes(Evidence):
    name = "notes"

    def __init__(self, question: Question, reader: IndexReader) -> None:
        super().__init__(question, reader)
        assert question.notes
        self._notes = question.notes

    @classmethod
    def applies_to(cls, question: Question, reader: IndexReader) -> bool:
        return bool(question.notes and question.notes.people)

    def proposals(self) -> Iterable[Candidate]:
        return self._notes.people

    def weigh(self, pool: Pool) -> Findings:
        tokens, mentions, people = self._notes.tokens, self._notes.mentions, self._notes.people
        full, short = np.zeros((2, len(mentions), len(pool)))
        roster = Roster([person.name for person in people])
        for place, words in enumerate(mentions.spoken):
            for number, link in roster.links(words).items():
                (full if link <= Link.NEAR_FULL else short)[place, pool.columns[people[number]]] = 1

        contexts = Contexts.of(tokens, mentions)
        before, after = contexts.list_cue, contexts.cue_after
        is_guest = np.isin(before, [class_number(it) for it in ("accompanies", "welcomes")])
        is_guest |= after == class_number("welcomed")
        signs = {
            "named": np.ones(len(mentions)),
            "in_title": tokens.word_labels[mentions.firsts] == tokens.labels.index(TITLE),
            "guest": is_guest,
            "spoken_of": np.isin(before, [class_number(it) for it in ("speaks_of", "refers")]),
            "possessive": mentions.is_possessive,
        }
        features = {name: 1.5 * np.log1p(sign @ full) for name, sign in signs.items()}
        is_named = features["named"] > 0
        features["short"] = np.log1p(short.sum(axis=0))
        features["people"] = is_named * np.log(len(people))
        features["unnamed_newcomer"] = ~is_named & ~pool.is_archived
        features["other_guests"] = ~is_named * np.log1p(is_guest @ full.any(axis=1))
        standing = features["named"] + features["in_title"] + features["guest"] + features["short"]
        return Findings(features, best_few(standing, _SHORTLISTED, above=0))

    def clues(self, label: int, candidate: Candidate) -> list[Clue]:
        if candidate not in self._notes.people:
            return []
        mentions, roster = self._notes.mentions, Roster([candidate.name])
        own = [at for at, words in enumerate(mentions.spoken) if len(words) > 1 and roster.links(words)]
        quotes = self._notes.tokens.quotes(zip(mentions.firsts[own], mentions.stops[own], strict=True))
        return [
            replace(quote, kind=self.name, text=f"in the {quote.speaker}: “{quote.text}”", speaker=None)
            for quote in islice(quotes, 1)
        ]
