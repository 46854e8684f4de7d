"""What the archive says of itself, and of a change."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from wordprint.archive import Settings
from wordprint.archive.recordings import Change
from wordprint.archive.shows import Show


@dataclass
class Indexed:
    """What `index` did. The counters give the number of recordings in which each label was skipped."""

    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    superseded: list[str] = field(default_factory=list)
    """Recordings of an export that were left out because they differ from the archive's, and are no newer."""
    unnamed: list[str] = field(default_factory=list)
    """Recordings that were left out because they name nobody."""
    placeholders: Counter[str] = field(default_factory=Counter)
    guesses: Counter[str] = field(default_factory=Counter)

    def note(self, outcome: Change | Literal["unnamed"], recording_id: str) -> None:
        lists = {
            "added": self.added,
            "replaced": self.replaced,
            "unchanged": self.unchanged,
            "superseded": self.superseded,
            "unnamed": self.unnamed,
        }
        lists[outcome].append(recording_id)


@dataclass(frozen=True)
class Status:
    recordings: list[str]
    people: list[str]
    """Those who speak."""
    biographies: int
    voices: int
    """How many people have a voice on file."""
    shows: list[Show]
    settings: Settings
    calibrated: bool
    """Whether the probabilities are fitted to this archive, or come from the shipped weights."""
    clusters: dict[str, bool] = field(default_factory=dict)
    """The URLs at which the archive is published, and whether each is up to date."""

    @property
    def words(self) -> int:
        return sum(show.words for show in self.shows)
