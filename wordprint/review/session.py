"""The recordings under review, with their answers kept in step with the decisions."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from wordprint import Archive, Decision
from wordprint.api import DecisionLog, Record
from wordprint.query.answers import Answer, Choice
from wordprint.query.constraints import Constraints, shown
from wordprint.query.identify import Identifier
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
        self.items = [
            ReviewedRecording(number, each, speaking_times(each)) for number, each in enumerate(recordings)
        ]
        self.lock = threading.RLock()
        self.version = 0
        """Rises when answers change unasked."""
        self.last_change = 0.0
        self.groups: dict[tuple[str, str], int] = {}
        with self.archive.transaction(create=True):
            pass  # a review may be what starts an archive
        if archive.engine:
            self.archive.refresh()  # a wrong URL must show before the work, not after
        self.identifier, self._revision = archive.identifier(self.options), archive.revision
        self.directory = self.identifier.reader.directory
        self.use(self.identifier, archive.progress(self.items, "Identifying"))

    def answers(self, item: ReviewedRecording) -> list[Answer]:
        """As last weighed, with what was decided, renamed or merged since."""
        names, show = item.constraints.names, item.recording.show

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

        return list(map(current, item.weighed))

    def use(self, identifier: Identifier, items: Iterable[ReviewedRecording] | None = None) -> None:
        """Weigh every recording against another index. Requests get in between two recordings."""
        self.identifier = identifier
        with ExitStack() as stack:
            revision = None
            for item in self.items if items is None else items:
                with self.lock:
                    if revision != (revision := self.archive.revision):
                        stack.close()
                        log = stack.enter_context(self.archive.decision_log())
                    self._read(item, log)
                    self._weigh(item)
                time.sleep(_PAUSE_FOR_REQUESTS)
        with self.lock:
            answers = [answer for item in self.items for answer in self.answers(item)]
        groups = link([item.recording for item in self.items], answers, identifier.reader)
        self.groups = {member: number for number, group in enumerate(groups) for member in group}
        self.version += 1

    def update(self, items: Sequence[ReviewedRecording]) -> list[ReviewedRecording]:
        """Read the decisions again, and say what changed. Naming one label bears on the others."""
        with self.archive.decision_log() as log:
            changed = [item for item in items if self._read(item, log)]
        for item in items:
            can_wait = len(items) > _WEIGHED_AGAIN_AT_ONCE and item.only_gained_names
            if not (can_wait or item.constraints == item.weighed_under):
                self._weigh(item)
        return changed

    def catch_up(self) -> None:
        """Take in what was decided, undone or merged elsewhere, such as on the command line."""
        if (revision := self.archive.revision) != self._revision:
            self.version += bool(self.update(self.items))
            self._revision = revision

    def settle(self) -> None:
        """Catch up, with a new index if the old one has people as one who are now two."""
        self.version += bool(self.update(self.items))
        old = self.identifier.reader.directory
        if not all(map(self.directory.is_same, old.spellings, old.names)):
            self.use(self.archive.identifier(self.options))

    def decide(
        self, decisions: Iterable[tuple[int, Decision]]
    ) -> tuple[list[Record], list[ReviewedRecording]]:
        """Save decisions, each with the number of its recording, as one step."""
        by_number = defaultdict(list)
        for number, decision in decisions:
            by_number[number].append(decision)
        items = [self.items[number] for number in by_number]
        with self._changing(items):
            return self.archive.decisions.confirm_all(
                (it.recording, by_number[it.number]) for it in items
            ), items

    def undo(self) -> tuple[list[Record], list[ReviewedRecording]]:
        """Take back the last step that was about these recordings, even from an earlier sitting."""
        self.catch_up()
        steps: dict[str, list[tuple[Record, ReviewedRecording]]] = defaultdict(list)
        for item in self.items:
            for record in item.records:
                steps[record.made].append((record, item))
        if not steps:
            return [], []
        last = steps[max(steps)]
        items = list({item.number: item for _, item in last}.values())
        with self._changing(items):
            return self.archive.decisions.undo(record.number for record, _ in last), items

    def publish(self) -> None:
        """Give clusters the decisions that they still lack."""
        if not all(self.archive.clusters.values()):
            self.archive.refresh()

    @contextmanager
    def _changing(self, items: Sequence[ReviewedRecording]) -> Iterator[None]:
        """A change of the page's own is no reason to read every recording's decisions again."""
        self.last_change, was_current = time.monotonic(), self.archive.revision == self._revision
        yield
        if was_current:
            self._revision = self.archive.revision
        self.update(items)

    def _read(self, item: ReviewedRecording, log: DecisionLog) -> bool:
        """Says whether anything has changed."""
        before, version = item.constraints, log.version_of(item.recording)
        self.directory, item.records = log.directory, version.in_force
        item.constraints = Constraints.of(version, log.directory, relabel=self.options.relabel)
        return item.constraints != before

    def _weigh(self, item: ReviewedRecording) -> None:
        """Whoever is ruled out may still have a former name in the index."""
        ruled_out = {
            label: [spelling for name in names for spelling in (name, *self.directory.people.get(name, ()))]
            for label, names in item.constraints.ruled_out.items()
        }
        item.weighed = self.identifier.identify(
            item.recording, replace(item.constraints, ruled_out=ruled_out)
        )
        item.weighed_under = item.constraints
