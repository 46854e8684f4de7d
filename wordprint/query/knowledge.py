"""What an index knows, unpacked once for all the recordings that are asked about."""

from functools import cache, cached_property
from pathlib import Path

import numpy as np

from wordprint.indexer.appearances import Appearances
from wordprint.indexer.bags import Bag
from wordprint.indexer.catalogue import Catalogue
from wordprint.indexer.documents import People
from wordprint.indexer.engine import Engine
from wordprint.indexer.style import ProfileLengths, StyleSpace
from wordprint.indexer.vocabulary import Vocabulary
from wordprint.query.candidates import Candidate
from wordprint.query.names.cues import Cues
from wordprint.query.names.mentions import Spelling
from wordprint.query.names.roster import Link, Roster, spoken
from wordprint.transcripts.labels import display_name, person_key

SHIPPED_WEIGHTS = Path(__file__).with_name("shipped.npz")


@cache
def shipped() -> Catalogue:
    """The fitted parts that serve an archive too small to fit its own."""
    return Catalogue(dict(np.load(SHIPPED_WEIGHTS)))


class Knowledge:
    def __init__(self, engine: Engine, fitted: Catalogue | None = None) -> None:
        self.engine = engine
        catalogue = engine.catalogue
        self.fitted = fitted or (catalogue if catalogue.has("cues") else shipped())
        self.cues = self.fitted.part("cues", Cues)
        self.people = catalogue.part("people", People)
        self.appearances = catalogue.part("appearances", Appearances)
        self.phrases = catalogue.part("phrases", Vocabulary)
        self.style = catalogue.part("style", StyleSpace)
        self.style_lengths = catalogue.part("style_lengths", ProfileLengths)
        self.spelling = Spelling(catalogue.part("words", Vocabulary), catalogue.part("lower_case", Bag))

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.people.names)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {person_key(name): number for number, name in enumerate(self.people.names)}

    def numbered(self, person: int) -> Candidate:
        return Candidate(self.people.names[person], int(person))

    def candidate(self, name: str, *, loosely: bool = True) -> Candidate:
        """Whom a written name stands for: if `loosely`, with or without a title or a middle name."""
        if (person := self._numbers.get(person_key(name))) is not None:
            return self.numbered(person)
        words = spoken(name) if loosely else ()
        same = (
            [person for person, link in self.roster.links(words).items() if link == Link.FULL]
            if words
            else []
        )
        return self.numbered(same[0]) if len(same) == 1 else Candidate(display_name(name))
