"""How much each label speaks."""

from collections import defaultdict
from itertools import groupby

from wordprint.transcripts.model import Recording, Turn

WORDS_A_SECOND = 2.5


def is_timed(turn: Turn) -> bool:
    return turn.start is not None and turn.end is not None and turn.end >= turn.start


def seconds(turn: Turn) -> float:
    """A turn's length. Where its times are missing or run backwards, its words stand in for them."""
    if turn.start is None or turn.end is None or turn.end < turn.start:
        return len(turn.text.split()) / WORDS_A_SECOND
    return turn.end - turn.start


def speaking_times(recording: Recording) -> dict[str, float]:
    times: dict[str, float] = defaultdict(float)
    for turn in recording.turns:
        if turn.speaker is not None:
            times[turn.speaker] += seconds(turn)
    return dict(times)


def turn_counts(recording: Recording) -> dict[str, int]:
    """How many whole turns each label takes, in order of first appearance."""
    counts: dict[str, int] = defaultdict(int)
    for label, _ in groupby(turn.speaker for turn in recording.turns):
        if label is not None:
            counts[label] += 1
    return dict(counts)
