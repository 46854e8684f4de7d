"""How to identify."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from wordprint.arguments import check_option, several
from wordprint.errors import WordprintError
from wordprint.query.scorers import SCORERS
from wordprint.transcripts.labels import is_placeholder
from wordprint.transcripts.values import clean_name

VOICE_SCORERS = ("gsv", "voice")
TEXT_METHODS = ("default", *SCORERS)
METHODS = (*TEXT_METHODS, *VOICE_SCORERS)


@dataclass(frozen=True)
class IdentifyOptions:
    method: str = "default"
    """`default` weighs all the evidence. The others are the paper's scorers, which always give a name."""
    top: int = 5
    min_probability: float = 0.85
    cast: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The guest list of each recording, as `read_cast` gives it."""
    relabel: bool = False
    """Whether to identify even the labels that are already names."""
    source: str | None = None
    """`speech` or `biography`, to compare with that kind of document alone."""
    link: bool = False
    """Whether to give the same `group` to unknown speakers who recur in the batch."""
    k1: float | None = None
    b: float | None = None
    alpha: float | None = None
    hosts: Sequence[str] = ()
    """The regulars of all the recordings."""
    together: bool | None = None
    """Whether the recordings of a call inform each other. By default they do only if nobody is on file."""

    @property
    def parts(self) -> list[str]:
        """The scorers of a sum such as `gsv+bm25`, or the one method."""
        return self.method.split("+")

    @property
    def needs_store(self) -> bool:
        """GSV and the sums are fitted when they are asked for, on more than an index holds."""
        return self.method == "gsv" or len(self.parts) > 1

    def __post_init__(self) -> None:
        if self.method != "default" and not set(self.parts) <= {*SCORERS, *VOICE_SCORERS}:
            raise WordprintError(
                f"There is no method “{self.method}”: choose one of {', '.join(METHODS)}, "
                "or a sum such as gsv+bm25."
            )
        if (self.cast or self.hosts) and self.method != "default":
            raise WordprintError(
                f"The {self.method} method takes no guest list or hosts: use the default method."
            )
        if self.together and self.method != "default":
            raise WordprintError(f"The {self.method} method cannot work together: use the default method.")
        for host in several(self.hosts):
            is_name = isinstance(host, str) and bool(clean_name(host)) and not is_placeholder(host)
            check_option("A host", repr(host), is_name, "a person's name")
        if self.source not in (None, "speech", "biography"):
            raise WordprintError(f"There is no source “{self.source}”: choose speech or biography.")
        if self.source == "biography" and self.method not in ("default", "tfidf", "bm25", "mtw"):
            raise WordprintError(f"The {self.method} method cannot search biographies: use default or bm25.")
        check_option("top", self.top, self.top >= 1, "1 or more")
        check_option("min_probability", self.min_probability, 0 <= self.min_probability <= 1, "from 0 to 1")
