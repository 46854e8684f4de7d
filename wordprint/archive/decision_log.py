"""What an archive knows of a transcript that it is asked about: from its store, or as it was published."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import orjson
from numpy.typing import NDArray

from wordprint.archive import recordings
from wordprint.archive.carrying import carry, with_written_names
from wordprint.archive.directory import Directory
from wordprint.archive.guesses import GuessLog
from wordprint.archive.identity import Finder, located
from wordprint.archive.store import Store
from wordprint.archive.versions import Record, Version
from wordprint.transcripts import Recording
from wordprint.transcripts.matching import Fingerprint, Speech

_DECIDED = "number IN (SELECT recording FROM decisions)"


@dataclass(frozen=True)
class PublishedDecisions:
    """A part of an index's metadata. It has names and fingerprints, and no speech."""

    json: NDArray[np.uint8]

    @classmethod
    def kept_in(cls, store: Store) -> Self:
        rows = [
            [it.recording.id, it.recording.show, it.recording.named_after_file, it.recording.given_id,
             str(it.speech.fingerprint), it.digest, recordings.history(store, "recording = ?", it.number)]
            for it in recordings.headers(store, _DECIDED)
        ]  # fmt: skip
        return cls(np.frombuffer(orjson.dumps(rows), np.uint8))

    def versions(self) -> list[Version]:
        found: list[Version] = []
        for id, show, is_file, given_id, mark, digest, records in orjson.loads(self.json.tobytes()):
            recording = Recording(id, (), show, named_after_file=is_file, original_id=given_id)
            speech = Speech(recording, Fingerprint.parse(mark))
            found.append(Version(speech, [], [Record(**each) for each in records], [], digest, len(found)))
        return found


@dataclass(frozen=True)
class DecisionLog:
    directory: Directory
    finder: Finder
    guesses: GuessLog | None = None

    @classmethod
    def kept_in(cls, store: Store) -> Self:
        """It can be asked for as long as the store is open."""
        directory = Directory.kept_in(store)
        finder = Finder(recordings.headers(store, _DECIDED), partial(recordings.load, store), directory)
        return cls(directory, finder, GuessLog(store, directory))

    @classmethod
    def of(cls, directory: Directory, versions: list[Version]) -> Self:
        return cls(directory, Finder(versions, versions.__getitem__, directory))

    def version_of(self, recording: Recording) -> Version:
        """What `index` would make of a transcript."""
        speech = located(replace(recording, voices={}, cepstra={}))
        carried = carry(self.finder.find(speech), speech, self.directory)
        ours = self.guesses.labels_in(speech) if self.guesses else dict.fromkeys(recording.guesses)
        return with_written_names(carried, self.directory, ours, unnames=True)
