"""Taking recordings into the store. The caller holds a transaction."""

from dataclasses import replace
from functools import partial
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
        speakers, turns = new.attribute(self.directory), new.recording.turns
        named = {turn.speaker for turn, each in zip(turns, speakers, strict=True) if each.name}
        labels = {label for label in new.recording.labels if not is_placeholder(label)}
        pairs = {(name, each.name) for name, each in zip(new.written, speakers, strict=True) if name}
        outcome = Outcome(
            "unnamed",
            recording.id,
            frozenset(
                labels - {turn.speaker for turn, name in zip(turns, new.written, strict=True) if name} - named
            ),
            not all(self.directory.is_same(*pair, new.recording.show) for pair in pairs),
            turns != recording.turns,
        )
        if not (labels & named or any(new.written)):
            return outcome
        if old and old.number in self._seen and old.recording.source != recording.source:
            # Of two files with one speech, the same must win in every run.
            if len(set(new.written) - {None}) <= len(set(old.written) - {None}):
                return Outcome("repeated", recording.id)
        change: Change = (
            "added" if not (old and old.written) else "replaced" if differs(new, old) else "unchanged"
        )
        return outcome._replace(change=change, id=self.save(new, old).recording.id)

    def save(self, new: Version, old: Version | None) -> Version:
        """Keep a version under the id of the old one, unless that was the name of a file which has gone."""
        recording = new.recording
        if not old or self.is_renamed(old.recording, recording):
            id = self.finder.new_id(recording)
            self._add_folder_to_namesake(recording, id)
        else:
            id = old.recording.id
        filed = replace(recording, id=id, original_id=recording.given_id)
        if old and not recording.source:
            filed = replace(filed, source=old.recording.source)
        new = replace(new, speech=new.speech.of(filed))
        if not old or differs(new, old) or (new.digest, *_file(new)) != (old.digest, *_file(old)):
            [header] = recordings.headers(
                self.store, "number = ?", recordings.save(self.store, new, self.directory)
            )
            self.finder.add(header)
            new = replace(new, number=header.number)
        self._seen.add(new.number)
        return new

    @staticmethod
    def is_renamed(old: Recording, new: Recording) -> bool:
        is_gone = not (old.source and old.source.exists())
        return old.named_after_file and new.named_after_file and old.given_id != new.given_id and is_gone

    def _add_folder_to_namesake(self, recording: Recording, id: str) -> None:
        """Beside `2024/ep1`, a bare `ep1` would say too little."""
        if "/" in id and (header := self.finder.headers.get(self.finder.ids.get(recording.given_id, 0))):
            if header.recording.named_after_file and (source := header.recording.source):
                longer = f"{source.parent.name}/{header.recording.id}"
                if source.parent.name and longer != id and longer not in self.finder.ids:
                    self.store.sql.execute(
                        "UPDATE recordings SET id = ? WHERE number = ?", [longer, header.number]
                    )
                    self.finder.add(*recordings.headers(self.store, "number = ?", header.number))


def differs(new: Version, old: Version) -> bool:
    def contents(it: Version) -> tuple[object, ...]:
        return (
            it.recording.turns,
            it.recording.show,
            it.recording.date,
            it.written,
            [*it.records],
            [*it.voices],
        )

    return contents(new) != contents(old)


def _file(version: Version) -> tuple[object, ...]:
    return version.recording.id, version.recording.source, version.recording.given_id
