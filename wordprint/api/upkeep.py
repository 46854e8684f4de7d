"""Keeping an archive's derived index in step with its store."""

from dataclasses import dataclass, replace
from pathlib import Path

from wordprint.api.shelf import Shelf, release
from wordprint.archive import Store, biographies, voices
from wordprint.archive.docket import Docket
from wordprint.archive.locking import writing
from wordprint.indexer.catalogue import Catalogue
from wordprint.indexer.documents import build_index
from wordprint.indexer.engine import Index
from wordprint.indexer.style import StyleSpace
from wordprint.indexer.topics import with_topics
from wordprint.progress import Progress, step
from wordprint.query.calibration import calibrate

_FITTED = "calibration"
_REFIT_AFTER_CHANGE = 0.1


@dataclass(frozen=True)
class Basis:
    """What the fitted parts were fitted on."""

    words: int
    release: str

    def serves(self, now: "Basis") -> bool:
        return self.release == now.release and abs(now.words - self.words) <= _REFIT_AFTER_CHANGE * self.words


class Upkeep:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self.folder, self.shelf, self._progress = folder, Shelf(folder), progress

    def current(self, *, topics: bool = False) -> Index:
        """The index, which is first rebuilt if it is outdated, damaged or missing."""
        with Store.open(self.folder) as store:
            index = self.shelf.index(store.revision)
        if index and (not topics or "topics" in index.fields):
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
        if index and (not topics or "topics" in index.fields):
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
        counted, kept = self.shelf.counted(store, self._progress), Catalogue(store.fitted(_FITTED))
        basis = Basis(sum(speech.length for each in counted for speech in each.speech.values()), release())
        still_fits = not refit and kept.has("basis") and kept.part("basis", Basis).serves(basis)
        fitted = kept if still_fits else calibrate(counted, store.settings, self._progress)
        with step(self._progress, "Building the index"):
            extras = list(biographies.stored(store)), list(voices.samples(store))
            style = kept.part("style", StyleSpace) if still_fits else None
            index = build_index(counted, store.settings, *extras, style)
        if fitted.arrays and not still_fits:
            fitted = fitted.with_parts(basis=basis, style=index.catalogue.part("style", StyleSpace))
        docket = Docket.kept_in(store)
        catalogue = (index.catalogue | fitted).with_parts(aliases=docket.aliases, docket=docket.pack())
        if not still_fits and (fitted.arrays or kept.arrays):
            revision = _keep(store, fitted, revision)
        return replace(index, catalogue=catalogue), revision


def _keep(store: Store, fitted: Catalogue, revision: str) -> str:
    """Keeping a fit gives the store a new revision, which is the index's too if nothing else has changed."""
    with store.transaction():
        is_unchanged = store.revision == revision
        store.keep_fitted(_FITTED, fitted.arrays)
    return store.revision if is_unchanged else revision
