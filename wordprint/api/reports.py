"""What the archive says of itself, and of a change."""

from collections import Counter
from dataclasses import dataclass, field

from wordprint.archive import Settings
from wordprint.archive.indexing import Outcome
from wordprint.archive.shows import Show


@dataclass
class Indexed:
    """What `index` did. The counters give the number of recordings in which each label was skipped."""

    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    completed: list[str] = field(default_factory=list)
    """Recordings to which an export added what they lacked, such as a decision."""
    repeated: list[str] = field(default_factory=list)
    """Recordings that were left out because another file in the same call holds their speech."""
    unnamed: list[str] = field(default_factory=list)
    """Recordings that were left out because they name nobody."""
    conflicts: list[str] = field(default_factory=list)
    """The recordings and people of which an export says otherwise than the archive, whose version stays."""
    overruled: list[str] = field(default_factory=list)
    """Recordings in which a decision overrules a name in the file."""
    erased: list[str] = field(default_factory=list)
    """Recordings from which a forgotten person's speech was left out."""
    placeholders: Counter[str] = field(default_factory=Counter)
    guesses: Counter[str] = field(default_factory=Counter)

    def note(self, outcome: Outcome, *, is_exported: bool = False) -> None:
        getattr(self, outcome.change).append(outcome.id)
        self.guesses.update(outcome.guesses)
        if outcome.is_overruled:
            (self.conflicts if is_exported else self.overruled).append(outcome.id)
        if outcome.is_erased:
            self.erased.append(outcome.id)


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
