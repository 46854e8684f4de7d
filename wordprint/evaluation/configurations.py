"""The paper's configurations (Table 4): words and labels that are manual (M) or automatic (A).

In `mmAM`, the first two letters are the archive's words and labels, and the last two are the test's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from wordprint.errors import WordprintError
from wordprint.evaluation.error_rate import Region
from wordprint.transcripts import Recording, Turn, entry_for
from wordprint.transcripts.diarization import diarized
from wordprint.transcripts.formats.base import Draft
from wordprint.transcripts.labels import is_placeholder
from wordprint.transcripts.measures import is_timed

Version = tuple[Sequence[Turn], Sequence[Turn]]
"""The labelled words of a recording, and who speaks when."""


@dataclass(frozen=True)
class FrontEnd:
    """What machines made of the reference recordings, by recording id."""

    transcripts: Mapping[str, Recording] = field(default_factory=dict)
    """A recogniser's words. Placeholder labels in them are taken for a diarizer's."""
    diarizations: Mapping[str, Sequence[Turn]] = field(default_factory=dict)
    regions: Mapping[str, Sequence[Region]] = field(default_factory=dict)
    """The stretches to score, as a UEM file gives them."""

    def check(self, references: Sequence[Recording]) -> None:
        """Refuse what was given but belongs to none of the references."""
        given: dict[str, Mapping[str, object]] = {
            "transcripts": self.transcripts,
            "diarization": self.diarizations,
            "UEM": self.regions,
        }
        for kind, listing in given.items():
            if listing and not any(entry_for(listing, each) for each in references):
                raise WordprintError(
                    f"No recording in the given {kind} is evaluated: "
                    f"give “{next(iter(listing))}” the id of its reference, such as “{references[0].id}”."
                )

    def versions(self, reference: Recording) -> dict[str, Version]:
        """One for each test configuration that can be run."""
        words, segments = self._words(reference), entry_for(self.diarizations, reference)
        if (
            segments is None
            and words
            and any(turn.speaker and is_placeholder(turn.speaker) for turn in words)
        ):
            segments = words
        versions: dict[str, Version] = {"MM": (reference.turns, reference.turns)}
        if words:
            versions["AM"] = (self.as_heard(reference).turns, reference.turns)
        if segments:
            versions["MA"] = (_relabelled(reference, reference.turns, segments), segments)
        if words and segments:
            versions["AA"] = (
                words if segments is words else _relabelled(reference, words, segments),
                segments,
            )
        return versions

    def as_heard(self, reference: Recording) -> Recording:
        """A recording with a recogniser's words under its manual labels."""
        words = self._words(reference)
        if not any(turn.speaker in reference.labels for turn in words[:50]):
            words = _relabelled(reference, words, reference.turns)
        return replace(reference, turns=words)

    def has_words(self, reference: Recording) -> bool:
        return bool(self._words(reference))

    def _words(self, reference: Recording) -> tuple[Turn, ...]:
        transcript = entry_for(self.transcripts, reference)
        return transcript.turns if transcript else ()


def _relabelled(reference: Recording, turns: Sequence[Turn], segments: Sequence[Turn]) -> tuple[Turn, ...]:
    """Speech shared out by time among other segments, with each turn's words evenly spread over it."""
    if not any(map(is_timed, turns)) or not any(map(is_timed, segments)):
        raise WordprintError(
            f"“{reference.id}” cannot be aligned with its automatic version: both need times."
        )
    words = []
    for turn in turns:
        said = turn.text.split()
        start, step = turn.start or 0.0, ((turn.end or 0.0) - (turn.start or 0.0)) / max(len(said), 1)
        words += [
            Turn(None, word, start + place * step, start + (place + 1) * step)
            if is_timed(turn)
            else Turn(None, word)
            for place, word in enumerate(said)
        ]
    return tuple(diarized(Draft(words=words), list(filter(is_timed, segments))))
