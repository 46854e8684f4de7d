"""The recordings under review, with their answers kept in step with the decisions."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from wordprint import Archive
from wordprint.archive.decision_log import DecisionLog
from wordprint.archive.directory import Directory
from wordprint.archive.versions import Decision, Record
from wordprint.indexer.engines.embedded import EmbeddedEngine
from wordprint.indexer.engines.protocol import Index
from wordprint.query.answers import Answer, Choice
from wordprint.query.constraints import Constraints, shown
from wordprint.query.identify import Identifier
from wordprint.query.index_reader import IndexReader
from wordprint.query.linking import link
from wordprint.query.options import IdentifyOptions
from wordprint.transcripts import ReadOptions, Recording
from wordprint.transcripts.measures import speaking_times

_WEIGHED_AGAIN_AT_ONCE = 3
_PAUSE_FOR_REQUESTS = 0.002


@dataclass
class ReviewedRecording:
    """One recording under review."""

    number: int
    recording: Recording
    seconds: dict[str, float]
    records: list[Record] = field(default_factory=list)
    """The decisions in force."""
    constraints: Constraints = field(default_factory=Constraints)
    weighed: list[Answer] = field(default_factory=list)
    weighed_under: Constraints | None = None

    @property
    def only_gained_names(self) -> bool:
        before, now = self.weighed_under, self.constraints
        if not before or not before.names.items() <= now.names.items():
            return False
        return replace(before, names=now.names) == now


class ReviewSession:
    """Answers come from the last index that was built, so that no decision waits for the next."""

    def __init__(
        self,
        archive: Archive,
        recordings: Sequence[Recording],
        options: IdentifyOptions | None = None,
        reading: ReadOptions | None = None,
        audio: Mapping[str, Path] | None = None,
    ) -> None:
        self.options, self.reading, self.audio = options or IdentifyOptions(), reading, audio or {}
        self.archive = archive.deferring()
        self.sheets = [
            ReviewedRecording(number, each, speaking_times(each)) for number, each in enumerate(recordings)
        ]
        self.lock = threading.RLock()
        self.version = 0
        """Rises when answers change unasked."""
        self.last_change = 0.0
        self.groups: dict[tuple[str, str], int] = {}
        self.directory = Directory([], [])
        self._revision = ""
        with self.archive.transaction(create=True):
            pass  # a review may be what starts an archive
        if archive.engine:
            self.archive.refresh()  # a wrong URL must show before the work, not after
        self.use(archive.builder.current(), archive.progress(self.sheets, "Identifying"))

    def answers(self, sheet: ReviewedRecording) -> list[Answer]:
        """As last weighed, with what was decided, renamed or merged since."""
        names, show = sheet.constraints.names, sheet.recording.show

        def current(answer: Answer) -> Answer:
            choices: dict[str, Choice] = {}
            for choice in answer.candidates:
                name = shown(self.directory.resolve(choice.name, show), show)
                choices.setdefault(name, replace(choice, name=name))
            answer = replace(answer, candidates=[*choices.values()], _archive=self.archive.folder)
            if answer.label in names:
                given = names[answer.label]
                return replace(answer, status="confirmed", name=given and shown(given, show))
            return replace(
                answer, name=answer.name and shown(self.directory.resolve(answer.name, show), show)
            )

        return list(map(current, sheet.weighed))

    def use(self, index: Index, sheets: Iterable[ReviewedRecording] | None = None) -> None:
        """Weigh every recording against another index. Requests get in between two recordings."""
        reader = IndexReader(EmbeddedEngine(index))
        identifier = Identifier(reader, self.options)
        with self.lock:
            self.reader, self._identifier = reader, identifier
        with ExitStack() as stack:
            revision = None
            for sheet in self.sheets if sheets is None else sheets:
                with self.lock:
                    if revision != (revision := self.archive.revision):
                        stack.close()
                        log = stack.enter_context(self.archive.decision_log())
                    self._read(sheet, log)
                    self._weigh(sheet)
                time.sleep(_PAUSE_FOR_REQUESTS)
        with self.lock:
            answers = [answer for sheet in self.sheets for answer in self.answers(sheet)]
        groups = link([sheet.recording for sheet in self.sheets], answers, reader)
        self.groups = {member: number for number, group in enumerate(groups) for member in group}
        self.version += 1

    def update(self, sheets: Sequence[ReviewedRecording]) -> list[ReviewedRecording]:
        """Read the decisions again, and say which sheets changed. Naming one label bears on the others."""
        with self.archive.decision_log() as log:
            changed = [sheet for sheet in sheets if self._read(sheet, log)]
        for sheet in sheets:
            can_wait = len(sheets) > _WEIGHED_AGAIN_AT_ONCE and sheet.only_gained_names
            if not (can_wait or sheet.constraints == sheet.weighed_under):
                self._weigh(sheet)
        return changed

    def catch_up(self) -> None:
        """Take in what was decided, undone or merged elsewhere, such as on the command line."""
        if (revision := self.archive.revision) != self._revision:
            self.version += bool(self.update(self.sheets))
            self._revision = revision

    def settle(self) -> None:
        """Catch up, with a new index if the old one has people as one who are now two."""
        self.catch_up()
        old = self.reader.directory
        if not all(map(self.directory.is_same, old.spellings, old.names)):
            self.use(self.archive.builder.current())

    def decide(
        self, decisions: Iterable[tuple[int, Decision]]
    ) -> tuple[list[Record], list[ReviewedRecording]]:
        """Save decisions, each with the number of its sheet, as one step."""
        by_sheet = defaultdict(list)
        for number, decision in decisions:
            by_sheet[number].append(decision)
        sheets = [self.sheets[number] for number in by_sheet]
        self.last_change = time.monotonic()
        records = self.archive.decisions.confirm_all((s.recording, by_sheet[s.number]) for s in sheets)
        self.update(sheets)
        return records, sheets

    def undo(self) -> tuple[list[Record], list[ReviewedRecording]]:
        """Take back the last step that was about these recordings, even from an earlier sitting."""
        self.catch_up()
        steps: dict[str, list[tuple[Record, ReviewedRecording]]] = defaultdict(list)
        for sheet in self.sheets:
            for record in sheet.records:
                steps[record.made].append((record, sheet))
        if not steps:
            return [], []
        last = steps[max(steps)]
        self.last_change = time.monotonic()
        records = self.archive.decisions.undo(record.number for record, _ in last)
        sheets = list({sheet.number: sheet for _, sheet in last}.values())
        self.update(sheets)
        return records, sheets

    def publish(self) -> None:
        """Give clusters the decisions that they still lack."""
        if not all(self.archive.clusters.values()):
            self.archive.refresh()

    def _read(self, sheet: ReviewedRecording, log: DecisionLog) -> bool:
        """Says whether anything has changed."""
        before, version = sheet.constraints, log.version_of(sheet.recording)
        self.directory, sheet.records = log.directory, version.in_force
        sheet.constraints = Constraints.of(version, log.directory, relabel=self.options.relabel)
        return sheet.constraints != before

    def _weigh(self, sheet: ReviewedRecording) -> None:
        """Whoever is ruled out may still have a former name in the index."""
        ruled_out = {
            label: [spelling for name in names for spelling in (name, *self.directory.people.get(name, ()))]
            for label, names in sheet.constraints.ruled_out.items()
        }
        sheet.weighed = self._identifier.identify(
            sheet.recording, replace(sheet.constraints, ruled_out=ruled_out)
        )
        sheet.weighed_under = sheet.constraints
