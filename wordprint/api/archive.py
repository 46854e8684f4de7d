"""An archive of named transcripts, and everything that can be asked of it."""

from collections.abc import Iterable
from pathlib import Path

from wordprint.api.reports import Indexed, Status
from wordprint.api.upkeep import Upkeep
from wordprint.archive import Settings, Store, identity
from wordprint.archive import recordings as stored
from wordprint.archive.people import person_names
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
    """The archive in a folder, which `index` makes if need be."""

    def __init__(self, folder: Path | str, *, progress: Progress = silent) -> None:
        self.folder = Path(folder)
        self.progress = progress
        self._upkeep = Upkeep(self.folder, progress)

    def index(
        self, recordings: Iterable[Recording], *, trust: bool = False, min_seconds: float | None = None
    ) -> Indexed:
        """Add named recordings, or replace those that have changed. The archive is then ready to query.

        Names that wordprint itself gave are learned only with `trust`. People with less speech than
        `min_seconds` are left out of the index from now on.
        """
        report = Indexed()
        with self._upkeep.writing(create=True) as store:
            with store.transaction():
                store.keep_settings(store.settings.overridden(min_seconds=min_seconds))
                for recording in self.progress(list(recordings), "Storing"):
                    placeholders = set(filter(is_placeholder, recording.labels))
                    guesses = frozenset() if trust else recording.guesses
                    report.placeholders.update(placeholders)
                    report.guesses.update(guesses)
                    people = set(recording.labels) - placeholders - guesses
                    outcome = stored.put(store, recording, people) if people else "unnamed"
                    getattr(report, outcome).append(recording.id)
            self._upkeep.refresh(store)
        return report

    def remove(self, recording_ids: Iterable[str]) -> list[str]:
        """Take recordings out: all of them or, if one id is unknown or ambiguous, none."""
        with self._upkeep.writing() as store:
            with store.transaction():
                found = list(dict.fromkeys(identity.find(store, wanted) for wanted in recording_ids))
                for recording_id in found:
                    stored.remove(store, recording_id)
            self._upkeep.refresh(store)
        return found

    def identify(
        self, recordings: Iterable[Recording], options: IdentifyOptions | None = None
    ) -> list[Answer]:
        """An answer for every label of every recording."""
        options = options or IdentifyOptions()
        engine = EmbeddedEngine(self._upkeep.current(topics=options.method == "lda"))
        return _identify(engine, recordings, options, self.progress)

    def status(self) -> Status:
        with Store.open(self.folder) as store:
            return Status(
                recordings=stored.ids(store),
                people=sorted(person_names(store).values()),
                shows=stored.shows(store),
                settings=store.settings,
                calibrated=bool(store.fitted("calibration")),
            )


def identify(
    recordings: Iterable[Recording], options: IdentifyOptions | None = None, *, progress: Progress = silent
) -> list[Answer]:
    """Identify with no archive, from spoken names and guest lists alone."""
    return _identify(
        EmbeddedEngine(build_index([], Settings())), recordings, options or IdentifyOptions(), progress
    )


def _identify(
    engine: Engine, recordings: Iterable[Recording], options: IdentifyOptions, progress: Progress
) -> list[Answer]:
    identifier = Identifier(Knowledge(engine), options)
    return [
        answer for each in progress(list(recordings), "Identifying") for answer in identifier.identify(each)
    ]
