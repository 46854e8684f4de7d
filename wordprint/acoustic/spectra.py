"""Mel spectra of speech, from which both kinds of voice model start."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, ndimage

from wordprint.acoustic.sound import RATE, Floats

FRAMES_PER_SECOND = 100
BANDS = 40

_WINDOW = RATE * 25 // 1000
_SILENCE_DB = -70
_PAUSE_BELOW_PEAK_DB = 30
_FRAMES_KEPT_AROUND_SPEECH = 7


def mel_power(samples: Floats) -> Floats:
    """The power in each mel band, a row for every 10 ms."""
    frames = sliding_window_view(np.pad(samples, _WINDOW // 2), _WINDOW)[:: RATE // FRAMES_PER_SECOND]
    spectra = fft.rfft(frames * np.hanning(_WINDOW + 1)[:-1].astype(np.float32))
    return np.abs(spectra) ** 2 @ _filters()


def without_pauses(samples: Floats) -> Floats:
    """What is within 30 dB of the loudest speech, with a margin that keeps soft consonants."""
    step = RATE // FRAMES_PER_SECOND
    frames = samples[: len(samples) // step * step].reshape(-1, step)
    if not len(frames):
        return samples[:0]
    decibels = 10 * np.log10(frames.var(axis=1) + 1e-12)
    loud = decibels > max(np.percentile(decibels, 95) - _PAUSE_BELOW_PEAK_DB, _SILENCE_DB)
    return frames[ndimage.binary_dilation(loud, iterations=_FRAMES_KEPT_AROUND_SPEECH)].ravel()


@cache
def _filters() -> Floats:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz (15 mel), then logarithmic."""
    mel_per_log = 27 / np.log(6.4)
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) * mel_per_log, BANDS + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) / mel_per_log))
    hertz = fft.rfftfreq(_WINDOW, 1 / RATE)
    corners = sliding_window_view(edges, 3)
    return np.stack(
        [np.interp(hertz, at, [0, 2 / (at[2] - at[0]), 0]) for at in corners], 1, dtype=np.float32
    )
