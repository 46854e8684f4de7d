"""Decisions, and what they amount to for one form of a recording."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from wordprint.archive.fingerprints import Speech, are_alike
from wordprint.archive.forgotten import stand_in
from wordprint.transcripts.labels import person_key


@dataclass(frozen=True)
class Decision:
    """That a label is the person called `name`, or nobody if that is None."""

    label: str
    name: str | None = None
    ruled_out: bool = False
    """Says instead that the label is not that person."""
    turn: int | None = None
    """Makes it about one whole turn of the label. A recording's turns are numbered from 1."""

    def __str__(self) -> str:
        subject = f"turn {self.turn} of {self.label}" if self.turn else self.label
        return f"{subject} is {'not ' * self.ruled_out}{self.name or 'nobody'}"


@dataclass(frozen=True, kw_only=True)
class Record(Decision):
    """A decision in the archive's history. Times are in UTC."""

    number: int
    recording: str
    fingerprint: str = field(repr=False)
    made: str
    undone: str | None = None

    def is_about(self, fingerprint: str, turn: int | None) -> bool:
        is_same_place = (self.turn or 0) == (turn or 0)
        return is_same_place and are_alike(self.fingerprint, fingerprint)

    def lies_under(self, label: str, speech: Speech) -> bool:
        """Whether a label has this decision's speech, perhaps among more."""
        if self.turn and (turn := speech.turn_holding(self.fingerprint, self.turn)):
            return speech.turns[turn].speaker == label
        return label in speech.labels and speech.labels[label].includes(self.fingerprint)


@dataclass
class Standing:
    names: dict[str, str | None] = field(default_factory=dict)
    ruled_out: dict[str, list[str]] = field(default_factory=dict)
    turns: dict[int, str | None] = field(default_factory=dict)
    stale: list[Record] = field(default_factory=list)
    """The decisions whose speech is no longer under their label."""


Follows = Callable[[Record, str], bool]
"""Whether a decision goes with its speech to another label."""


def standing_of(records: Iterable[Record], speech: Speech, follows: Follows = lambda *_: False) -> Standing:
    """Apply decisions, oldest first, wherever their speech is found."""
    standing = Standing()
    for record in records:
        found = _placed(record, speech, follows)
        if found is None:
            standing.stale.append(record)
            continue
        standing.stale = [old for old in standing.stale if (old.label, old.turn) != (found.label, found.turn)]
        _apply(found, standing)
    return standing


def last_word(record: Record, in_force: Iterable[Record]) -> Record | None:
    """The decision that now says who a record's speech is, or that it is not the record's person."""
    key = person_key(record.name or "")
    bearing = [
        each
        for each in in_force
        if each.is_about(record.fingerprint, record.turn)
        and (not each.ruled_out or person_key(each.name or "") == key)
    ]
    return bearing[-1] if bearing else None


def _placed(record: Record, speech: Speech, follows: Follows) -> Record | None:
    turn = record.turn and speech.turn_holding(record.fingerprint, record.turn)
    if record.turn:
        labels = [speech.turns[turn].speaker or ""] if turn else []
    else:
        labels = speech.labels_holding(record.fingerprint)
    for label in labels:
        if record.label in (label, stand_in(label)):
            return replace(record, label=label, turn=turn)
    if len(labels) == 1 and follows(record, labels[0]):
        return replace(record, label=labels[0], turn=turn)
    return None


def _apply(decision: Decision, standing: Standing) -> None:
    label, key = decision.label, person_key(decision.name or "")
    if decision.turn:
        standing.turns[decision.turn] = decision.name
        return
    refused = [name for name in standing.ruled_out.pop(label, []) if person_key(name) != key]
    if decision.ruled_out and decision.name:
        refused.append(decision.name)
        if person_key(standing.names.get(label) or "") == key:
            del standing.names[label]
    else:
        standing.names[label] = decision.name
    if refused:
        standing.ruled_out[label] = refused
