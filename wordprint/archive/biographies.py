"""Biographies in the store: at most one for each person."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass

from wordprint.archive.recordings import Change
from wordprint.archive.store import Store
from wordprint.transcripts.labels import person_key

_COLUMNS = "name, text, title, revision, url, language"


@dataclass(frozen=True)
class Biography:
    """What is written about a person, as clean prose, and where it comes from."""

    name: str
    text: str
    title: str | None = None
    revision: int | None = None
    url: str | None = None
    language: str | None = None


def stored(store: Store) -> Iterator[Biography]:
    """Every biography, in the order of the people's keys."""
    return (
        Biography(*row) for row in store.sql.execute(f"SELECT {_COLUMNS} FROM biographies ORDER BY person")
    )


def count(store: Store) -> int:
    return store.sql.execute("SELECT count(*) FROM biographies").fetchone()[0]


def of_person(store: Store, name: str) -> Biography | None:
    query = f"SELECT {_COLUMNS} FROM biographies WHERE person = ?"
    row = store.sql.execute(query, [person_key(name)]).fetchone()
    return Biography(*row) if row else None


def with_title(store: Store, title: str | None) -> list[Biography]:
    query = f"SELECT {_COLUMNS} FROM biographies WHERE title = ? ORDER BY person"
    return [Biography(*row) for row in store.sql.execute(query, [title])]


def put(store: Store, biography: Biography) -> Change:
    """Add a person's biography, or replace the one that they have."""
    old = of_person(store, biography.name)
    if old == biography:
        return "unchanged"
    store.sql.execute(
        f"REPLACE INTO biographies (person, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)",
        [person_key(biography.name), *astuple(biography)],
    )
    return "replaced" if old else "added"


def remove(store: Store, name: str) -> None:
    store.sql.execute("DELETE FROM biographies WHERE person = ?", [person_key(name)])


def is_heard(store: Store, name: str) -> bool:
    return bool(store.sql.execute("SELECT 1 FROM speakers WHERE person = ?", [person_key(name)]).fetchone())


def years_heard(store: Store) -> dict[str, int | None]:
    """For the key of everyone who speaks in the archive, the year of their first dated recording."""
    query = "SELECT person, min(date) FROM speakers JOIN recordings ON number = recording GROUP BY person"
    return {person: int(date[:4]) if date else None for person, date in store.sql.execute(query)}


def lookups(store: Store) -> dict[str, str | None]:
    return dict(store.sql.execute("SELECT question, doubt FROM lookups"))


def keep_lookups(store: Store, doubts: Mapping[str, str | None]) -> None:
    with store.transaction(outdating=False):
        store.sql.executemany("REPLACE INTO lookups VALUES (?, ?)", doubts.items())


def drop_lookups(store: Store, questions: Iterable[str]) -> None:
    with store.transaction(outdating=False):
        store.sql.executemany("DELETE FROM lookups WHERE question = ?", ([each] for each in questions))
