"""Which stretches of a recording are one label's alone, and the sample of them that stands for a voice."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wordprint.acoustic.sound import RATE, Floats, Sound, Span
from wordprint.acoustic.spectra import without_pauses
from wordprint.errors import WordprintError
from wordprint.progress import Item
from wordprint.transcripts import Recording

MOST_SECONDS = 120
"""How much of a label is listened to. It bounds the cost of a voice, however long the recording."""
LEAST_SECONDS = 0.5

_PIECE_SECONDS = 10
_OVERRUN_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Stretch:
    speaker: str | None
    start: float
    end: float


def stretches_of(recording: Recording, sound: Sound) -> list[Stretch]:
    """The turns that have a place in the audio. One with no end lasts until the next begins."""
    turns = recording.turns
    if all(turn.start is None for turn in turns):
        speakers = {turn.speaker for turn in turns}
        return [Stretch(speakers.pop(), 0, sound.seconds)] if len(speakers) == 1 else []
    last_start = max(turn.start or 0 for turn in turns)
    if last_start > sound.seconds + _OVERRUN_SECONDS:
        raise WordprintError(
            f"{sound.path} ends at {sound.seconds:.0f} s, but {recording.id} goes on to {last_start:.0f} s: "
            "give the audio that the transcript was made from."
        )
    stretches = []
    for turn, next_start in zip(turns, [*(turn.start for turn in turns[1:]), sound.seconds], strict=True):
        end = next_start if turn.end is None else turn.end
        if turn.start is not None and end is not None:
            stretches.append(Stretch(turn.speaker, turn.start, min(end, sound.seconds)))
    return stretches


def solo_spans(stretches: Iterable[Stretch]) -> dict[str, list[Span]]:
    """When each label speaks and nobody else does."""
    changes: dict[float, Counter[str | None]] = defaultdict(Counter)
    for stretch in stretches:
        if stretch.end > stretch.start:
            changes[stretch.start][stretch.speaker] += 1
            changes[stretch.end][stretch.speaker] -= 1
    spans: dict[str, list[Span]] = defaultdict(list)
    speaking: Counter[str | None] = Counter()
    for start, end in pairwise(sorted(changes)):
        speaking += changes[start]
        if len(speaking) == 1 and (label := next(iter(speaking))) is not None:
            goes_on = spans[label] and spans[label][-1][1] == start
            spans[label].append((spans[label].pop()[0] if goes_on else start, end))
    return dict(spans)


def speech_of(stretches: Iterable[Stretch], sound: Sound) -> Iterator[tuple[str, Floats]]:
    """Each label's speech without its pauses, sampled from start to finish. Some have too little."""
    for label, spans in solo_spans(stretches).items():
        pieces = [piece for span in spans for piece in _pieces(*span)]
        share = min(1, MOST_SECONDS / sum(end - start for start, end in pieces))
        chosen = spread(pieces, math.ceil(share * len(pieces)))
        samples = np.concatenate([without_pauses(sound.between(*piece)) for piece in chosen])
        if len(samples) >= LEAST_SECONDS * RATE:
            yield label, samples[: MOST_SECONDS * RATE]


def spread(items: list[Item], most: int) -> list[Item]:
    """At most so many of the items, evenly spaced."""
    count = min(most, len(items))
    return [items[int((place + 0.5) * len(items) / count)] for place in range(count)]


def _pieces(start: float, end: float) -> Iterator[Span]:
    return pairwise(np.linspace(start, end, math.ceil((end - start) / _PIECE_SECONDS) + 1).tolist())
