"""Putting biographies in the store without ever mixing two people up, and the report of a run."""

import textwrap
from collections import Counter
from dataclasses import dataclass, field, replace

from wordprint.archive import Store, biographies
from wordprint.archive.biographies import Biography
from wordprint.archive.directory import Directory
from wordprint.archive.indexing import Change
from wordprint.crossmedia.wikipedia.choosing import Doubt, maybe_known
from wordprint.crossmedia.wikipedia.pages import Page, is_same_page
from wordprint.crossmedia.wikipedia.wanted import Wanted
from wordprint.transcripts.labels import person_key

_OPENING_CHARACTERS = 160


@dataclass(frozen=True)
class Find:
    biography: Biography
    is_pinned: bool = False
    """The user chose this page, so it takes the place of any other."""
    is_matched: bool = False
    """The page was looked up by name, so the user should see whom it is about."""
    is_given: bool = False
    """Its file says that it is this person's."""

    @property
    def is_unclaimed(self) -> bool:
        """Nobody said whose page it is, so the person goes by its title."""
        return not (self.is_matched or self.is_given)


@dataclass(frozen=True)
class Match:
    name: str
    change: Change
    title: str | None
    url: str | None
    opening: str


@dataclass
class Gathered:
    """What a run did."""

    changes: Counter[Change] = field(default_factory=Counter)
    matches: list[Match] = field(default_factory=list)
    """The biographies that were looked up by name."""
    doubts: list[Doubt] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """Files that could not be read, or why the wiki could not be."""
    other_pages: int = 0
    """How many redirects, and pages of a dump that are not about people, were passed over."""
    pseudonyms: list[str] = field(default_factory=list)
    """The archive's people who were not looked up, for want of a full name."""
    forgotten: list[str] = field(default_factory=list)
    """Those whose biographies were left out because the archive has forgotten them."""

    def note(self, find: Find, change: Change) -> None:
        self.changes[change] += 1
        if find.is_matched:
            it = find.biography
            opening = textwrap.shorten(
                it.text[:1000].partition("\n")[0], _OPENING_CHARACTERS, placeholder="…"
            )
            self.matches.append(Match(it.name, change, it.title, it.url, opening))


def find_of(wanted: Wanted, verdict: Page | Doubt) -> Find | Doubt:
    if isinstance(verdict, Doubt):
        return verdict
    return Find(
        verdict.biography_of(wanted.name),
        is_pinned=bool(wanted.title),
        is_matched=True,
        is_given=verdict.is_given_to(wanted.name),
    )


def keep(store: Store, find: Find, directory: Directory, *, replace: bool) -> Change | Doubt:
    new = find.biography
    old, person = biographies.of_person(store, directory, new.name), directory.resolve(new.name)
    is_former_name = find.is_unclaimed and person_key(person) != person_key(new.name)
    if old and not (replace or find.is_pinned):
        if not is_same_page(old, new):
            reason = (
                f"the archive already has “{old.title}” from {old.url or 'a file'}; give --replace or a pin"
            )
            return (
                maybe_known(new.name, person)
                if is_former_name
                else Doubt(new.name, reason, (str(new.title),))
            )
        if old.revision and new.revision and new.revision < old.revision:
            return "unchanged"

    if find.is_given and not (find.is_pinned or (find.is_matched and new.url)):
        return _put(store, new, old)  # others may have its title, which can be no more than a job
    for other in biographies.with_title(store, new.title):
        if directory.is_same(other.name, new.name) or not is_same_page(other, new):
            continue
        if find.is_unclaimed:
            return "unchanged"  # someone has already claimed this page
        if find.is_pinned and other.name == other.title and not directory.person(other.name):
            biographies.remove(store, other.name)  # the page stood in for the person who now claims it
        elif not (find.is_pinned or old):
            return Doubt(
                new.name, f"“{new.title}” is already the biography of {other.name}", (str(new.title),)
            )
    if is_former_name and not old:
        return maybe_known(new.name, person)
    return _put(store, new, old)


def _put(store: Store, new: Biography, old: Biography | None) -> Change:
    if old and replace(new, name=old.name) == old:
        return "unchanged"
    biographies.put(store, new, old)
    return "replaced" if old else "added"
