"""Which names are one person's. The store keeps them as they were written, so a merge can be taken back."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, Self

from wordprint.archive.store import Store
from wordprint.transcripts.labels import (
    display_name,
    is_one_word,
    is_same_name,
    person_key,
    show_key,
    spelling_of,
)

_SCOPED = re.compile(r"(.+?) \(of (.+)\)")


class Renaming(NamedTuple):
    step: int
    source: str
    target: str
    is_merge: bool


def scoped(name: str, show: str | None) -> str:
    """A one-word name is a person within one show at most, so it goes with the show's name.

    >>> scoped("John", "Night Desk"), scoped("John Lee", "Night Desk")
    ('John (of Night Desk)', 'John Lee')
    """
    return f"{name} (of {show})" if show and is_one_word(name) and not _SCOPED.fullmatch(name) else name


def unscoped(name: str) -> tuple[str, str | None]:
    found = _SCOPED.fullmatch(name) if name.endswith(")") else None
    return (found[1], found[2]) if found and is_one_word(found[1]) else (name, None)


def key_of(name: str) -> tuple[str, str]:
    bare, show = unscoped(name)
    return person_key(bare), show_key(show)


def renamings(store: Store) -> list[Renaming]:
    return [Renaming(*row) for row in store.sql.execute("SELECT * FROM renamings ORDER BY step, source")]


@dataclass(frozen=True)
class Directory:
    """Each of the `spellings` stands for the person at its place in `names`. Nobody shares a name."""

    spellings: list[str]
    names: list[str]

    @classmethod
    def kept_in(cls, store: Store) -> Self:
        query = "SELECT name, show, is_written * number FROM speakers JOIN recordings ON number = recording"
        heard = [(scoped(name, show), number) for name, show, number in store.sql.execute(query)]
        return cls.of(heard, renamings(store))

    @classmethod
    def of(cls, heard: Iterable[tuple[str, int]], steps: Sequence[Renaming]) -> Self:
        """Each name is `heard` with the number of the recording in which it is a label, or with 0."""
        typed = [(name, 0) for step in steps for name in (step.source, step.target)]
        people = {spelling: own for own in _spelled_alike([*heard, *typed]) for spelling in own}
        chosen = {}
        for step in steps:
            kept, other = people[step.target], people[step.source]
            if kept is not other:
                kept += other
                people |= dict.fromkeys(other, kept)
            chosen[kept[0]] = step.target
        groups = {own[0]: own for own in people.values()}
        bearers = Counter(key for own in groups.values() for key in {key_of(each)[0] for each in own})
        directory = cls([], [])
        for best, own in sorted(groups.items()):
            bare, show = unscoped(chosen.get(best, best))
            name = bare if best in chosen else display_name(bare)
            directory.spellings.extend(own)
            directory.names.extend([scoped(name, show) if bearers[person_key(name)] > 1 else name] * len(own))
        return directory

    @cached_property
    def people(self) -> dict[str, list[str]]:
        """Each person's spellings. Those that were merged into them come last."""
        people = defaultdict(list)
        for spelling, name in zip(self.spellings, self.names, strict=True):
            people[name].append(spelling)
        return dict(people)

    def only(self, names: Collection[str]) -> Self:
        """The directory of these people. One whom it lacks has only the one spelling."""
        pairs = [(each, name) for name in names for each in self.people.get(name, [name])]
        return type(self)([spelling for spelling, _ in pairs], [name for _, name in pairs])

    def spelling(self, name: str, show: str | None = None) -> str | None:
        """The known spelling that a name surely stands for. Without a show, any show's people count."""
        bare, scope = unscoped(scoped(name, show))
        alike = self._by_key.get(person_key(bare), {})
        fitting = [each for each in alike if key_of(each)[1] == show_key(scope)] or (
            [] if scope else [*alike]
        )
        if exact := [each for each in fitting if _form(each) == _form(bare)]:
            fitting = exact
        else:
            others = {alike[each] for each in fitting if not is_same_name(unscoped(each)[0], bare)}
            fitting = [each for each in fitting if alike[each] not in others]
        return fitting[0] if len({alike[each] for each in fitting}) == 1 else None

    def person(self, name: str, show: str | None = None) -> str | None:
        spelling = self.spelling(name, show)
        return spelling and self._by_key[key_of(spelling)[0]][spelling]

    def resolve(self, name: str, show: str | None = None) -> str:
        return self.person(name, show) or name

    def is_same(self, one: str | None, other: str | None, show: str | None = None) -> bool:
        if one == other or not (one and other):
            return one == other
        first, second = self.person(one, show), self.person(other, show)
        return first == second and (bool(first) or is_same_name(one, other))

    def aliases(self, person: str) -> list[str]:
        """Their other names, without the show wherever that is not needed."""
        found = [unscoped(person)[0]]
        for spelling in self.people.get(person, ()):
            bare, show = unscoped(spelling)
            if not any(is_same_name(bare, each) for each in found):
                found.append(scoped(display_name(bare), None if self.person(bare) else show))
        return sorted(found[1:])

    @cached_property
    def confined(self) -> dict[str, set[str]]:
        """The people who have only one-word names, with the keys of their shows."""
        scopes = {name: {key_of(each)[1] for each in own} for name, own in self.people.items()}
        return {name: shows for name, shows in scopes.items() if all(shows)}

    @cached_property
    def _by_key(self) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for spelling, name in zip(self.spellings, self.names, strict=True):
            found[key_of(spelling)[0]][spelling] = name
        return found


def _spelled_alike(heard: Sequence[tuple[str, int]]) -> Iterable[list[str]]:
    """Forms of a name are one person's unless any two of them disagree, or are labels of one recording."""
    counts, recordings = Counter(name for name, _ in heard), defaultdict(set)
    for name, number in heard:
        recordings[name].add(number)
    forms: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name in counts:
        forms[key_of(name)][_form(name)].append(name)
    for own in forms.values():
        names = [name for group in own.values() for name in group]
        are_one = all(
            is_same_name(unscoped(one)[0], unscoped(other)[0]) and recordings[one] & recordings[other] <= {0}
            for one, other in combinations(names, 2)
            if _form(one) != _form(other)
        )
        for group in [names] if are_one else own.values():
            yield sorted(
                group, key=lambda name: (*_care(unscoped(name)[0]), counts[name], name), reverse=True
            )


def _form(name: str) -> str:
    return spelling_of(unscoped(name)[0]).form


def _care(name: str) -> tuple[bool, bool, bool]:
    """The best spelling has no title, has capitals, and has accents."""
    is_plain = spelling_of(name).form.count(" ") <= person_key(name).count(" ")
    return is_plain, not (name.islower() or name.isupper()), not name.isascii()
