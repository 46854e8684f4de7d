"""Looking after the people in an archive."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from wordprint.archive import Store, forgetting, people, renaming
from wordprint.archive.directory import Directory
from wordprint.archive.duplicates import Duplicate, likely_duplicates
from wordprint.archive.opening import reading
from wordprint.archive.people import Appearance, Person
from wordprint.query.evidence.wording import phrase_match
from wordprint.query.index_reader import IndexReader
from wordprint.query.tokenized import TokenizedRecording
from wordprint.transcripts import Recording, Turn

_TURNS_SAMPLED = 600
_PHRASES = 12


class People:
    """`Archive.people`. A person is found by their name or an alias, in any case and with any accents."""

    def __init__(self, folder: Path, transaction: Callable[..., AbstractContextManager[Store]]) -> None:
        self._folder, self._transaction = folder, transaction

    def everyone(self) -> list[Person]:
        with reading(self._folder) as store:
            return people.everyone(store, Directory.kept_in(store))

    def find(self, name: str) -> Person:
        with reading(self._folder) as store:
            return people.find(store, Directory.kept_in(store), name)

    def appearances(self, name: str) -> list[Appearance]:
        with reading(self._folder) as store:
            directory = Directory.kept_in(store)
            return people.speakers(store, directory).get(people.find(store, directory, name).name, [])

    def duplicates(self) -> list[Duplicate]:
        """Pairs of names that may be one person's."""
        with reading(self._folder) as store:
            return likely_duplicates(store)

    def rename(self, old: str, new: str) -> str:
        """The old name becomes an alias. Returns the new one as it is kept."""
        with self._transaction() as store:
            return renaming.rename(store, old, new)

    def merge(self, *duplicates: str, into: str) -> str:
        """Their names become aliases of `into`, whose own name is returned."""
        with self._transaction() as store:
            for duplicate in duplicates:
                renaming.merge(store, duplicate, into)
            return people.find(store, Directory.kept_in(store), into).name

    def unmerge(self, alias: str) -> str:
        """Take back the merge, or else the rename, that made it an alias. Returns whose alias it was."""
        with self._transaction() as store:
            return renaming.unmerge(store, alias)

    def to_forget(self, name: str) -> Person:
        """Whom `forget` would erase. It also knows names that only a guess or the history holds."""
        with reading(self._folder) as store:
            return forgetting.find(store, name)

    def look_alikes(self, person: Person) -> list[str]:
        """The names that may be that person's too, and that `forget` would leave."""
        with reading(self._folder) as store:
            return forgetting.look_alikes(store, person)

    def forget(self, name: str) -> Person:
        """Erase a person from the archive's files and its clusters, and keep them out from now on.

        What others have said of them stays.
        """
        with self._transaction(erase=True) as store:
            return forgetting.forget(store, name)

    def allow(self, name: str) -> None:
        """Let a forgotten person be learned again, the next time that their files are indexed."""
        with self._transaction() as store:
            forgetting.allow(store, name)

    def telling_phrases(self, name: str, reader: IndexReader) -> list[str]:
        """What a person says more than others do. An index holds only hashes, so their speech spells them."""
        candidate = reader.candidate(name, loosely=False)
        with reading(self._folder) as store:
            texts = people.latest_speech(store, name, _TURNS_SAMPLED)
        if candidate.person is None or not any(map(str.strip, texts)):
            return []
        tokens = TokenizedRecording(Recording(name, tuple(Turn(name, text) for text in texts)))
        return tokens.spell(
            0, phrase_match(tokens, reader).telling(0, candidate.person, 4 * _PHRASES), _PHRASES
        )
