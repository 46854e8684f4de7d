"""A run's dealings with the archive: what it holds already, and writing finds a batch at a time."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import orjson

from wordprint.archive import Store, biographies
from wordprint.archive.aliases import Aliases
from wordprint.archive.biographies import Biography
from wordprint.archive.forgotten import is_forgotten
from wordprint.archive.locking import reading, writing
from wordprint.archive.people import person_names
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
        self.aliases = Aliases([], [])
        self.lookups: dict[str, str | None] = {}
        self._years: dict[str, int | None] = {}
        if Store.exists(self._folder):
            with reading(folder) as store:
                self._years = biographies.years_heard(store)
                self.speakers = {key: name for key, name in person_names(store).items() if key in self._years}
                self.aliases = Aliases.kept_in(store)
                self.lookups = biographies.lookups(store)

    def first_heard(self, name: str) -> int | None:
        return self._years.get(person_key(name))

    def stored(self, names: Iterable[str]) -> dict[str, Biography]:
        if not Store.exists(self._folder):
            return {}
        with reading(self._folder) as store:
            return {name: found for name in names if (found := biographies.of_person(store, name))}

    def write(self, outcomes: Iterable[Find | Doubt]) -> list[Doubt | None]:
        """Keep the finds and report it all. For each outcome, the doubt that remains."""
        outcomes = list(outcomes)
        doubts = [each if isinstance(each, Doubt) else None for each in outcomes]
        if finds := [(place, each) for place, each in enumerate(outcomes) if isinstance(each, Find)]:
            with writing(self._folder, create=True) as store, store.transaction():
                for place, find in finds:
                    if _may_be_forgotten(store, find):
                        self.report.forgotten.append(find.biography.name)
                    elif isinstance(change := keep(store, find, self.aliases, replace=self.replace), Doubt):
                        doubts[place] = change
                    else:
                        self.report.note(find, change)
        self.report.doubts += filter(None, doubts)
        return doubts

    def remember(self, lookups: Mapping[str, str | None]) -> None:
        if lookups:
            with writing(self._folder, create=True) as store:
                allowed = {
                    question: doubt
                    for question, doubt in lookups.items()
                    if not any(part and is_forgotten(store, part) for part in orjson.loads(question))
                }
                biographies.keep_lookups(store, allowed)
            self.lookups |= lookups

    def forget(self, questions: Iterable[str]) -> None:
        if known := [question for question in questions if question in self.lookups]:
            with writing(self._folder, create=True) as store:
                biographies.drop_lookups(store, known)


def _may_be_forgotten(store: Store, find: Find) -> bool:
    """Nothing tells whether `Al Ng (poet)` is the Al Ng who was forgotten, until someone names him."""
    name = find.biography.name
    return is_forgotten(store, name) or (find.is_unclaimed and is_forgotten(store, bare_name(name)))
