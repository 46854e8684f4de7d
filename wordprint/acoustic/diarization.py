"""Diarization with no account: voices are found in short windows, then joined across them."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from wordprint.acoustic.clustering import speaker_vectors
from wordprint.acoustic.segmenter import FIRST_FRAME_SAMPLE, FRAME_SECONDS, WINDOW_SECONDS
from wordprint.acoustic.sound import RATE, Floats, Sound
from wordprint.acoustic.speech import Stretch, spread
from wordprint.acoustic.voices import unit
from wordprint.acoustic.windows import LEAST_SECONDS, Part, Window, listen
from wordprint.progress import Progress, silent

_STEP_FRAMES = 148
"""A quarter of a window, so that four windows vote on each moment."""
_CLEAR_SECONDS = 1.5
"""Shorter speech gives too poor a vector to found a speaker on, so it only joins one."""
_MOST_WINDOWS_CLUSTERED = 3_000
"""Clustering takes memory by the square. This is about two hours: of more, a sample founds the speakers."""
_TRACK_BONUS = 0.05
_PAUSE_SECONDS = 0.5


def diarize(sound: Sound, speakers: int | None = None, progress: Progress = silent) -> list[Stretch]:
    """Who speaks when, in order of time. `speakers` is their number, where it is known."""
    last = max(0, round((sound.seconds - WINDOW_SECONDS) / FRAME_SECONDS))
    starts = [*range(0, last, _STEP_FRAMES), last]
    return join([listen(sound, start) for start in progress(starts, "Finding speakers")], speakers)


def join(windows: Sequence[Window], speakers: int | None = None) -> list[Stretch]:
    spoken = [window for window in windows if window.parts]
    if not spoken:
        return []
    voices = _speakers(spread(spoken, _MOST_WINDOWS_CLUSTERED), speakers)
    votes = np.zeros((max(window.frames.stop for window in windows), len(voices)), np.uint8)
    voters = np.zeros(len(votes), np.uint8)
    for window in windows:
        voters[window.frames] += 1
    for window in spoken:
        for part, speaker in zip(window.parts, _matched(window.parts, voices), strict=True):
            votes[window.frames, speaker] += part.talking
    return _stretches(votes, np.floor(votes.sum(axis=1) / np.maximum(voters, 1) + 0.5))


def _speakers(windows: Sequence[Window], count: int | None) -> Floats:
    parts = [(place, part) for place, window in enumerate(windows) for part in window.parts]
    clear = min(_CLEAR_SECONDS, max(part.seconds for _, part in parts))
    founders = [
        (part.vector, max(part.seconds, LEAST_SECONDS), place)
        for place, part in parts
        if part.seconds >= clear
    ]
    vectors, seconds, places = map(np.array, zip(*founders, strict=True))
    return speaker_vectors(vectors, seconds, places, count)


def _matched(parts: Sequence[Part], voices: Floats) -> list[int]:
    """Each part's likest voice. A close call goes so that the segmenter's tracks are different people."""
    tracks = np.zeros((parts[-1].track + 1, voices.shape[1]), np.float32)
    for part in parts:
        tracks[part.track] += part.vector * max(part.seconds, LEAST_SECONDS)
    bonus = np.zeros((len(tracks), len(voices)))
    bonus[linear_sum_assignment(unit(tracks) @ voices.T, maximize=True)] = _TRACK_BONUS
    return [int(np.argmax(voices @ part.vector + bonus[part.track])) for part in parts]


def _stretches(votes: NDArray[np.uint8], talkers: NDArray[np.float64]) -> list[Stretch]:
    """Each frame goes to the speakers with most votes, as many as the windows heard there."""
    frames, chosen = np.arange(len(votes)), np.zeros_like(votes, bool)
    for rank in (1, 2):
        best = votes.argmax(axis=1)
        chosen[frames, best] |= (talkers >= rank) & (votes[frames, best] > 0)
        votes[frames, best] = 0
    runs = sorted((*run, speaker) for speaker, column in enumerate(chosen.T) for run in _runs(column))
    numbers = {speaker: number for number, speaker in enumerate(dict.fromkeys(run[2] for run in runs))}
    return [Stretch(f"SPEAKER_{numbers[speaker]:02}", start, end) for start, end, speaker in runs]


def _runs(talking: NDArray[np.bool_]) -> Iterator[tuple[float, float]]:
    edges = np.flatnonzero(np.diff(talking, prepend=False, append=False))
    if len(edges):
        starts, ends = (edges * FRAME_SECONDS + FIRST_FRAME_SAMPLE / RATE).reshape(-1, 2).T
        pauses = starts[1:] - ends[:-1] > _PAUSE_SECONDS
        for start, end in zip(starts[np.append(True, pauses)], ends[np.append(pauses, True)], strict=True):
            if end - start >= LEAST_SECONDS:
                yield round(float(start), 3), round(float(end), 3)
