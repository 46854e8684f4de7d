"""The embedded engine's `Backend`: an archive's folder for its index and for the counts of each recording.

Only the archive's one writer changes it.
"""

import hashlib
import shutil
from collections import defaultdict
from collections.abc import Container
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from scipy.sparse import csc_array

from wordprint.archive import Store
from wordprint.archive.entries import Entry, entries
from wordprint.archive.store import INDEX_FOLDER
from wordprint.errors import WordprintError
from wordprint.indexer.bags import Bag, SpeechCounts
from wordprint.indexer.counting import CountedRecording
from wordprint.indexer.engines.embedded import EmbeddedEngine
from wordprint.indexer.engines.protocol import Engine, Index
from wordprint.indexer.files import read_pack, write_pack
from wordprint.indexer.metadata import SHIPPED_WEIGHTS, IndexMetadata
from wordprint.parallel import in_parallel
from wordprint.progress import Progress

_FORMAT = 5


class IndexCache:
    def __init__(self, archive: Path) -> None:
        self._folder = archive / INDEX_FOLDER
        self._counts = self._folder / f"counts-{_FORMAT}"

    def write(self, index: Index, revision: str) -> None:
        arrays = {f"metadata-{name}": array for name, array in index.metadata.arrays.items()}
        arrays |= {f"vectors-{name}": array for name, array in index.vectors.items()}
        for name, matrix in index.fields.items():
            for part in ("data", "indices", "indptr", "shape"):
                arrays[f"{part}-{name}"] = np.asarray(getattr(matrix, part))
        _delete_all_but({self._counts.name}, self._folder)
        write_pack(self._path(revision), arrays)

    def index(self, revision: str) -> Index | None:
        """None if it is missing or damaged."""
        if not (arrays := read_pack(self._path(revision))):
            return None
        kinds: dict[str, dict[str, Any]] = defaultdict(dict)
        for key, array in arrays.items():
            kind, _, name = key.partition("-")
            kinds[kind][name] = array
        fields = {
            name: csc_array(
                (data, kinds["indices"][name], kinds["indptr"][name]), tuple(kinds["shape"][name])
            )
            for name, data in kinds["data"].items()
        }
        return Index(IndexMetadata(kinds["metadata"]), fields, kinds["vectors"])

    def latest(self) -> tuple[Engine, str] | None:
        for path in self._folder.glob(self._path("*").name):
            if index := self.index(revision := path.name.partition("-")[2]):
                return EmbeddedEngine(index), revision
        return None

    def clear(self) -> None:
        if self._folder.exists():
            shutil.rmtree(self._folder)

    def counted(self, store: Store, progress: Progress) -> list[CountedRecording]:
        """Every recording, oldest first. Only those that are new or have changed are counted again.

        Their text can be fetched for as long as the store is open.
        """
        listed = entries(store)
        paths, found, uncounted = [], {}, {}
        for entry in listed:
            contents = entry.read(store)
            paths.append(path := self._counts / contents.digest())
            if counted := _load_counts(path, entry, store):
                found[entry.number] = counted
            else:
                uncounted[path] = contents
        _delete_all_but({path.name for path in paths}, self._counts)

        def count(path: Path) -> None:
            _save_counts(CountedRecording.of(uncounted[path].recording()), path)

        in_parallel(count, list(uncounted), progress, "Counting words")
        uncounted.clear()
        return [
            found.get(entry.number) or _just_saved(path, entry, store)
            for entry, path in zip(listed, paths, strict=True)
        ]

    def _path(self, revision: str) -> Path:
        return self._folder / f"{release()}-{revision}"


@cache
def release() -> str:
    """Changes whenever a new wordprint cannot use what an older one derived."""
    return f"{_FORMAT}.{hashlib.sha256(SHIPPED_WEIGHTS.read_bytes()).hexdigest()[:8]}"


def _save_counts(counted: CountedRecording, path: Path) -> None:
    speech = counted.speech.values()
    listing = [
        counted.turns,
        {person: said.length for person, said in counted.speech.items()},
        [*counted.lead_ins],
    ]
    bags = [counted.lower_case, *(bag for said in speech for bag in (said.words, said.phrases))]
    bags += counted.lead_ins.values()
    write_pack(
        path,
        {
            "listing": np.frombuffer(orjson.dumps(listing), np.uint8),
            "bounds": np.cumsum([0, *(len(bag.terms) for bag in bags)]),
            "terms": np.concatenate([bag.terms for bag in bags]),
            "counts": np.concatenate([bag.counts for bag in bags]),
        },
    )


def _load_counts(path: Path, entry: Entry, store: Store) -> CountedRecording | None:
    """None if they are missing or damaged."""
    if not (arrays := read_pack(path)):
        return None
    turns, lengths, led_in = orjson.loads(arrays["listing"].data)
    bags = (
        Bag(arrays["terms"][first:stop], arrays["counts"][first:stop])
        for first, stop in pairwise(arrays["bounds"].tolist())
    )
    lower_case = next(bags)
    speech = {person: SpeechCounts(length, next(bags), next(bags)) for person, length in lengths.items()}
    lead_ins = dict(zip(led_in, bags, strict=True))
    return CountedRecording(
        entry.show, entry.date, turns, speech, lead_ins, lower_case, lambda: entry.read(store).recording()
    )


def _just_saved(path: Path, entry: Entry, store: Store) -> CountedRecording:
    if not (counted := _load_counts(path, entry, store)):
        raise WordprintError(f"{path} was changed while it was in use: run the command again.")
    return counted


def _delete_all_but(wanted: Container[str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in [path for path in folder.iterdir() if path.name not in wanted]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
