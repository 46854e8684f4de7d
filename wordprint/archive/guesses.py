"""The names that wordprint has written into copies, which it knows again by their speech."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from wordprint.archive.store import Store
from wordprint.transcripts.manifest import guess_key
from wordprint.transcripts.matching import Fingerprint, Speech
from wordprint.transcripts.minhash import MinHashIndex, from_hex, resemble


class Guess(NamedTuple):
    recording: str
    speech: str
    """The MinHashes of the whole recording, and of the label."""
    name: str
    original: str | None
    """The alias that the name replaced, if it was no guess."""


def remember(store: Store, guesses: Iterable[Guess]) -> None:
    store.sql.executemany("INSERT OR IGNORE INTO guesses VALUES (?, ?, ?, ?)", guesses)


def remembered(store: Store) -> list[Guess]:
    return [Guess(*row) for row in store.sql.execute("SELECT * FROM guesses")]


class GuessLog:
    def __init__(self, guesses: Iterable[Guess] = ()) -> None:
        self._guesses: dict[str, list[Guess]] = defaultdict(list)
        for guess in guesses:
            self._guesses[guess.recording].append(guess)
        self._keys = {guess_key(guess.name) for own in self._guesses.values() for guess in own}
        self._recordings = MinHashIndex((from_hex(each), each) for each in self._guesses)

    def labels_in(self, speech: Speech) -> dict[str, str | None]:
        """The labels that wordprint wrote, by this log or a manifest, with any alias that each replaced."""
        found: dict[str, str | None] = dict.fromkeys(
            speech.recording.guesses.intersection(speech.label_places)
        )
        if keys := {label: key for label in speech.label_places if (key := guess_key(label)) in self._keys}:
            whole = speech.fingerprint.hashes
            alike = [each for each in self._recordings.near(whole) if resemble(from_hex(each), whole)]
            for guess in (guess for each in alike for guess in self._guesses[each]):
                for label in (label for label, key in keys.items() if key == guess_key(guess.name)):
                    own, hashes = speech.labels[label], from_hex(guess.speech)
                    if own.includes(Fingerprint(0, hashes)) or resemble(own.fingerprint.hashes, hashes):
                        found[label] = found.get(label, guess.original) and guess.original
        return found
