"""Keeping an archive's derived index in step with its store."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from wordprint.api.basis import Basis
from wordprint.api.shelf import Shelf
from wordprint.archive import Store, biographies, voices
from wordprint.archive.decision_log import PublishedDecisions
from wordprint.archive.directory import Directory
from wordprint.archive.locking import writing
from wordprint.indexer.catalogue import Catalogue
from wordprint.indexer.documents import build_index
from wordprint.indexer.engine import Index
from wordprint.indexer.style import StyleSpace
from wordprint.indexer.topics import with_topics
from wordprint.parallel import meanwhile
from wordprint.progress import Progress, step
from wordprint.query.calibration import calibrate

CALIBRATION = "calibration"
"""What the store calls the fitted parts."""
_WORDS_TO_BUILD_BESIDE = range(1_000_000, 40_000_000)
"""Calibration builds an index of its own. Below this it takes no time, and above, two take much memory."""

_Builder = Callable[[StyleSpace | None], Index]


class Upkeep:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self.folder, self.shelf, self._progress = folder, Shelf(folder), progress

    def current(self, *, topics: bool = False) -> Index:
        """The index, which is first rebuilt if it is outdated, damaged or missing."""
        with Store.open(self.folder) as store:
            index = self.shelf.index(store.revision)
        if index and _serves(index, topics):
            return index
        with writing(self.folder) as store:
            return self.refresh(store, topics=topics)

    def refresh(self, store: Store, *, refit: bool = False, topics: bool = False) -> Index:
        """Bring the index up to date. The caller is `writing`."""
        index, revision = self.advance(store, refit=refit, topics=topics)
        while revision != store.revision:
            index, revision = self.advance(store, topics=topics)
        return index

    def advance(self, store: Store, *, refit: bool = False, topics: bool = False) -> tuple[Index, str]:
        """An index and its revision, which is already outdated if something was decided meanwhile."""
        revision = store.revision
        index = None if refit else self.shelf.index(revision)
        if index and _serves(index, topics):
            return index, revision
        if index is None:
            index, revision = self._built(store, revision, refit)
        if topics and index.fields["words"].nnz:
            with step(self._progress, "Training topics"):
                index = with_topics(index)
        self.shelf.keep(index, revision)
        return index, revision

    def scrub(self, store: Store) -> None:
        """Leave no copy of what was deleted: in an index, finished or not, or in the store's free pages."""
        self.shelf.clear()
        store.sql.execute("VACUUM")

    def _built(self, store: Store, revision: str, refit: bool) -> tuple[Index, str]:
        counted, kept = self.shelf.counted(store, self._progress), Catalogue(store.fitted(CALIBRATION))
        basis = Basis.of(counted, store.settings)
        extras = list(biographies.stored(store)), list(voices.samples(store))
        build = partial(build_index, counted, store.settings, *extras)
        if not refit and basis.is_served_by(kept):
            index, fitted = self._with_kept_fit(build, kept)
        else:
            fit = partial(calibrate, counted, store.settings, self._progress)
            index, fitted = self._with_new_fit(build, fit, basis)
        if fitted is not kept and (fitted.arrays or kept.arrays):
            revision = _keep(store, fitted, revision)
        directory = Directory.kept_in(store)
        catalogue = (index.catalogue | fitted).with_parts(
            directory=directory.only([name for name, own in directory.people.items() if own != [name]]),
            decisions=PublishedDecisions.kept_in(store),
        )
        return replace(index, catalogue=catalogue), revision

    def _with_kept_fit(self, build: _Builder, kept: Catalogue) -> tuple[Index, Catalogue]:
        """The fit is `kept` itself, unless its style had a phrase that has since gone."""
        with step(self._progress, "Building the index"):
            index = build(old := kept.part("style", StyleSpace))
        style = index.catalogue.part("style", StyleSpace)
        return index, kept if np.array_equal(old.terms, style.terms) else kept.with_parts(style=style)

    def _with_new_fit(
        self, build: _Builder, fit: Callable[[], Catalogue], basis: Basis
    ) -> tuple[Index, Catalogue]:
        """The fit is empty for an archive that is too small for one."""
        # A floor on speaking time is applied to the text, which a worker cannot read from the store.
        beside = basis.words in _WORDS_TO_BUILD_BESIDE and not basis.min_seconds
        with meanwhile(partial(build, None), is_worthwhile=beside) as built:
            fitted = fit()
            with step(self._progress, "Building the index"):
                index = built()
        style = index.catalogue.part("style", StyleSpace)
        return index, fitted.with_parts(style=style, basis=basis) if fitted.arrays else fitted


def _serves(index: Index, topics: bool) -> bool:
    return not topics or "topics" in index.fields


def _keep(store: Store, fitted: Catalogue, revision: str) -> str:
    """Keeping a fit gives the store a new revision, which is the index's too if nothing else has changed."""
    with store.transaction():
        is_unchanged = store.revision == revision
        store.keep_fitted(CALIBRATION, fitted.arrays)
    return store.revision if is_unchanged else revision
