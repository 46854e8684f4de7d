"""The identification error rate (Roy et al., Eq. 9): the share of speaking time that bears the wrong name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wordprint.transcripts import Turn
from wordprint.transcripts.measures import seconds

Region = tuple[float, float]


class Span(NamedTuple):
    speaker: str
    start: float
    end: float


@dataclass(frozen=True)
class Errors:
    """IER = (Σ wrong + false_alarm) / Σ spoken. Where people overlap, the time of each one counts."""

    spoken: Mapping[str, float]
    wrong: Mapping[str, float]
    """Each person's time under another name, or under none."""
    false_alarm: float
    """Time with more names given than people speaking."""


def timeline(turns: Sequence[Turn]) -> list[Span]:
    """Who speaks when. Turns with no usable times are laid end to end after the rest."""
    spans = []
    clock = max((turn.end or 0.0 for turn in turns), default=0.0)
    for turn in turns:
        if turn.speaker is None:
            continue
        if turn.start is not None and turn.end is not None and turn.end >= turn.start:
            spans.append(Span(turn.speaker, turn.start, turn.end))
        else:
            spans.append(Span(turn.speaker, clock, clock := clock + seconds(turn)))
    return spans


def shared_time(
    reference: Iterable[Span], labelled: Iterable[Span], regions: Sequence[Region] | None = None
) -> dict[tuple[frozenset[str], frozenset[str]], float]:
    """For how long each set of people speaks under each set of labels, within the scored regions."""
    scored = [Span("", *region) for region in regions or ()]
    events = sorted(
        (time, change, layer, span.speaker)
        for layer, spans in enumerate((reference, labelled, scored))
        for span in spans
        for time, change in ((span.start, 1), (span.end, -1))
    )
    active: list[Counter[str]] = [Counter(), Counter(), Counter([""] * (regions is None))]
    totals: dict[tuple[frozenset[str], frozenset[str]], float] = defaultdict(float)
    previous = events[0][0] if events else 0.0
    for time, change, layer, speaker in events:
        if time > previous and active[2]:
            totals[frozenset(active[0]), frozenset(active[1])] += time - previous
        active[layer][speaker] += change
        if not active[layer][speaker]:
            del active[layer][speaker]
        previous = time
    return totals


def errors(shared: Mapping[tuple[frozenset[str], frozenset[str]], float], names: Mapping[str, str]) -> Errors:
    """The errors made by giving labels these names. A label that is left out is given none."""
    spoken: dict[str, float] = defaultdict(float)
    wrong: dict[str, float] = defaultdict(float)
    false_alarm = 0.0
    for (people, labels), duration in shared.items():
        given = {names[label] for label in labels if label in names}
        for person in people:
            spoken[person] += duration
            wrong[person] += duration * (person not in given)
        false_alarm += duration * max(0, len(given) - len(people))
    return Errors(spoken, wrong, false_alarm)
