"""What `identify` says of each label."""

from dataclasses import InitVar, dataclass, field
from pathlib import Path
from typing import Literal

from wordprint.transcripts.sentences import Move, Run

Status = Literal["named", "confirmed", "review", "unknown"]

STALE = "stale_decision"
"""The kind of the clue that tells of a decision which was not applied."""
REFUTED = "refuted_name"
"""The kind of the clue that the label is a name which was ruled out."""
UNCONFIRMED = "unconfirmed_name"
"""The kind of the clue that the label is a name which wordprint wrote, and nobody has confirmed."""
TWO_PEOPLE = "two_people"
"""The kind of the clue that a diarizer may have given one label to two people."""
SAME_SPEAKER = "same_speaker"
"""The kind of the clue that the label's person is named in another recording of the batch."""


@dataclass(frozen=True)
class Choice:
    """One person on a label's shortlist."""

    name: str
    score: float | None
    """The scorer's own value or, for `default`, the log odds. None for someone who was not scored."""
    probability: float | None = None


@dataclass(frozen=True)
class Clue:
    """Something that a person can check, in favour of the first candidate."""

    kind: str
    text: str
    """A quote for `spoken_name`, and otherwise a short account."""
    speaker: str | None = None
    start: float | None = None
    phrases: list[str] = field(default_factory=list)
    recording: str | None = None
    """The id of the recording that it comes from, if that is another one."""


@dataclass(frozen=True, kw_only=True)
class MovedTurn(Clue):
    """One of the label's turns, or a part of it, was given to someone else."""

    number: int
    sentences: tuple[int, int] | None
    """The first and the last, unless it is the whole turn."""
    name: str | None
    to: str | None
    """The label that it went to, if it went to one."""

    @property
    def move(self) -> Move:
        return Move(Run(self.number, self.sentences), self.name, self.to)


@dataclass(frozen=True)
class Answer:
    recording: str
    label: str
    status: Status
    name: str | None = None
    probability: float | None = None
    """That the first candidate is right."""
    someone_else: float | None = None
    """The probability that none of the people considered is right."""
    candidates: list[Choice] = field(default_factory=list)
    evidence: list[Clue] = field(default_factory=list)
    group: int | None = None
    """When labels are linked, the number that the unnamed labels of one person share."""
    goes_by: str | None = None
    """What that group's person is most often called."""
    _archive: InitVar[Path | None] = None
    """The archive that is to remember the name if it goes into a copy. It is no part of the answer."""

    def __post_init__(self, _archive: Path | None) -> None:
        object.__setattr__(self, "_archive", _archive)

    @property
    def archive(self) -> Path | None:
        return vars(self)["_archive"]
