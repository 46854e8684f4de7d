"""An archive of named transcripts, and everything that can be asked of it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from wordprint.api.publishing import Publisher, PublishOptions, check_reach, clusters, consult
from wordprint.api.reports import Indexed, Status
from wordprint.api.upkeep import Upkeep
from wordprint.archive import STORE_FILE, Settings, Store, identity
from wordprint.archive import recordings as stored
from wordprint.archive.people import person_names
from wordprint.errors import WordprintError
from wordprint.indexer.cluster.address import Address
from wordprint.indexer.documents import build_index
from wordprint.indexer.embedded import EmbeddedEngine
from wordprint.indexer.engine import Engine
from wordprint.progress import Progress, silent
from wordprint.query.answers import Answer
from wordprint.query.identify import Identifier
from wordprint.query.knowledge import Knowledge
from wordprint.query.options import IdentifyOptions
from wordprint.transcripts import Recording
from wordprint.transcripts.labels import is_placeholder


class Archive:
    """The archive in a folder, which `index` makes if need be.

    With `engine`, a URL such as `http://localhost:9200/speakers`, changes are published to that cluster
    and questions are put to it.
    """

    def __init__(self, folder: Path | str, *, engine: str | None = None, progress: Progress = silent) -> None:
        self.folder = Path(folder)
        self.progress = progress
        self.engine = Address.parse(engine) if engine else None
        self._upkeep = Upkeep(self.folder, progress)
        self._publisher = Publisher(self.folder, self._upkeep, progress)

    def index(
        self,
        recordings: Iterable[Recording],
        *,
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
        """
        if self.engine:
            check_reach(self.engine)
        report = Indexed()
        with self._upkeep.writing(create=True) as store:
            with store.transaction():
                store.keep_settings(
                    store.settings.overridden(min_seconds=min_seconds, k1=k1, b=b, alpha=alpha)
                )
                for recording in self.progress(list(recordings), "Storing"):
                    placeholders = set(filter(is_placeholder, recording.labels))
                    guesses = frozenset() if trust else recording.guesses
                    report.placeholders.update(placeholders)
                    report.guesses.update(guesses)
                    people = set(recording.labels) - placeholders - guesses
                    outcome = stored.put(store, recording, people) if people else "unnamed"
                    getattr(report, outcome).append(recording.id)
            self._upkeep.refresh(store, topics=bool(publishing and publishing.topics))
            if self.engine:
                self._publisher.publish(store, self.engine, publishing or PublishOptions())
        return report

    def publish(self, options: PublishOptions | None = None) -> None:
        """Make the `engine` serve the archive as it is now."""
        with self._upkeep.writing() as store:
            self._publisher.publish(store, self._cluster(), options or PublishOptions())

    def unpublish(self) -> None:
        """Delete the archive's index from the `engine`."""
        with self._upkeep.writing() as store:
            self._publisher.withdraw(store, self._cluster())

    @contextmanager
    def changing(self, *, refit: bool = False) -> Iterator[Store]:
        """The store in a transaction, after which the index and every cluster that serves it follow."""
        with self._upkeep.writing() as store:
            if self.engine:
                self._publisher.claim(store, self.engine)
            with store.transaction():
                yield store
            self._upkeep.refresh(store, refit=refit)
            self._publisher.follow(store, self.engine)

    def remove(self, recording_ids: Iterable[str]) -> list[str]:
        """Take recordings out, of its clusters too: all or, if one id is unknown or ambiguous, none."""
        with self.changing() as store:
            found = list(dict.fromkeys(identity.find(store, wanted) for wanted in recording_ids))
            for recording_id in found:
                stored.remove(store, recording_id)
        return found

    def identify(
        self, recordings: Iterable[Recording], options: IdentifyOptions | None = None
    ) -> list[Answer]:
        """An answer for every label of every recording."""
        options = options or IdentifyOptions()
        topics = options.method == "lda"
        if self.engine:
            at_hand = topics and (self.folder / STORE_FILE).is_file()
            if at_hand and not consult(self.engine, lambda engine: engine.catalogue.has("topics")):
                self.publish(PublishOptions(topics=True))
            return _ask(self.engine, recordings, options, self.progress)
        engine = EmbeddedEngine(self._upkeep.current(topics=topics))
        return _identify(engine, recordings, options, self.progress)

    def status(self) -> Status:
        with Store.open(self.folder) as store:
            return Status(
                recordings=stored.ids(store),
                people=sorted(person_names(store).values()),
                shows=stored.shows(store),
                settings=store.settings,
                calibrated=bool(store.fitted("calibration")),
                clusters=clusters(store),
            )

    def _cluster(self) -> Address:
        if not self.engine:
            raise WordprintError("No cluster is named: give one with --engine URL.")
        return self.engine


def identify(
    recordings: Iterable[Recording],
    options: IdentifyOptions | None = None,
    *,
    engine: str | None = None,
    progress: Progress = silent,
) -> list[Answer]:
    """Identify with no archive folder: by the cluster at `engine`, or from spoken names and guest lists."""
    if engine:
        return _ask(Address.parse(engine), recordings, options or IdentifyOptions(), progress)
    return _identify(
        EmbeddedEngine(build_index([], Settings())), recordings, options or IdentifyOptions(), progress
    )


def _ask(
    cluster: Address, recordings: Iterable[Recording], options: IdentifyOptions, progress: Progress
) -> list[Answer]:
    listed = list(recordings)

    def work(engine: Engine) -> list[Answer]:
        if options.method == "lda" and not engine.catalogue.has("topics"):
            raise WordprintError(
                f"{cluster} has no topic model for the lda method: "
                f"where the archive is, run `wordprint index --engine {cluster} --topics`."
            )
        return _identify(engine, listed, options, progress)

    return consult(cluster, work)


def _identify(
    engine: Engine, recordings: Iterable[Recording], options: IdentifyOptions, progress: Progress
) -> list[Answer]:
    identifier = Identifier(Knowledge(engine, source=options.source), options)
    return [
        answer for each in progress(list(recordings), "Identifying") for answer in identifier.identify(each)
    ]
