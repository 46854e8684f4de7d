"""What an index knows, unpacked once for all the recordings that are asked about."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from wordprint.archive import Settings
from wordprint.archive.decision_log import DecisionLog, PublishedDecisions
from wordprint.archive.directory import Directory
from wordprint.errors import WordprintError
from wordprint.indexer.arrays import Floats, Indices, Terms, highest
from wordprint.indexer.biographies import Biographies
from wordprint.indexer.documents import Appearances, IndexedPeople, build_index
from wordprint.indexer.engines.embedded import EmbeddedEngine
from wordprint.indexer.engines.protocol import Engine
from wordprint.indexer.metadata import IndexMetadata, shipped
from wordprint.indexer.style import ProfileLengths, StyleSpace
from wordprint.indexer.vocabulary import Vocabulary
from wordprint.languages import any_of
from wordprint.query.candidates import Candidate
from wordprint.query.evidence.phrase_match import RatioField
from wordprint.query.names.cues import Cues
from wordprint.query.names.mentions import Capitalisation
from wordprint.query.names.roster import Link, Roster, Spoken, spoken
from wordprint.transcripts.labels import display_name, is_placeholder

_HALF_TRUST_WORDS = 100
_REGULARS = 6
_NOTE = re.compile(r"\s*\(.*|,\s*[a-z].*")
_SEVERAL = re.compile(rf" (?:{any_of('labels.conjunctions')}|&|/) |;|\w \S+, \S+ \w")


class _RosterWithAliases(Roster):
    """An alias counts only when it is said in full, and not where it is someone's present name."""

    def __init__(self, names: Sequence[str], directory: Directory) -> None:
        super().__init__(names)
        aliases = [(alias, number) for number, name in enumerate(names) for alias in directory.aliases(name)]
        self._aliases = {
            spoken(alias): number
            for alias, number in aliases
            if len(spoken(alias)) > 1 and not Roster.has_full_name(self, spoken(alias))
        }
        self._spellings = [alias for alias, _ in aliases]

    @cached_property
    def terms(self) -> Terms:
        return Roster([*self.names, *self._spellings]).terms if self._aliases else super().terms

    def has_full_name(self, words: Spoken) -> bool:
        return words in self._aliases or super().has_full_name(words)

    def links(self, words: Spoken) -> dict[int, Link]:
        links = super().links(words)
        return links | {self._aliases[words]: Link.FULL} if words in self._aliases else links


