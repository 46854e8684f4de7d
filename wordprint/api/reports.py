"""What the archive says of itself, and of a change."""

from collections import Counter
from dataclasses import dataclass, field

from wordprint.archive import Settings
from wordprint.archive.shows import Show
from wordprint.archive.versions import Record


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
    dropped: dict[str, list[str]] = field(default_factory=dict)
    """For a recording that was replaced, the names that it no longer has."""
    unapplied: list[Record] = field(default_factory=list)
    """The decisions whose speech a replaced recording no longer has."""
    erased: list[str] = field(default_factory=list)
    """Recordings from which a forgotten person's speech was left out."""
    placeholders: Counter[str] = field(default_factory=Counter)
    guesses: Counter[str] = field(default_factory=Counter)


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
