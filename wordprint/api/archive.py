"""An archive of named transcripts, and everything that can be asked of it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from wordprint.api import exporting, measuring
from wordprint.api.asking import ask, ask_cluster, constraints_on
from wordprint.api.baselines import Baselines
from wordprint.api.biographies import add_biographies
from wordprint.api.deciding import Decisions
from wordprint.api.importing import import_exports, import_recordings
from wordprint.api.news import add_news, vocabulary
from wordprint.api.people import People
from wordprint.api.publishing import Publisher, PublishOptions, check_reach, clusters, consult
from wordprint.api.reading import given
from wordprint.api.reports import Indexed, Status
from wordprint.api.upkeep import CALIBRATION, Upkeep
from wordprint.archive import Store, articles, biographies, identity, voices
from wordprint.archive import recordings as stored
from wordprint.archive.decision_log import DecisionLog
from wordprint.archive.directory import Directory
from wordprint.archive.export_reading import Export, export_at
from wordprint.archive.locking import beside_the_writer, reading, writing
from wordprint.archive.people import speakers
from wordprint.archive.shows import shows
from wordprint.arguments import several
from wordprint.errors import WordprintError, writing_because
from wordprint.evaluation.configurations import FrontEnd
from wordprint.evaluation.tables import Evaluation
from wordprint.evaluation.tuning import Tuning
from wordprint.indexer.cluster.address import Address
from wordprint.indexer.embedded import EmbeddedEngine
from wordprint.progress import Progress, silent
from wordprint.query.answers import Answer
from wordprint.query.constraints import Constraints
from wordprint.query.options import IdentifyOptions
from wordprint.transcripts import Recording


class Archive:
    """The archive in a folder, which `index` makes if need be.

    With `engine`, a URL such as `http://localhost:9200/speakers`, changes are published to that cluster
    and questions are put to it.
    """

    def __init__(self, folder: Path | str, *, engine: str | None = None, progress: Progress = silent) -> None:
        self.folder = Path(folder).expanduser()
        self.progress = progress
        self.engine = Address.parse(engine) if engine else None
        self.engine_url = engine
        self._defers = False
        self.upkeep = Upkeep(self.folder, progress)
        self._publisher = Publisher(self.folder, self.upkeep, progress)

    @property
    def decisions(self) -> Decisions:
        return Decisions(self)

    @property
    def people(self) -> People:
        return People(self)

    def index(
        self,
        recordings: Iterable[Recording],
        *,
        exports: Iterable[Path | str] = (),
        trust: bool = False,
        min_seconds: float | None = None,
        k1: float | None = None,
        b: float | None = None,
        alpha: float | None = None,
        publishing: PublishOptions | None = None,
    ) -> Indexed:
        """Add named recordings, or replace those that have changed. The archive is then ready to query.

        Names that wordprint itself gave are learned only with `trust`. People with less speech than
        `min_seconds` are left out of the index from now on, and `k1`, `b` and `alpha` are kept too.
        `exports` are folders that `export` wrote, and are read first.
        """
        if self.engine:
            check_reach(self.engine)
        report, listed = Indexed(), given(recordings)
        exported = [Export(export_at(path) or path) for path in map(Path, several(exports))]
        with writing(self.folder, create=True) as store:
            with store.transaction():
                import_exports(store, exported, report)
                store.keep_settings(
                    store.settings.overridden(min_seconds=min_seconds, k1=k1, b=b, alpha=alpha)
                )
                import_recordings(store, listed, report, self.progress, trust=trust)
            del listed  # the text is stored, and building the index needs the memory
            if news := [article for export in exported for article in export.articles]:
                articles.add(store, news)
            self.upkeep.refresh(store, topics=bool(publishing and publishing.topics))
            if self.engine:
                self._publisher.publish(store, self.engine, publishing or PublishOptions())
        return report

    def export(self, out: Path | str) -> int:
        """Write all that the archive holds as plain files, and say how many transcripts that is."""
        return exporting.export(self.folder, Path(out))

    def restore(self, export: Path | str) -> Indexed:
        """Add whatever the archive lacks of what `export` wrote, decisions included."""
        return self.index([], exports=[export])

    def publish(self, options: PublishOptions | None = None) -> None:
        """Make the `engine` serve the archive as it is now."""
        with writing(self.folder) as store:
            self._publisher.publish(store, self._cluster(), options or PublishOptions())

    def unpublish(self) -> None:
        """Delete the archive's index from the `engine`."""
        with writing(self.folder) as store:
            self._publisher.withdraw(store, self._cluster())

    @contextmanager
    def changing(self, *, refit: bool = False, erasing: bool = False) -> Iterator[Store]:
        """The store in a transaction, after which the index and every cluster that serves it follow."""
        with writing(self.folder) as store:
            if self.engine:
                self._publisher.claim(store, self.engine)
            with store.transaction():
                yield store
            if erasing:
                self.upkeep.scrub(store)
            self.upkeep.refresh(store, refit=refit)
            self._publisher.follow(store, self.engine, erasing=erasing)

    @contextmanager
    def saving(self, *, create: bool = False) -> Iterator[Store]:
        """The store in a transaction that waits for no index. Only for a cluster is one then built."""
        if self.engine and not self._defers:
            with self.changing() as store:
                yield store
            return
        with beside_the_writer(self.folder, create=create) as store, store.transaction():
            yield store
        if not self._defers:
            self.update_clusters()

    def deferring(self) -> Self:
        """The same archive, whose decisions reach its clusters only with `catch_up` or `update_clusters`."""
        twin = copy(self)
        twin._defers = True
        return twin

    def catch_up(self) -> None:
        """Rebuild the index now, rather than when it is next asked, and update the clusters."""
        with writing(self.folder) as store:
            self.upkeep.advance(store)
            self._publisher.follow(store, self.engine)

    def update_clusters(self) -> None:
        with Store.open(self.folder) as store:
            is_published = bool(clusters(store))
        if self.engine or is_published:
            with self.changing():
                pass

    def remove(self, recording_ids: Iterable[str]) -> list[str]:
        """Take recordings out, of its clusters too: all or, if one id is unknown or ambiguous, none."""
        refusal: WordprintError | None = None
        with self.changing(erasing=True) as store:
            try:
                found = list(dict.fromkeys(identity.find(store, wanted) for wanted in several(recording_ids)))
            except WordprintError as error:
                # An interrupted run may have removed them, and left the index and the clusters behind.
                found, refusal = [], error
            for recording_id in found:
                stored.remove(store, recording_id)
        if refusal:
            raise refusal
        return found

    def identify(
        self, recordings: Iterable[Recording], options: IdentifyOptions | None = None
    ) -> list[Answer]:
        """An answer for every label of every recording."""
        answers = self._answers(given(recordings), options or IdentifyOptions())
        folder = self.folder.absolute() if Store.exists(self.folder) else None
        return [replace(answer, _archive=folder) for answer in answers]

    def _answers(self, listed: Sequence[Recording], options: IdentifyOptions) -> list[Answer]:
        topics = "lda" in options.parts
        if options.needs_store:
            reason = f"The {options.method} method keeps what it fits in the archive."
            with writing_because(reason), writing(self.folder) as store:
                engine = EmbeddedEngine(self.upkeep.refresh(store, topics=topics))
                baseline = partial(Baselines(store, self.progress).scores, options=options)
                return ask(
                    engine, listed, options, self.progress, self._constraints(listed, options), baseline
                )
        if self.engine:
            at_hand = topics and Store.exists(self.folder)
            if at_hand and not consult(self.engine, lambda engine: engine.catalogue.has("topics")):
                self.publish(PublishOptions(topics=True))
            return ask_cluster(
                self.engine, listed, options, self.progress, self._constraints(listed, options)
            )
        lack = "lacks the topics that lda needs" if topics else "is outdated or damaged"
        with writing_because(f"The archive's index {lack}, and must be rebuilt."):
            index = self.upkeep.current(topics=topics)
        return ask(EmbeddedEngine(index), listed, options, self.progress, self._constraints(listed, options))

    def _constraints(self, listed: Sequence[Recording], options: IdentifyOptions) -> list[Constraints] | None:
        """None where the questions go to a cluster that serves some other archive."""
        if not Store.exists(self.folder):
            return None
        with reading(self.folder) as store:
            if self.engine and not options.needs_store and not clusters(store).get(self.engine.url):
                return None
            return constraints_on(listed, DecisionLog.kept_in(store), options)

    # Each of these takes the archive first, and has a module of its own.
    add_biographies = add_biographies
    add_news = add_news
    vocabulary = vocabulary

    def evaluate(
        self,
        references: Iterable[Recording] | None = None,
        methods: Sequence[str] = (),
        front_end: FrontEnd | None = None,
        *,
        source: str | None = None,
    ) -> Evaluation:
        """How well each method names the speakers of named recordings, or of the archive's newest."""
        return measuring.evaluate(
            self.upkeep, references, several(methods), front_end or FrontEnd(), source, self.progress
        )

    def tune(self, references: Iterable[Recording] | None = None) -> Tuning:
        """Fit and keep k1, b and alpha, on named recordings or the archive's newest, and calibrate afresh."""
        with self.changing(refit=True) as store:
            return measuring.tune(store, references, self.progress)

    def status(self) -> Status:
        with reading(self.folder) as store:
            directory = Directory.kept_in(store)
            return Status(
                recordings=stored.ids(store),
                people=sorted(speakers(store, directory)),
                biographies=len(biographies.subjects(store, directory)),
                voices=len({sample.person for sample in voices.samples(store)}),
                shows=shows(store),
                settings=store.settings,
                calibrated=bool(store.fitted(CALIBRATION)),
                clusters=clusters(store),
            )

    def _cluster(self) -> Address:
        if not self.engine:
            raise WordprintError("No cluster is named: give one with --engine URL.")
        return self.engine
