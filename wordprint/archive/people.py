"""The people in the store."""

import difflib
from collections import defaultdict
from dataclasses import dataclass

from wordprint.archive import biographies
from wordprint.archive.directory import Directory
from wordprint.archive.store import Store
from wordprint.errors import WordprintError
from wordprint.transcripts.labels import is_placeholder, is_same_name, person_key
from wordprint.transcripts.namesakes import key_of
from wordprint.transcripts.values import clean_name

_LONGEST_NAME = 200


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


def speakers(store: Store, directory: Directory) -> dict[str, list[Appearance]]:
    """Everyone who speaks, with their newest appearance first."""
    query = """
        SELECT name, id, show, date, speakers.words FROM speakers JOIN recordings ON number = recording
        ORDER BY date DESC, number DESC
    """
    found: dict[str, list[Appearance]] = defaultdict(list)
    for name, id, show, date, words in store.sql.execute(query):
        own = found[directory.resolve(name, show)]
        earlier = own.pop().words if own and own[-1].recording == id else 0
        own.append(Appearance(id, show, date, earlier + words))
    return dict(found)


def everyone(store: Store, directory: Directory) -> list[Person]:
    """Those who speak or have a biography, in the order of their names."""
    heard, written_about = speakers(store, directory), biographies.subjects(store, directory)
    return [
        Person(name, len(own), own[0].date if own else None, directory.aliases(name), name in written_about)
        for name in sorted({*heard, *written_about}, key=lambda name: (key_of(name), name))
        for own in [heard.get(name, [])]
    ]


def find(store: Store, directory: Directory, wanted: str) -> Person:
    """The person with a name or an alias, however it is typed."""
    people, name = everyone(store, directory), directory.resolve(wanted)
    alike = [each for each in people if key_of(each.name)[0] == person_key(name)]
    found = [each for each in people if each.name == name] or [p for p in alike if is_same_name(p.name, name)]
    if len(found) == 1:
        return found[0]
    if len(alike) > 1:
        raise WordprintError(
            f"“{wanted}” could be {' or '.join(each.name for each in alike)}: give the whole name."
        )
    names = {person_key(person.name): person.name for person in people}
    close = difflib.get_close_matches(person_key(name), names, n=1)
    advice = f"did you mean “{names[close[0]]}”?" if close else "`wordprint people list` has them all."
    raise WordprintError(f"The archive has nobody called “{wanted}”: {advice}")


def latest_speech(store: Store, person: str, turns: int) -> list[str]:
    directory, texts = Directory.kept_in(store), list[str]()
    query = (
        "SELECT number, show, name FROM speakers JOIN recordings ON number = recording ORDER BY number DESC"
    )
    for number, show, name in store.sql.execute(query).fetchall():
        if len(texts) < turns and directory.resolve(name, show) == person:
            query = "SELECT text FROM turns WHERE recording = ? AND name = ?"
            texts += [text for (text,) in store.sql.execute(query, [number, name])]
    return texts[:turns]


def checked_name(typed: str) -> str:
    name = clean_name(typed)
    if not name or is_placeholder(name):
        raise WordprintError(f"“{name or ''}” is not a name: give a person's name or a pseudonym.")
    if len(name) > _LONGEST_NAME:
        raise WordprintError(f"“{name[:40]}…” is too long for a name: keep to {_LONGEST_NAME} characters.")
    return name
