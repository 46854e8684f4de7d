"""The recordings under review, with their answers kept in step with the decisions."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from wordprint.api.archive import Archive
from wordprint.api.publishing import clusters
from wordprint.api.ruling import answers_under, standing_for
from wordprint.archive import Store
from wordprint.archive.aliases import Aliases
from wordprint.archive.docket import Docket
from wordprint.archive.standing import Decision, Record, Standing
from wordprint.indexer.embedded import EmbeddedEngine
from wordprint.indexer.engine import Index
from wordprint.query.answers import Answer, Choice
from wordprint.query.identify import Identifier
from wordprint.query.knowledge import Knowledge
from wordprint.query.linking import link
from wordprint.query.options import IdentifyOptions
from wordprint.transcripts import ReadOptions, Recording
from wordprint.transcripts.labels import person_key
from wordprint.transcripts.measures import speaking_times

_WEIGHED_AGAIN_AT_ONCE = 3
_PAUSE_FOR_REQUESTS = 0.002


@dataclass
class Sheet:
    """One recording on the desk."""

    number: int
    recording: Recording
    seconds: dict[str, float]
    records: list[Record] = field(default_factory=list)
    standing: Standing = field(default_factory=Standing)
    weighed: list[Answer] = field(default_factory=list)
    weighed_under: Standing | None = None

    @property
    def answers(self) -> list[Answer]:
        """As last weighed, with the names that were decided since."""
        names = self.standing.names
        return [
            replace(each, status="confirmed", name=names[each.label]) if each.label in names else each
            for each in self.weighed
        ]

    @property
    def only_gained_names(self) -> bool:
        before, now = self.weighed_under, self.standing
        if not before or not before.names.items() <= now.names.items():
            return False
        return replace(before, names=now.names) == now


class Desk:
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
        self.sheets = [Sheet(number, each, speaking_times(each)) for number, each in enumerate(recordings)]
        self.lock = threading.RLock()
        self.version = 0
        """Rises when answers change unasked."""
        self.last_change = 0.0
        self.groups: dict[tuple[str, str], int] = {}
        self.aliases = Aliases([], [])
        with self.archive.saving(create=True):
            pass  # a review may be what starts an archive
        if archive.engine:
            self.archive.update_clusters()  # a wrong URL must show before the work, not after
        self.use(archive.upkeep.current(), archive.progress(self.sheets, "Identifying"))

    def answers(self, sheet: Sheet) -> list[Answer]:
        """Under today's names: the index may be older than a rename or a merge."""
        return [_renamed(answer, self.aliases) for answer in sheet.answers]

    def use(self, index: Index, sheets: Iterable[Sheet] | None = None) -> None:
        """Weigh every recording against another index. Requests get in between two recordings."""
        knowledge = Knowledge(EmbeddedEngine(index))
        identifier = Identifier(knowledge, self.options)
        with self.lock:
            self.knowledge, self._identifier = knowledge, identifier
        for sheet in self.sheets if sheets is None else sheets:
            with self.lock:
                self.update([sheet], always_weigh=True)
            time.sleep(_PAUSE_FOR_REQUESTS)
        with self.lock:
            answers = [answer for sheet in self.sheets for answer in sheet.answers]
        groups = link([sheet.recording for sheet in self.sheets], answers, knowledge)
        self.groups = {member: number for number, group in enumerate(groups) for member in group}
        self.version += 1

    def update(self, sheets: Sequence[Sheet], *, always_weigh: bool = False) -> None:
        """Read the decisions again. Naming one label changes what is likely for the others."""
        with Store.open(self.archive.folder) as store:
            for sheet in sheets:
                docket = Docket.kept_in(store, sheet.recording)
                sheet.records = docket.records(sheet.recording)
                self.aliases, sheet.standing = docket.aliases, standing_for(sheet.recording, docket)
                can_wait = len(sheets) > _WEIGHED_AGAIN_AT_ONCE and sheet.only_gained_names
                if always_weigh or not (can_wait or sheet.standing == sheet.weighed_under):
                    sheet.weighed_under = sheet.standing
                    sheet.weighed = answers_under(
                        _under_every_name(sheet.standing, self.aliases),
                        sheet.recording,
                        self._identifier,
                        self.aliases,
                        relabel=self.options.relabel,
                    )

    def catch_up(self) -> None:
        """Take in what was decided or undone elsewhere, such as on the command line."""
        with Store.open(self.archive.folder) as store:
            docket = Docket.kept_in(store)
        self.aliases = docket.aliases
        if changed := [sheet for sheet in self.sheets if docket.records(sheet.recording) != sheet.records]:
            self.update(changed)
            self.version += 1

    def decide(self, decisions: Iterable[tuple[int, Decision]]) -> tuple[list[Record], list[Sheet]]:
        """Save decisions, each with the number of its sheet, as one step."""
        by_sheet = defaultdict(list)
        for number, decision in decisions:
            by_sheet[number].append(decision)
        sheets = [self.sheets[number] for number in by_sheet]
        self.last_change = time.monotonic()
        records = self.archive.decisions.confirm_all((s.recording, by_sheet[s.number]) for s in sheets)
        self.update(sheets)
        return records, sheets

    def undo(self) -> tuple[list[Record], list[Sheet]]:
        """Take back the last step that was about these recordings, even from an earlier sitting."""
        with Store.open(self.archive.folder) as store:
            docket = Docket.kept_in(store)
        steps: dict[str, list[tuple[Record, Sheet]]] = defaultdict(list)
        for sheet in self.sheets:
            for record in docket.records(sheet.recording):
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
        with Store.open(self.archive.folder) as store:
            are_current = all(clusters(store).values())
        if not are_current:
            self.archive.update_clusters()


def _renamed(answer: Answer, aliases: Aliases) -> Answer:
    choices: dict[str, Choice] = {}
    for choice in answer.candidates:
        name = aliases.resolve(choice.name)
        choices.setdefault(person_key(name), replace(choice, name=name))
    return replace(answer, name=answer.name and aliases.resolve(answer.name), candidates=[*choices.values()])


def _under_every_name(standing: Standing, aliases: Aliases) -> Standing:
    """Whoever is ruled out may still have a former name in the index."""
    ruled_out = {
        label: [spelling for name in names for spelling in (name, *aliases.of(name))]
        for label, names in standing.ruled_out.items()
    }
    return replace(standing, ruled_out=ruled_out)
