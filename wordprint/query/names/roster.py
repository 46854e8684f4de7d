"""A list of people, looked up by the ways in which their names are said and misheard."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache

import numpy as np
from jellyfish import damerau_levenshtein_distance, jaro_winkler_similarity, metaphone

from wordprint.indexer.arrays import Terms
from wordprint.indexer.words import UNSPACED, split_words
from wordprint.languages import word_list
from wordprint.query.names.lexicon import nicknames
from wordprint.transcripts.labels import fold, name_parts, titles_and_name

Spoken = tuple[str, ...]
"""A name's folded words, without titles or initials: `Dr Jean-Luc R. Roy` is (jeanluc, roy)."""

HAN = "\u3005\u3400-\u9fff"
_SURNAMES = "|".join(sorted(word_list("names.surnames"), key=len, reverse=True))
_SURNAME_FIRST = re.compile(rf"([{HAN}]+(?= )|{_SURNAMES}|[{HAN}](?=[{HAN}]{{2}}$)) ?([{UNSPACED}]+)")
_ALL_UNSPACED = re.compile(f"[{UNSPACED}]+")
_ALIKE_BY_EAR = 0.85
_ONLY_INITIALS = re.compile(r"^(\w)[. ]+(\w)[. ]+(?=\S+$)")
_DIMINUTIVE = re.compile(r"(?<=\w{4})(?:ie?|y|it[ao]|inh[ao]|tje)$")
_UNSAID = re.compile(r"\(.*?\)|,.*")


class Link(IntEnum):
    """How some spoken words stand to a person's name."""

    FULL = 0
    NEAR_FULL = 1
    FIRST = 2
    SURNAME = 3
    NEAR_SHORT = 4


@lru_cache(maxsize=1 << 16)
def spoken(name: str) -> Spoken:
    name = _UNSAID.sub("", name).strip()
    if any(character.isdigit() for character in name):
        return ()
    if found := _SURNAME_FIRST.fullmatch(name):
        return found[2], found[1]
    name = _ONLY_INITIALS.sub(r"\1\2 ", titles_and_name(name)[1])
    words = ["".join(name_parts(word)) for word in name.split()]
    return tuple(word for word in words if len(word) > 1 or _ALL_UNSPACED.match(word))


class Roster:
    def __init__(self, names: Sequence[str], *, expected: bool = False) -> None:
        """If the people are few and `expected` to speak, a name that is further off may still be theirs."""
        self.names: list[str] = []
        self.unspaced: dict[str, dict[str, Spoken]] = {}
        """The ways to write the Chinese and Japanese names, by their first character."""
        self._full: dict[str, set[int]] = defaultdict(set)
        self._first = _Words(expected)
        self._surnames = _Words(expected)
        self._links: dict[Spoken, dict[int, Link]] = {}
        for name in names:
            self.add(name)

    def add(self, name: str) -> None:
        person, words = len(self.names), spoken(name)
        self.names.append(name)
        self._links.clear()
        if words:
            self._first.add(words[0], person)
        for surname in _surnames(words):
            self._surnames.add(surname, person)
            self._full[words[0] + surname].add(person)
        if _ALL_UNSPACED.fullmatch("".join(words)):
            for said in (words, words[:1]):
                written = "".join(reversed(said))
                self.unspaced.setdefault(written[0], {})[written] = said

    @cached_property
    def terms(self) -> Terms:
        """The words that the names are made of, with and without their accents."""
        text = " ".join(name for name in self.names if spoken(name))
        return np.unique(split_words(f"{text} {fold(text)}").terms)

    def has_full_name(self, words: Spoken) -> bool:
        return len(words) > 1 and "".join(words) in self._full

    def with_first_name(self, word: str) -> int:
        return len(self._first.people.get(word, ()))

    def with_surname(self, word: str) -> int:
        return len(self._surnames.people.get(word, ()))

    def links(self, words: Spoken) -> dict[int, Link]:
        """Everyone whom these words could mean, each by their closest link."""
        if not self.names:
            return {}
        if words not in self._links:
            self._links[words] = {}
            for link, people in self._matches(words):
                self._links[words] |= dict.fromkeys(sorted(people), link)
        return self._links[words]

    def _matches(self, words: Spoken) -> Iterator[tuple[Link, Iterable[int]]]:
        """The people for each link, the closest link last."""
        whole = "".join(words)
        if len(words) <= 1:
            yield Link.NEAR_SHORT, self._first.near(whole, shortened=True) | self._surnames.near(whole)
        elif near := set().union(*map(self._surnames.near, {words[-1], "".join(words[1:])})):
            yield Link.NEAR_FULL, near & self._first.near(words[0], shortened=True)
        if len(words) > 2:  # with a second surname
            yield Link.NEAR_FULL, self._full.get(words[0] + words[1], ())
        yield Link.SURNAME, self._surnames.people.get(whole, ())
        yield Link.FIRST, self._first.people.get(whole, ())
        yield Link.FULL, self._full.get(whole, ())


class _Words:
    """People by one word of their names. Near-misses are sought among words that start or sound alike."""

    def __init__(self, expected: bool) -> None:
        self._expected = expected
        self.people: dict[str, set[int]] = defaultdict(set)
        self._alike: dict[str, list[str]] = defaultdict(list)

    def add(self, word: str, person: int) -> None:
        if word not in self.people:
            for key in _likeness_keys(word):
                self._alike[key].append(word)
        self.people[word].add(person)

    def near(self, word: str, *, shortened: bool = False) -> set[int]:
        others = {other for key in _likeness_keys(word) for other in self._alike.get(key, ())}
        close = {it for it in others if _misheard(word, it) or (shortened and _shortened(word, it))}
        if shortened:
            close |= nicknames().get(word, set()) & self.people.keys()
        if self._expected and word.isascii():
            close |= {it for it in self.people if jaro_winkler_similarity(word, it) >= _ALIKE_BY_EAR}
        return {person for other in close for person in self.people[other]}


def _surnames(words: Spoken) -> set[str]:
    """`Charles de Courson` is de Courson or Courson, and `Ana García Ruiz` is García too."""
    if len(words) < 2:
        return set()
    rest = {"".join(words[first:]) for first in range(1, len(words))}
    return rest | {words[1]} if len(words[1]) > 4 else rest


@lru_cache(maxsize=1 << 16)
def _likeness_keys(word: str) -> tuple[str, str, str]:
    return metaphone(word) or word, f"{word[:3]}-", f"-{word[-4:]}"


def _misheard(word: str, other: str) -> bool:
    sounds_the_same = _likeness_keys(word)[0] == _likeness_keys(other)[0]
    allowed = max(len(word), len(other)) * (0.4 if sounds_the_same else 0.25)
    if abs(len(word) - len(other)) > allowed:
        return False
    return damerau_levenshtein_distance(word, other) <= allowed


def _shortened(word: str, other: str) -> bool:
    """Either word may be the shorter: Steph or Wolfi, for Stephen or Wolfgang."""
    pairs = (word, other), (other, word)
    return any(len(short) > 2 and long.startswith(_DIMINUTIVE.sub("", short)) for short, long in pairs)
