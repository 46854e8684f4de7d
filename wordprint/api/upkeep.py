"""Keeping an archive's derived index in step with its store."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from wordprint.archive import Store, biographies, recordings, voices
from wordprint.archive.docket import Docket
from wordprint.archive.locking import writing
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
_INDEXES = "archive.index"
_REFIT_AFTER_CHANGE = 0.1


@dataclass(frozen=True)
class Basis:
    """What the fitted parts were fitted on."""

    words: int
    release: str


class Upkeep:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self.folder, self._progress = folder, progress

    def current(self, *, topics: bool = False) -> Index:
        """The index, which is first rebuilt if it is outdated, damaged or missing."""
        with Store.open(self.folder) as store:
            index = embedded.load(self._index_folder(store.revision))
        if index and (not topics or "topics" in index.fields):
            return index
        with writing(self.folder) as store:
            return self.refresh(store, topics=topics)

    def latest(self) -> tuple[Index, str] | None:
        """The last index that was built, outdated or not, and the store's revision at the time."""
        for folder in (self.folder / _INDEXES).glob(f"{release()}-*"):
            if index := embedded.load(folder):
                return index, folder.name.rpartition("-")[2]
        return None

    def refresh(self, store: Store, *, refit: bool = False, topics: bool = False) -> Index:
        """Bring the index up to date. The caller is `writing`."""
        index, revision = self.advance(store, refit=refit, topics=topics)
        while revision != store.revision:
            index, revision = self.advance(store, topics=topics)
        return index

    def advance(self, store: Store, *, refit: bool = False, topics: bool = False) -> tuple[Index, str]:
        """An index and its revision, which is already outdated if something was decided meanwhile."""
        revision = store.revision
        index = None if refit else embedded.load(self._index_folder(revision))
        if index and (not topics or "topics" in index.fields):
            return index, revision
        if index is None:
            counted = self.counted(store)
            fitted, revision = self._fitted(store, counted, refit, revision)
            with step(self._progress, "Building the index"):
                index = build_index(
                    counted, store.settings, list(biographies.stored(store)), list(voices.samples(store))
                )
            docket = Docket.kept_in(store)
            catalogue = (index.catalogue | fitted).with_parts(aliases=docket.aliases, docket=docket.pack())
            index = replace(index, catalogue=catalogue)
        if topics and index.fields["words"].nnz:
            with step(self._progress, "Training topics"):
                index = with_topics(index)
        embedded.save(index, self._index_folder(revision))
        return index, revision

    def scrub(self, store: Store) -> None:
        """Leave no copy of what was deleted: in an index, finished or not, or in the store's free pages."""
        if (self.folder / _INDEXES).exists():
            shutil.rmtree(self.folder / _INDEXES)
        store.sql.execute("VACUUM")

    def counted(self, store: Store) -> list[CountedRecording]:
        return list(
            map(CountedRecording.of, self._progress(list(recordings.learned(store)), "Counting words"))
        )

    def _fitted(
        self, store: Store, counted: Sequence[CountedRecording], refit: bool, revision: str
    ) -> tuple[Catalogue, str]:
        """Keeping a new fit gives the store a new revision, of which `counted` may still be true."""
        words = sum(speech.length for each in counted for speech in each.speech.values())
        fitted = Catalogue(store.fitted("calibration"))
        if fitted.has("basis") and not refit:
            basis = fitted.part("basis", Basis)
            if basis.release == release() and abs(words - basis.words) <= _REFIT_AFTER_CHANGE * basis.words:
                return fitted, revision
        fitted = calibrate(counted, store.settings, self._progress)
        if fitted.arrays:
            fitted = fitted.with_parts(basis=Basis(words, release()))
        with store.transaction():
            is_unchanged = store.revision == revision
            store.keep_fitted("calibration", fitted.arrays)
        return fitted, store.revision if is_unchanged else revision

    def _index_folder(self, revision: str) -> Path:
        return self.folder / _INDEXES / f"{release()}-{revision}"


def release() -> str:
    """Changes whenever a new wordprint cannot use what an older one derived."""
    return f"{_INDEX_FORMAT}.{hashlib.sha256(SHIPPED_WEIGHTS.read_bytes()).hexdigest()[:8]}"