class IndexReader:
    """`source` restricts it to `speech` or to `biography`. Each part is fetched when it is first used."""

    def __init__(
        self, engine: Engine, fitted: IndexMetadata | None = None, source: str | None = None
    ) -> None:
        has_biographies = engine.metadata.has("biographies")
        if source == "biography" and not has_biographies:
            raise WordprintError("The archive has no biographies: add some with `wordprint wikipedia`.")
        self.settings = engine.metadata.part("settings", Settings)
        self.full_engine = engine
        self.engine = EmbeddedEngine(build_index([], self.settings)) if source == "biography" else engine
        """The one that is searched for speech."""
        metadata = self.engine.metadata
        self.fitted = fitted or (metadata if metadata.has("cues") else shipped())
        self.people = metadata.part("people", IndexedPeople)

        written_about = self.biographies.names if has_biographies and source != "speech" else []
        self.names = list(dict.fromkeys([*self.people.names, *written_about]))
        """Those who have been heard, by their numbers, and then those who have only a biography."""
        self._numbers = {name: number for number, name in enumerate(self.names)}
        self.subjects = {
            self.biographies.first + place: self.numbered(self._numbers[name])
            for place, name in enumerate(written_about)
        }
        """Whom each biography is about, by its document's number."""
        self._regulars: dict[str | None, list[Candidate]] = {}

    @cached_property
    def biographies(self) -> Biographies:
        return self.full_engine.metadata.part("biographies", Biographies)

    @cached_property
    def biography_phrases(self) -> Vocabulary:
        return self.full_engine.metadata.part("biography_phrases", Vocabulary)

    @cached_property
    def directory(self) -> Directory:
        """An index lists the spellings only of those who have more than their name."""
        metadata = self.full_engine.metadata
        listed = metadata.part("directory", Directory) if metadata.has("directory") else Directory([], [])
        return listed.only({*self.names, *listed.names})

    @cached_property
    def cues(self) -> Cues:
        return self.fitted.part("cues", Cues)

    @cached_property
    def trust(self) -> Floats:
        """Of each person's profile. It is a contrast, so it needs speech from them and from the others."""
        own, others = self.people.words, self.people.words.sum() - self.people.words
        return own / (own + _HALF_TRUST_WORDS) * others / (others + _HALF_TRUST_WORDS)

    @cached_property
    def appearances(self) -> Appearances:
        return self.engine.metadata.part("appearances", Appearances)

    @cached_property
    def phrases(self) -> RatioField:
        return RatioField(self.engine, "phrases")

    @cached_property
    def lead_ins(self) -> RatioField:
        return RatioField(self.engine, "lead_ins")

    @cached_property
    def style(self) -> StyleSpace:
        return self.engine.metadata.part("style", StyleSpace)

    @cached_property
    def style_lengths(self) -> ProfileLengths:
        return self.engine.metadata.part("style_lengths", ProfileLengths)

    @cached_property
    def spelling(self) -> Capitalisation:
        return Capitalisation(
            *(self.engine.metadata.part(name, Vocabulary) for name in ("words", "lower_case"))
        )

    @cached_property
    def roster(self) -> Roster:
        return _RosterWithAliases(self.names, self.directory)

    @cached_property
    def decisions(self) -> DecisionLog:
        metadata = self.full_engine.metadata
        made = metadata.part("decisions", PublishedDecisions).versions() if metadata.has("decisions") else []
        return DecisionLog.of(self.directory, made)

    @cached_property
    def _candidates(self) -> list[Candidate]:
        heard = len(self.people.names)
        return [Candidate(name, number if number < heard else None) for number, name in enumerate(self.names)]

    def numbered(self, number: int) -> Candidate:
        return self._candidates[number]

    def regulars(self, show: str | None) -> list[Candidate]:
        """Those who have been on a show most often."""
        if show not in self._regulars:
            past = self.appearances
            times = np.bincount(past.people[past.are_of(show)[past.recordings]]).astype(float)
            most = highest(times, _REGULARS).tolist()
            self._regulars[show] = [self.numbered(person) for person in most if times[person] > 1]
        return self._regulars[show]

    @cached_property
    def tenures(self) -> tuple[Indices, Indices]:
        """The first and the last recording of each person."""
        past, people = self.appearances, len(self.people.names)
        first, last = np.full(people, len(past.recording_days)), np.zeros(people, np.intp)
        np.minimum.at(first, past.people, past.recordings)
        np.maximum.at(last, past.people, past.recordings)
        return first, last

    def knows(self, name: str) -> bool:
        return name in self._numbers

    def candidate(self, name: str, *, loosely: bool = True) -> Candidate:
        """Whom a written name stands for: if `loosely`, with or without a title or a middle name."""
        person = name if name in self._numbers else self.directory.person(name)
        if person:
            return self.numbered(self._numbers[person]) if person in self._numbers else Candidate(person)
        links = self.roster.links(spoken(name)) if loosely and spoken(name) else {}
        same = [number for number, link in links.items() if link == Link.FULL]
        return self.numbered(same[0]) if len(same) == 1 else Candidate(display_name(name))

    def person(self, name: str) -> str:
        """The index's name for someone."""
        return self.candidate(name, loosely=False).name

    def guests(self, entries: Iterable[str]) -> list[Candidate]:
        """The people on a guest list. An entry that is not one person's whole name is passed over."""
        guests = []
        for entry in entries:
            guest = self.candidate(entry)
            if guest.name not in self._numbers:
                guest = self.candidate(_NOTE.sub("", entry))
            is_whole = len(spoken(guest.name)) != 1 and not _SEVERAL.search(guest.name)
            if guest.name in self._numbers or (is_whole and not is_placeholder(guest.name)):
                guests.append(guest)
        return list(dict.fromkeys(guests))
