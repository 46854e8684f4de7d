"""Keeping an archive's derived index in step with its store."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from wordprint.archive import Store, biographies, recordings, voices
from wordprint.errors import WordprintError
from wordprint.indexer import embedded
from wordprint.indexer.appearances import CountedRecording
from wordprint.indexer.catalogue import Catalogue
from wordprint.indexer.documents import build_index
from wordprint.indexer.engine import Index
from wordprint.indexer.topics import with_topics
from wordprint.progress import Progress, step
from wordprint.query.calibration import calibrate
from wordprint.query.knowledge import SHIPPED_WEIGHTS

_INDEX_FORMAT = 1
_REFIT_AFTER_CHANGE = 0.1
_WRITER_WAIT_SECONDS = 600


@dataclass(frozen=True)
class Basis:
    """What the fitted parts were fitted on."""

    words: int
    release: str


class Upkeep:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder, self._progress = folder, progress

    @contextmanager
    def writing(self, *, create: bool = False) -> Iterator[Store]:
        """The store, for one writer at a time."""
        from filelock import FileLock, Timeout

        try:
            if create:
                self._folder.mkdir(parents=True, exist_ok=True)
            else:
                Store.require(self._folder)
            with (
                FileLock(self._folder / "writer.lock", timeout=_WRITER_WAIT_SECONDS),
                Store.open(self._folder, create=create) as store,
            ):
                yield store
        except Timeout:
            raise WordprintError(
                f"Another wordprint is still writing to {self._folder}: try again when it has finished."
            ) from None
        except OSError as error:
            raise WordprintError(
                f"Cannot write to {self._folder} ({error.strerror or error}): "
                "check that it is a folder that you may write to, and that the disk has room."
            ) from error

    def current(self, *, topics: bool = False) -> Index:
        """The index, which is first rebuilt if it is outdated, damaged or missing."""
        with Store.open(self._folder) as store:
            index = embedded.load(self._index_folder(store))
        if index and (not topics or "topics" in index.fields):
            return index
        with self.writing() as store:
            return self.refresh(store, topics=topics)

    def refresh(self, store: Store, *, refit: bool = False, topics: bool = False) -> Index:
        """Bring the index up to date. The caller is `writing`."""
        index = None if refit else embedded.load(self._index_folder(store))
        if index and (not topics or "topics" in index.fields):
            return index
        if index is None:
            counted = self.counted(store)
            fitted = self._fitted(store, counted, refit)
            with step(self._progress, "Building the index"):
                index = build_index(
                    counted, store.settings, list(biographies.stored(store)), list(voices.samples(store))
                )
            index = replace(index, catalogue=index.catalogue | fitted)
        if topics and index.fields["words"].nnz:
            with step(self._progress, "Training topics"):
                index = with_topics(index)
        embedded.save(index, self._index_folder(store))
        return index

    def counted(self, store: Store) -> list[CountedRecording]:
        return list(
            map(CountedRecording.of, self._progress(list(recordings.learned(store)), "Counting words"))
        )

    def _fitted(self, store: Store, counted: Sequence[CountedRecording], refit: bool) -> Catalogue:
        words = sum(speech.length for each in counted for speech in each.speech.values())
        fitted = Catalogue(store.fitted("calibration"))
        if fitted.has("basis") and not refit:
            basis = fitted.part("basis", Basis)
            if basis.release == release() and abs(words - basis.words) <= _REFIT_AFTER_CHANGE * basis.words:
                return fitted
        fitted = calibrate(counted, store.settings, self._progress)
        if fitted.arrays:
            fitted = fitted.with_parts(basis=Basis(words, release()))
        with store.transaction():
            store.keep_fitted("calibration", fitted.arrays)
        return fitted

    def _index_folder(self, store: Store) -> Path:
        return self._folder / "archive.index" / f"{release()}-{store.revision}"


def release() -> str:
    """Changes whenever a new wordprint cannot use what an older one derived."""
    return f"{_INDEX_FORMAT}.{hashlib.sha256(SHIPPED_WEIGHTS.read_bytes()).hexdigest()[:8]}"
