"""Taking recordings into the store. The caller holds a transaction."""

import os
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Literal, NamedTuple

from wordprint.archive import guesses, recordings
from wordprint.archive.carrying import carry, with_written_names
from wordprint.archive.directory import Directory
from wordprint.archive.identity import Finder
from wordprint.archive.store import Store
from wordprint.archive.tombstones import Tombstones
from wordprint.archive.versions import Version
from wordprint.transcripts import Recording
from wordprint.transcripts.labels import is_placeholder
from wordprint.transcripts.matching import Speech

Change = Literal["added", "replaced", "completed", "unchanged"]
_FILE = attrgetter("digest", "recording.id", "recording.source", "recording.given_id")


class Outcome(NamedTuple):
    change: Change | Literal["repeated", "unnamed"]
    id: str
    guesses: frozenset[str] = frozenset()
    """The labels that were not learned, because wordprint wrote them."""
    is_overruled: bool = False
    """Whether what the archive had already contradicts some of it, and stays."""
    is_erased: bool = False
    """Whether a forgotten person's speech was left out."""


class Importer:
    def __init__(self, store: Store) -> None:
        self.store, self.directory = store, Directory.kept_in(store)
        self.finder = Finder(recordings.headers(store), partial(recordings.load, store))
        self.tombstones = Tombstones(store, self.directory)
        self._guesses = guesses.GuessLog(guesses.remembered(store))
        self._seen: set[int] = set()

    def unchanged(self, recording: Recording) -> Version | None:
        """The header of the indexed version to which a recording has nothing to add."""
        if not (old := self.finder.unchanged(recording)) or recording.voices or recording.cepstra:
            return None
        was, query = old.recording, "SELECT 1 FROM speakers WHERE recording = ? AND is_written"
        is_same = (recording.show or was.show, recording.date or was.date) == (was.show, was.date)
        is_same = is_same and recording.source == was.source
        return old if is_same and self.store.sql.execute(query, [old.number]).fetchone() else None

    def put(self, speech: Speech, *, trust: bool = False) -> Outcome:
        """Add a recording, or replace the older version of it. Decisions about it stay."""
        recording = speech.recording
        if all(map(is_placeholder, recording.labels)):
            return Outcome("unnamed", recording.id)
        if not trust and (same := self.unchanged(recording)):
            self._seen.add(same.number)
            return Outcome("unchanged", same.recording.id, recording.guesses)
        old, ours = self.finder.find(speech), self._guesses.labels_in(speech)
        whole = with_written_names(carry(old, speech, self.directory), self.directory, ours, trust=trust)
        new = self.tombstones.erase(whole)
        outcome = self._appraised(new, recording)
        if outcome.change == "unnamed":
            return outcome
        # Of two files with one speech, the same must win in every run.
        is_second = old and old.number in self._seen and old.recording.source != recording.source
        if old and is_second and len({*new.written, None}) <= len({*old.written, None}):
            return Outcome("repeated", recording.id)
        if old and old.written:
            outcome = outcome._replace(change="replaced" if differs(new, old) else "unchanged")
        return outcome._replace(id=self.save(new, old).recording.id)

    def save(self, new: Version, old: Version | None) -> Version:
        """Keep a version under the id of the old one, unless that was the name of a file which has gone."""
        recording = new.recording
        is_new = not old or is_renamed(old.recording, recording)
        id = old.recording.id if old and not is_new else self._new_id(recording)
        source = recording.source or (old.recording.source if old else None)
        new = new.with_recording(id=id, source=source, original_id=recording.given_id)
        if not old or differs(new, old) or _FILE(new) != _FILE(old):
            new = replace(new, number=recordings.save(self.store, new, self.directory))
            self.finder.add(*recordings.headers(self.store, "number = ?", new.number))
        self._seen.add(new.number)
        return new

    def _appraised(self, new: Version, given: Recording) -> Outcome:
        turns = new.recording.turns
        rows = set(zip((turn.speaker for turn in turns), new.written, new.names(self.directory), strict=True))
        labels = {label for label, *_ in rows if label and not is_placeholder(label)}
        named = {label for label, written, name in rows if written or name}
        return Outcome(
            "added" if labels & named or any(new.written) else "unnamed",
            given.id,
            frozenset(labels - named),
            any(own and not self.directory.is_same(own, name, new.recording.show) for _, own, name in rows),
            turns is not given.turns and [it.text for it in turns] != [it.text for it in given.turns],
        )

    def _new_id(self, recording: Recording) -> str:
        """Beside `2024/ep1`, a bare `ep1` would say too little, so that one gains its folder too."""
        id, number = self.finder.new_id(recording), self.finder.ids.get(recording.given_id)
        if "/" in id and number and (other := self.finder.headers[number].recording).named_after_file:
            longer = f"{other.source.parent.name}/{other.id}".lstrip("/") if other.source else other.id
            if longer != id and longer not in self.finder.ids:
                self.store.sql.execute("UPDATE recordings SET id = ? WHERE number = ?", [longer, number])
                self.finder.add(*recordings.headers(self.store, "number = ?", number))
        return id


def is_renamed(old: Recording, new: Recording) -> bool:
    is_gone = not (old.source and os.path.exists(old.source))  # noqa: PTH110 (it never raises)
    return old.named_after_file and new.named_after_file and old.given_id != new.given_id and is_gone


def differs(new: Version, old: Version) -> bool:
    contents = attrgetter(
        "recording.turns", "recording.show", "recording.date", "written", "records", "voices"
    )
    return bool(contents(new) != contents(old))
