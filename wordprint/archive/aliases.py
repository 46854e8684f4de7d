"""The other names by which people go."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from wordprint.archive.store import Store
from wordprint.transcripts.labels import person_key


@dataclass(frozen=True)
class Aliases:
    """Each of the `spellings` stands for the name at its place in `names`."""

    spellings: list[str]
    names: list[str]

    @classmethod
    def kept_in(cls, store: Store) -> Self:
        rows = store.sql.execute("SELECT spelling, name FROM aliases ORDER BY key").fetchall()
        return cls([spelling for spelling, _ in rows], [name for _, name in rows])

    @cached_property
    def by_key(self) -> dict[str, str]:
        return dict(zip(map(person_key, self.spellings), self.names, strict=True))

    def resolve(self, name: str, role: str | None = None) -> str:
        return self.qualified(name, role) or self.by_key.get(person_key(name), name)

    def qualified(self, name: str, role: str | None) -> str | None:
        """A file's `Ann Lee (chef)` is read as a name and a role, but may be a person of her own."""
        return self.by_key.get(person_key(f"{name} ({role})")) if role else None

    def of(self, name: str) -> list[str]:
        key = person_key(name)
        pairs = zip(self.spellings, self.names, strict=True)
        return [spelling for spelling, own in pairs if person_key(own) == key != person_key(spelling)]


def put(store: Store, spelling: str, name: str) -> None:
    store.sql.execute("REPLACE INTO aliases VALUES (?, ?, ?)", [person_key(spelling), spelling, name])


def remove(store: Store, spelling: str) -> None:
    store.sql.execute("DELETE FROM aliases WHERE key = ?", [person_key(spelling)])
