"""The voices in one window of ten seconds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordprint.acoustic.segmenter import (
    FIRST_FRAME_SAMPLE,
    FRAME_SAMPLES,
    FRAME_SECONDS,
    WINDOW_SECONDS,
    segmenter,
)
from wordprint.acoustic.sound import RATE, Floats, Sound
from wordprint.acoustic.voices import encoder, unit

Frames = NDArray[np.bool_]

LEAST_SECONDS = 0.2

_CHANGE_OF_VOICE = 0.25
_VECTOR_SECONDS = 1.6
_CUT_MOVES_SECONDS = 1
"""How far a cut may move to fall in a pause."""


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """Speech that seems to be one person's."""

    track: int
    """Which of the segmenter's speakers it is, or is a part of."""
    talking: Frames
    vector: Floats
    seconds: float
    """How long it is heard alone."""


@dataclass(frozen=True, slots=True, eq=False)
class Window:
    frames: slice
    parts: list[Part]


def listen(sound: Sound, first_frame: int) -> Window:
    start = first_frame * FRAME_SECONDS
    samples = sound.between(start, start + WINDOW_SECONDS)[: WINDOW_SECONDS * RATE]
    heard = segmenter()(samples)
    tracks = [talking for talking in heard.T if _seconds(talking) >= LEAST_SECONDS]
    alone = np.sum(tracks, axis=0) == 1
    frames = np.resize(samples[FIRST_FRAME_SAMPLE:], (len(heard), FRAME_SAMPLES))
    parts = []
    for track, talking in enumerate(tracks):
        clean = talking & alone if _seconds(talking & alone) >= LEAST_SECONDS else talking
        for side, vector in _sides(clean, encoder()(frames[clean].ravel())):
            parts.append(Part(track, talking & side, vector, _seconds(talking & side & alone)))
    return Window(slice(first_frame, first_frame + len(heard)), parts)


def _sides(heard: Frames, vectors: Floats) -> Iterator[tuple[Frames, Floats]]:
    """The whole of a track, or its two sides if the voice changes.

    The segmenter often misses a change between like voices, and a vector of the two would join their groups.
    """
    if len(vectors) >= 3:
        before, after = unit(vectors.cumsum(axis=0)[:-1]), unit(vectors[::-1].cumsum(axis=0)[-2::-1])
        counts = np.arange(1, len(vectors))
        change = (1 - (before * after).sum(axis=1)) * np.sqrt(counts * counts[::-1] / len(vectors))
        if change[best := int(change.argmax())] > _CHANGE_OF_VOICE:
            seconds = _VECTOR_SECONDS / 2 + (_seconds(heard) - _VECTOR_SECONDS) * (best + 0.5) / len(counts)
            first = np.arange(len(heard)) < _cut_near(seconds, heard)
            yield from ((first, before[best]), (~first, after[best]))
            return
    yield np.ones_like(heard), unit(vectors.sum(axis=0))


def _cut_near(seconds: float, heard: Frames) -> int:
    """The frame after so many seconds of speech, or after a pause nearby."""
    frames = np.flatnonzero(heard)
    pauses = (np.diff(frames) - 1) * FRAME_SECONDS
    moves = np.abs(np.arange(1, len(frames)) * FRAME_SECONDS - seconds)
    return frames[1:][np.argmax(np.minimum(4 * pauses, _CUT_MOVES_SECONDS) - moves)]


def _seconds(frames: Frames) -> float:
    return int(frames.sum()) * FRAME_SECONDS
