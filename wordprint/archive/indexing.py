"""Taking recordings into the store. The caller holds a transaction."""

import os
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Literal, NamedTuple

from wordprint.archive import recordings
from wordprint.archive.carrying import carry, with_written_names
from wordprint.archive.directory import Directory
from wordprint.archive.guesses import GuessLog
from wordprint.archive.identity import Finder
from wordprint.archive.renaming import keep_aliases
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
    new: Version | None = None
    old: Version | None = None
    has_conflict: bool = False
    """Whether an export says otherwise than the archive."""


class Importer:
    def __init__(self, store: Store) -> None:
        self.store, self.directory = store, Directory.kept_in(store)
        self.finder = Finder(recordings.headers(store), partial(recordings.load, store), self.directory)
        self.tombstones = Tombstones(store, self.directory)
        self._guesses = GuessLog(store, self.directory)
        self._seen: set[int] = set()

    def unchanged(self, recording: Recording) -> Version | None:
        """The header of the indexed version to which a recording has nothing to add."""
        if not (old := self.finder.unchanged(recording)) or recording.voices or recording.cepstra:
            return None
        was, query = old.recording, "SELECT name FROM speakers WHERE recording = ? AND is_written"
        learned = {name for (name,) in self.store.sql.execute(query, [old.number])}
        now = recording.show or was.show, recording.date or was.date, recording.source
        is_whole = learned and all(label in learned or is_placeholder(label) for label in recording.labels)
        return old if is_whole and now == (was.show, was.date, was.source) else None

    def put(self, speech: Speech, *, trust: bool = False) -> Outcome:
        """Add a recording, or replace the older version of it. Decisions about it stay."""
        recording = speech.recording
        if all(map(is_placeholder, recording.labels)):
            return Outcome("unnamed", recording.id)
        if same := self.unchanged(recording):
            self._seen.add(same.number)
            return Outcome("unchanged", same.recording.id)
        old, ours = self.finder.find(speech), self._guesses.labels_in(speech)
        is_same_file = not old or old.recording.source == recording.source
        new = carry(old, speech, self.directory)
        new = with_written_names(new, self.directory, ours, trust=trust, unnames=is_same_file)
        new = self.tombstones.erase(new)
        named = {
            turn.speaker
            for turn, name in zip(new.recording.turns, new.names(self.directory), strict=True)
            if name
        }
        if not any(new.written) and all(is_placeholder(label or "") for label in named):
            return Outcome("unnamed", recording.id, new)
        # Of two files with one speech, the same must win in every run.
        if old and old.number in self._seen and not is_same_file and _merit(new) <= _merit(old):
            return Outcome("repeated", recording.id)
        change: Change = "replaced" if old and differs(new, old) else "unchanged"
        return Outcome(change if old and old.written else "added", self.save(new, old).recording.id, new, old)

    def save(self, new: Version, old: Version | None) -> Version:
        """Keep a version under the id of the old one, unless that was the name of a file which has gone."""
        recording = new.recording
        is_new = not old or (old.recording.id != recording.id and is_renamed(old.recording, recording))
        id = old.recording.id if old and not is_new else self._new_id(recording)
        source = recording.source or (old.recording.source if old else None)
        new = new.with_recording(id=id, source=source, original_id=recording.given_id)
        if not old or differs(new, old) or _FILE(new) != _FILE(old):
            new = replace(new, number=recordings.save(self.store, new, self.directory))
            self.finder.add(*recordings.headers(self.store, "number = ?", new.number))
        if old and old.recording.show != recording.show:
            keep_aliases(self.store, old, recording.show)
        self._seen.add(new.number)
        return new

    def _new_id(self, recording: Recording) -> str:
        """Beside `2024/ep1`, a bare `ep1` would say too little, so that one gains its folder too."""
        id, number = self.finder.new_id(recording), self.finder.ids.get(recording.given_id)
        if "/" in id and number and (other := self.finder.headers[number].recording).named_after_file:
            longer = f"{other.source.parent.name}/{other.id}".lstrip("/") if other.source else other.id
            if longer != id and longer not in self.finder.ids:
                self.store.sql.execute("UPDATE recordings SET id = ? WHERE number = ?", [longer, number])
                self.finder.add(*recordings.headers(self.store, "number = ?", number))
        return id


def _merit(version: Version) -> tuple[int, int]:
    return len({*version.written, None}), version.speech.fingerprint.length


def is_renamed(old: Recording, new: Recording) -> bool:
    is_gone = not (old.source and os.path.exists(old.source))  # noqa: PTH110 (it never raises)
    return old.named_after_file and new.named_after_file and old.given_id != new.given_id and is_gone


def differs(new: Version, old: Version) -> bool:
    contents = attrgetter(
        "recording.turns", "recording.show", "recording.date", "written", "records", "voices"
    )
    return bool(contents(new) != contents(old))
