"""What a person has decided about a recording's labels, which no method may overrule."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Verdicts:
    names: Mapping[str, str | None] = field(default_factory=dict)
    """The person behind each decided label, or None for nobody."""
    ruled_out: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The people whom each label is not."""
