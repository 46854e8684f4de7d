"""Keeping an archive's derived index in step with its store."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wordprint.archive import Settings, Store, biographies, voices
from wordprint.archive.decision_log import PublishedDecisions
from wordprint.archive.directory import Directory
from wordprint.archive.opening import open_store, writing
from wordprint.archive.text_index import delete_text_index
from wordprint.indexer.cache import IndexCache, release
from wordprint.indexer.counting import CountedRecording
from wordprint.indexer.documents import build_index
from wordprint.indexer.engines.protocol import Index
from wordprint.indexer.metadata import IndexMetadata
from wordprint.indexer.style import StyleSpace
from wordprint.indexer.topics import with_topics
from wordprint.parallel import meanwhile
from wordprint.progress import Progress, step

CALIBRATION = "calibration"
"""What the store calls the fitted parts."""
_MOST_CHANGE = 0.1
_MARK_BITS = 16
_WORDS_TO_BUILD_BESIDE = range(1_000_000, 40_000_000)
"""Calibration builds an index of its own. Below this it takes no time, and above, two take much memory."""

Calibrator = Callable[[Sequence[CountedRecording], Settings, Progress], IndexMetadata]


@dataclass(frozen=True)
class FitSnapshot:
    """What something was fitted on."""

    release: str
    min_seconds: float
    speeches: NDArray[np.int64]
    """For each appearance, its length and then a few bits of its words: too few to tell what they were."""

    @classmethod
    def of(cls, counted: Sequence[CountedRecording], settings: Settings) -> Self:
        speeches = [
            speech.length << _MARK_BITS | int(speech.words.terms.sum()) >> (64 - _MARK_BITS)
            for each in counted
            for speech in each.speech.values()
        ]
        return cls(release(), settings.min_seconds, np.array(speeches, np.int64))

    def is_served_by(self, fitted: IndexMetadata) -> bool:
        """Whether little speech has come or gone since a fit. A new name for the same speech is no change."""
        if not fitted.has("snapshot") or fitted.arrays["snapshot.release"] != self.release:
            return False
        then = fitted.part("snapshot", FitSnapshot)
        come = _words(self.speeches[~np.isin(self.speeches, then.speeches)])
        gone = _words(then.speeches[~np.isin(then.speeches, self.speeches)])
        size = _words(then.speeches)
        change = max(come, gone, abs(_words(self.speeches) - size))
        return self.min_seconds == then.min_seconds and change <= _MOST_CHANGE * size


def _words(speeches: NDArray[np.int64]) -> int:
    return int((speeches >> _MARK_BITS).sum())


class IndexBuilder:
    def __init__(self, folder: Path, progress: Progress, calibrate: Calibrator) -> None:
        self._calibrate = calibrate
        self.folder = folder
        self.cache = IndexCache(folder)
        self.progress = progress

    def stored_revision(self) -> str:
        with open_store(self.folder) as store:
            return store.revision

    def current(self, *, topics: bool = False) -> Index:
        """The index, which is first rebuilt if it is outdated, damaged or missing."""
        index = self.cache.index(self.stored_revision())
        if index and _serves(index, topics):
            return index
        with writing(self.folder) as store:
            return self.refresh(store, topics=topics)

    def refresh(self, store: Store, *, topics: bool = False) -> Index:
        """Bring the index up to date. The caller is `writing`."""
        while True:
            index, revision = self.advance(store, topics=topics)
            if revision == store.revision:
                return index

    def advance(self, store: Store, *, refit: bool = False, topics: bool = False) -> tuple[Index, str]:
        """An index and its revision, which is already outdated if something was decided meanwhile."""
        revision = store.revision
        index = None if refit else self.cache.index(revision)
        if index and _serves(index, topics):
            return index, revision
        if index is None:
            index, revision = self._built(store, revision, refit)
        if topics and index.fields["words"].nnz:
            with step(self.progress, "Training topics"):
                index = with_topics(index)
        self.cache.write(index, revision)
        return index, revision

    def scrub(self, store: Store) -> None:
        """Leave no copy of what was deleted: in an index, finished or not, or in the store's free pages."""
        self.cache.clear()
        delete_text_index(self.folder)
        store.vacuum()

    def _built(self, store: Store, revision: str, refit: bool) -> tuple[Index, str]:
        kept = IndexMetadata(store.fitted(CALIBRATION))
        index, fitted = self._build_and_fit(store, kept, refit)
        if fitted is not kept and (fitted.arrays or kept.arrays):
            # Keeping a fit gives a new revision, which is the index's too if nothing else has changed.
            with store.transaction():
                is_unchanged = store.revision == revision
                store.keep_fitted(CALIBRATION, fitted.arrays)
            revision = store.revision if is_unchanged else revision
        directory = Directory.kept_in(store)
        with_aliases = [name for name, own in directory.people.items() if own != [name]]
        metadata = (index.metadata | fitted).with_parts(
            directory=directory.only(with_aliases),
            decisions=PublishedDecisions.kept_in(store),
        )
        return replace(index, metadata=metadata), revision

    def _build_and_fit(self, store: Store, kept: IndexMetadata, refit: bool) -> tuple[Index, IndexMetadata]:
        """The fit is `kept` itself while that serves, and is empty if the archive is too small for one."""
        counted = self.cache.counted(store, self.progress)
        settings = store.settings
        snapshot = FitSnapshot.of(counted, settings)
        refit = refit or not snapshot.is_served_by(kept)
        old_style = None if refit else kept.part("style", StyleSpace)
        extras = list(biographies.stored(store)), list(voices.samples(store))
        build = partial(build_index, counted, settings, *extras, old_style)
        # A floor on speaking time is applied to the text, which a worker cannot read from the store.
        beside = _words(snapshot.speeches) in _WORDS_TO_BUILD_BESIDE and not settings.min_seconds
        with meanwhile(build, is_worthwhile=refit and beside) as built:
            fitted = self._calibrate(counted, settings, self.progress) if refit else kept
            with step(self.progress, "Building the index"):
                index = built()
        style = index.metadata.part("style", StyleSpace)
        if old_style:  # it was fitted again if one of its phrases has gone
            is_same = np.array_equal(old_style.terms, style.terms)
            return index, kept if is_same else kept.with_parts(style=style)
        return index, fitted.with_parts(style=style, snapshot=snapshot) if fitted.arrays else fitted


def _serves(index: Index, topics: bool) -> bool:
    return not topics or "topics" in index.fields
