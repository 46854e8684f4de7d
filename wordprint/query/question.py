"""One recording, with all that is known of it beforehand. Labels go by their numbers."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from wordprint.query.scene import Scene


@dataclass(frozen=True)
class Question:
    scene: Scene
    cast: Sequence[str]
    settled: Mapping[int, str]
    """The labels whose person is known."""
    ruled_out: Sequence[Collection[str]]
    """For each label, the people whom it is not."""
