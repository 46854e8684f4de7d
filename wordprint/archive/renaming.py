"""Renaming and merging people. Files and decisions keep their spellings, so a merge can be taken back."""

from dataclasses import replace

from wordprint.archive import aliases, biographies, people
from wordprint.archive.aliases import Aliases
from wordprint.archive.attribution import attribute
from wordprint.archive.forgotten import is_forgotten
from wordprint.archive.store import Store
from wordprint.errors import WordprintError
from wordprint.transcripts.labels import person_key


def rename(store: Store, old: str, new: str) -> str:
    person, name = people.find(store, old), people.checked_name(new)
    holder = person_key(Aliases.kept_in(store).resolve(name))
    if holder != person_key(person.name) and holder in {person_key(p.name) for p in people.everyone(store)}:
        raise WordprintError(
            f"The archive already has {name}: if they are one person, merge them, "
            f"and if not, write “{name} (something that sets them apart)”."
        )
    if is_forgotten(store, name):
        raise WordprintError(f"{name} was forgotten: run `wordprint people allow` first.")
    _redirect(store, person, name)
    return name


def merge(store: Store, duplicate: str, into: str) -> None:
    person, kept = people.find(store, duplicate), people.find(store, into)
    if person == kept:
        raise WordprintError(f"“{duplicate}” and “{into}” are one person already.")
    _redirect(store, person, kept.name)


def unmerge(store: Store, alias: str) -> str:
    """Make an alias a person again, with the speech that came under it. Returns whose alias it was."""
    name = Aliases.kept_in(store).resolve(alias)
    if person_key(name) == person_key(alias):
        raise WordprintError(f"“{alias}” is nobody's alias: `wordprint people list` shows the aliases.")
    aliases.remove(store, alias)
    if "(" in alias:
        aliases.put(store, alias, alias)
    _attribute_again(store, name)
    return name


def _redirect(store: Store, person: people.Person, name: str) -> None:
    for spelling in (person.name, *person.aliases, name):
        aliases.put(store, spelling, name)
    if biography := biographies.of_person(store, person.name):
        biographies.remove(store, person.name)
        if not biographies.of_person(store, name):
            biographies.put(store, replace(biography, name=name))
    _attribute_again(store, person.name)


def _attribute_again(store: Store, name: str) -> None:
    query = """
        SELECT recording FROM speakers WHERE person = ?
        UNION SELECT recording FROM decisions WHERE ruled_out AND undone IS NULL
    """
    known = Aliases.kept_in(store)
    for (number,) in store.sql.execute(query, [person_key(name)]).fetchall():
        attribute(store, number, known)
