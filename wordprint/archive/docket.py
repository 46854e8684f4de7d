"""The decisions in force, in a form that can be published: names and fingerprints, and no speech."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import orjson
from numpy.typing import NDArray

from wordprint.archive import history, identity
from wordprint.archive.aliases import Aliases
from wordprint.archive.fingerprints import unpacked
from wordprint.archive.standing import Record
from wordprint.archive.store import Store
from wordprint.transcripts import Recording
from wordprint.transcripts.likeness import likeness, sketch


@dataclass(frozen=True)
class Dossier:
    """One recording's decisions, and what it is known by."""

    id: str
    stem: str | None
    folder: str | None
    """A digest of where its file lay."""
    sketch: str
    records: list[Record]


@dataclass(frozen=True)
class PackedDocket:
    """A docket as a part of a catalogue."""

    json: NDArray[np.uint8]


class Docket:
    def __init__(self, dossiers: Iterable[Dossier], aliases: Aliases) -> None:
        self.aliases = aliases
        self._dossiers = list(dossiers)
        self._namesakes: dict[str, list[Dossier]] = defaultdict(list)
        for dossier in self._dossiers:
            for key in {dossier.id, dossier.stem or dossier.id}:
                self._namesakes[key].append(dossier)

    @classmethod
    def kept_in(cls, store: Store, about: Recording | None = None) -> Self:
        """All of a store's decisions, or only those that may be `about` one recording."""
        aliases = Aliases.kept_in(store)
        rows = store.sql.execute(
            """
            SELECT number, id, stem, source, sketch FROM recordings
            WHERE (?1 IS NULL OR ?1 IN (id, stem))
                AND EXISTS (SELECT 1 FROM decisions WHERE recording = recordings.number AND undone IS NULL)
            """,
            [about and _key(about)],
        ).fetchall()
        return cls(
            (
                Dossier(id, stem, stem and _folder(Path(source)), sample, history.in_force(store, n, aliases))
                for n, id, stem, source, sample in rows
            ),
            aliases,
        )

    @classmethod
    def unpack(cls, packed: PackedDocket, aliases: Aliases) -> Self:
        dossiers = [
            Dossier(**each | {"records": [Record(**record) for record in each["records"]]})
            for each in orjson.loads(packed.json.tobytes())
        ]
        return cls(dossiers, aliases)

    def pack(self) -> PackedDocket:
        return PackedDocket(np.frombuffer(orjson.dumps(self._dossiers), np.uint8))

    def records(self, recording: Recording) -> list[Record]:
        dossier = self._dossier(recording)
        return dossier.records if dossier else []

    def _dossier(self, recording: Recording) -> Dossier | None:
        """By the rule of `identity.place`."""
        namesakes = self._namesakes.get(_key(recording), [])
        if not (namesakes and recording.named_after_file and recording.source):
            return next((each for each in namesakes if each.id == recording.id), None)
        folder = _folder(Path(identity.where(recording.source)))
        if neighbour := next((each for each in namesakes if each.folder == folder), None):
            return neighbour
        sample = sketch(recording)
        alike = (
            each for each in namesakes if likeness(unpacked(each.sketch), sample) >= identity.SAME_SPEECH
        )
        return next(alike, None)


def _key(recording: Recording) -> str:
    return identity.stem(recording) or recording.id


def _folder(file: Path) -> str:
    return hashlib.sha256(bytes(file.parent)).hexdigest()[:16]
