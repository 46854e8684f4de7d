"""The people in the store."""

import difflib
from collections import defaultdict
from dataclasses import dataclass

from wordprint.archive.aliases import Aliases
from wordprint.archive.store import Store
from wordprint.errors import WordprintError
from wordprint.transcripts.labels import display_name, is_placeholder, person_key
from wordprint.transcripts.values import clean_name

_LONGEST_NAME = 200
_THEIR_TURNS = """
    speakers JOIN turns
    ON turns.recording = speakers.recording AND coalesce(moved_to, turns.label) = speakers.label
"""
_WORDS = "length(text) - length(replace(text, ' ', '')) + 1"


@dataclass(frozen=True)
class Person:
    name: str
    recordings: int
    last_date: str | None
    aliases: list[str]
    has_biography: bool


@dataclass(frozen=True)
class Appearance:
    recording: str
    show: str | None
    date: str | None
    words: int


def person_names(store: Store) -> dict[str, str]:
    """Each speaker's name, by their key.

    It is the one that was chosen, or else the best spelling: with capitals, with accents, the commonest.
    """
    spellings = store.sql.execute("SELECT person, name, count(*) FROM speakers GROUP BY person, name")
    best_last = sorted(spellings, key=lambda row: (*_care(row[1]), row[2], row[1]))
    chosen = Aliases.kept_in(store).by_key
    return {person: chosen.get(person) or display_name(name) for person, name, _ in best_last}


def everyone(store: Store) -> list[Person]:
    """Those who speak or have a biography, in the order of their names."""
    aliases = Aliases.kept_in(store)
    written_about = dict(store.sql.execute("SELECT person, name FROM biographies"))
    query = """
        SELECT person, count(DISTINCT recording), max(date)
        FROM speakers JOIN recordings ON number = recording GROUP BY person
    """
    heard = {person: (count, date) for person, count, date in store.sql.execute(query)}
    others = defaultdict(list)
    for spelling, name in zip(aliases.spellings, aliases.names, strict=True):
        if person_key(spelling) != person_key(name):
            others[person_key(name)].append(spelling)
    return [
        Person(name, *heard.get(key, (0, None)), others[key], key in written_about)
        for key, name in sorted((written_about | person_names(store)).items())
    ]


def find(store: Store, wanted: str) -> Person:
    """The person with a name or an alias, however it is typed."""
    people = {person_key(person.name): person for person in everyone(store)}
    key = person_key(Aliases.kept_in(store).resolve(wanted))
    if key not in people:
        close = difflib.get_close_matches(key, people, n=1)
        advice = (
            f"did you mean “{people[close[0]].name}”?" if close else "`wordprint people list` has them all."
        )
        raise WordprintError(f"The archive has nobody called “{wanted}”: {advice}")
    return people[key]


def appearances(store: Store, name: str) -> list[Appearance]:
    """Newest first."""
    query = f"""
        SELECT id, show, date, sum({_WORDS})
        FROM {_THEIR_TURNS} JOIN recordings ON number = speakers.recording
        WHERE person = ? GROUP BY number ORDER BY date DESC, number DESC
    """
    return [Appearance(*row) for row in store.sql.execute(query, [person_key(name)])]


def latest_speech(store: Store, name: str, turns: int) -> list[str]:
    query = f"SELECT text FROM {_THEIR_TURNS} WHERE person = ? ORDER BY speakers.recording DESC LIMIT ?"
    return [text for (text,) in store.sql.execute(query, [person_key(name), turns])]


def checked_name(typed: str) -> str:
    name = clean_name(typed)
    if not name or is_placeholder(name):
        raise WordprintError(f"“{name or ''}” is not a name: give a person's name or a pseudonym.")
    if len(name) > _LONGEST_NAME:
        raise WordprintError(f"“{name[:40]}…” is too long for a name: keep to {_LONGEST_NAME} characters.")
    return name


def _care(name: str) -> tuple[bool, bool]:
    return not (name.islower() or name.isupper()), not name.isascii()
