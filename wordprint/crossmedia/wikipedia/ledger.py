"""A run's dealings with the archive: what it holds already, and writing finds a batch at a time."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import orjson

from wordprint.archive import Store, biographies
from wordprint.archive.biographies import Biography
from wordprint.archive.directory import Directory
from wordprint.archive.opening import reading, writing
from wordprint.archive.people import speakers
from wordprint.archive.tombstones import Tombstones
from wordprint.crossmedia.wikipedia.choosing import Doubt
from wordprint.crossmedia.wikipedia.keeping import Find, Gathered, keep
from wordprint.crossmedia.wikipedia.pages import bare_name
from wordprint.transcripts.labels import person_key


class Ledger:
    """The archive is locked only while a batch is written, never while pages are fetched or cleaned."""

    def __init__(self, folder: Path, *, replace: bool) -> None:
        self._folder = folder
        self.replace = replace
        self.report = Gathered()
        self.speakers: dict[str, str] = {}
        """The name of everyone who speaks in the archive, by their key."""
        self.directory = Directory([], [])
        self.lookups: dict[str, str | None] = {}
        self._years: dict[str, int | None] = {}
        if Store.exists(self._folder):
            with reading(folder) as store:
                self.directory = Directory.kept_in(store)
                for name, own in speakers(store, self.directory).items():
                    self.speakers[person_key(name)] = name
                    self._years[person_key(name)] = min(
                        (int(it.date[:4]) for it in own if it.date), default=None
                    )
                self.lookups = biographies.lookups(store)

    def first_heard(self, name: str) -> int | None:
        return self._years.get(person_key(name))

    def stored(self, names: Iterable[str]) -> dict[str, Biography]:
        if not Store.exists(self._folder):
            return {}
        with reading(self._folder) as store:
            return {
                name: found for name in names if (found := biographies.of_person(store, self.directory, name))
            }

    def write(self, outcomes: Iterable[Find | Doubt]) -> list[Doubt | None]:
        """Keep the finds and report it all. For each outcome, the doubt that remains."""
        outcomes = list(outcomes)
        doubts = [each if isinstance(each, Doubt) else None for each in outcomes]
        if finds := [(place, each) for place, each in enumerate(outcomes) if isinstance(each, Find)]:
            with writing(self._folder, create=True) as store, store.transaction():
                tombstones = Tombstones(store, self.directory)
                for place, find in finds:
                    if _may_be_forgotten(tombstones, find):
                        self.report.forgotten.append(find.biography.name)
                    elif isinstance(change := keep(store, find, self.directory, replace=self.replace), Doubt):
                        doubts[place] = change
                    else:
                        self.report.note(find, change)
        self.report.doubts += filter(None, doubts)
        return doubts

    def remember(self, lookups: Mapping[str, str | None]) -> None:
        if lookups:
            with writing(self._folder, create=True) as store:
                is_forgotten = Tombstones(store, self.directory).person
                allowed = {
                    question: doubt
                    for question, doubt in lookups.items()
                    if not any(map(is_forgotten, orjson.loads(question)))
                }
                biographies.keep_lookups(store, allowed)
            self.lookups |= lookups

    def forget(self, questions: Iterable[str]) -> None:
        if known := [question for question in questions if question in self.lookups]:
            with writing(self._folder, create=True) as store:
                biographies.drop_lookups(store, known)


def _may_be_forgotten(tombstones: Tombstones, find: Find) -> bool:
    """Nothing tells whether `Al Ng (poet)` is the Al Ng who was forgotten, until someone names him."""
    name = find.biography.name
    return bool(tombstones.person(name) or (find.is_unclaimed and tombstones.person(bare_name(name))))
