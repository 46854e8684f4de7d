"""How new names are found, and in which articles."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

from wordprint.errors import WordprintError

METHODS = ("default", "lda")
_MOST_TOPICS = 2000
_LARGEST_SEED = 100_000_000


@dataclass(frozen=True)
class VocabularyOptions:
    method: str = "default"
    top: int = 100
    sources: Sequence[str] = ()
    """Only the articles of these sources. With none, all of them."""
    since: datetime.date | None = None
    until: datetime.date | None = None
    top_up: Sequence[str] = ()
    """Sources whose articles are added where they hold a new name that is rare in `sources`."""
    topics: int = 300
    seed: int = 0

    def __post_init__(self) -> None:
        for name, is_valid, allowed in (
            ("method", self.method in METHODS, " or ".join(METHODS)),
            ("top", self.top >= 1, "1 or more"),
            ("topics", 2 <= self.topics <= _MOST_TOPICS, f"from 2 to {_MOST_TOPICS}"),
            ("seed", 0 <= self.seed <= _LARGEST_SEED, f"from 0 to {_LARGEST_SEED}"),
            ("sources", not isinstance(self.sources, str), "a list"),
            ("top_up", not isinstance(self.top_up, str), "a list"),
        ):
            if not is_valid:
                raise WordprintError(f"{name} is {getattr(self, name)}, but must be {allowed}.")
        if self.since and self.until and self.since > self.until:
            raise WordprintError(f"The period runs backwards, from {self.since} to {self.until}: swap them.")
        if self.top_up and not self.sources:
            raise WordprintError("--top-up adds to a chosen source: name that one with --source.")
