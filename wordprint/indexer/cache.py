"""The folder of what is derived from an archive's store. Only the archive's one writer changes it."""

import hashlib
import shutil
from collections.abc import Container
from functools import cache
from pathlib import Path

from wordprint.archive import Store
from wordprint.archive.entries import Entry, entries
from wordprint.archive.store import INDEX_FOLDER
from wordprint.errors import WordprintError
from wordprint.indexer.counting import CountedRecording
from wordprint.indexer.engines.protocol import Index
from wordprint.indexer.files import load_counts, load_index, save_counts, save_index
from wordprint.indexer.metadata import SHIPPED_WEIGHTS
from wordprint.parallel import in_parallel
from wordprint.progress import Progress

_FORMAT = 5


class IndexCache:
    def __init__(self, archive: Path) -> None:
        self._folder = archive / INDEX_FOLDER
        self._counts = self._folder / f"counts-{_FORMAT}"

    def index(self, revision: str) -> Index | None:
        """None if it is missing or damaged."""
        return load_index(self._path(revision))

    def latest(self) -> tuple[Index, str] | None:
        """The last index that was built, outdated or not, and the store's revision at the time."""
        for path in self._folder.glob(self._path("*").name):
            if index := load_index(path):
                return index, path.name.rpartition("-")[2]
        return None

    def keep(self, index: Index, revision: str) -> None:
        _delete_all_but({self._counts.name}, self._folder)
        save_index(index, self._path(revision))

    def counted(self, store: Store, progress: Progress) -> list[CountedRecording]:
        """Every recording, oldest first. Only those that are new or have changed are counted again.

        Their text can be fetched for as long as the store is open.
        """
        self._counts.mkdir(parents=True, exist_ok=True)
        listed = entries(store)
        paths, found, uncounted = [], {}, {}
        for entry in listed:
            contents = entry.read(store)
            paths.append(path := self._counts / contents.digest())
            if counted := _loaded(path, entry, store):
                found[entry.number] = counted
            else:
                uncounted[path] = contents
        _delete_all_but({path.name for path in paths}, self._counts)

        def count(path: Path) -> None:
            save_counts(CountedRecording.of(uncounted[path].recording()), path)

        in_parallel(count, list(uncounted), progress, "Counting words")
        uncounted.clear()
        return [
            found.get(entry.number) or _just_saved(path, entry, store)
            for entry, path in zip(listed, paths, strict=True)
        ]

    def clear(self) -> None:
        if self._folder.exists():
            shutil.rmtree(self._folder)

    def _path(self, revision: str) -> Path:
        return self._folder / f"{release()}-{revision}"


@cache
def release() -> str:
    """Changes whenever a new wordprint cannot use what an older one derived."""
    return f"{_FORMAT}.{hashlib.sha256(SHIPPED_WEIGHTS.read_bytes()).hexdigest()[:8]}"


def _loaded(path: Path, entry: Entry, store: Store) -> CountedRecording | None:
    return load_counts(path, entry.show, entry.date, lambda: entry.read(store).recording())


def _just_saved(path: Path, entry: Entry, store: Store) -> CountedRecording:
    if not (counted := _loaded(path, entry, store)):
        raise WordprintError(f"{path} was changed while it was in use: run the command again.")
    return counted


def _delete_all_but(wanted: Container[str], folder: Path) -> None:
    for path in [path for path in folder.iterdir() if path.name not in wanted]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
