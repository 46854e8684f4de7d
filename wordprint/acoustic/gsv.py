"""The paper's acoustic baseline, GSV-SVM: Gaussian mean supervectors, and a linear SVM for each person.

An archive keeps the cepstra of each label, so that everything can be fitted again without the audio.
The fitted parts are dataclasses of plain arrays.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage, special

from wordprint.acoustic.sound import Floats
from wordprint.acoustic.spectra import mel_power

Cepstra = NDArray[np.float16]
"""A row for each frame: 19 cepstral coefficients, then their slopes."""

COEFFICIENTS = 19
MOST_FRAMES = 2_000

_COMPONENTS = 64
_FRAMES_PER_COMPONENT = 50
_BACKGROUND_FRAMES = 100_000
_RELEVANCE = 4
"""How many frames weigh as much as the background model's own mean."""
_SVM_COST = 10


def cepstra_of(speech: Floats) -> Cepstra:
    """A sample of its frames."""
    power = mel_power(speech)
    static = fft.dct(np.log(power + 1e-7 * power.mean() + 1e-20), norm="ortho")[:, 1 : COEFFICIENTS + 1]
    static -= static.mean(axis=0)  # a microphone or a line adds a constant
    frames = np.hstack([static, ndimage.correlate1d(static, np.arange(-2, 3) / 10, axis=0)])
    return _thinned(frames, MOST_FRAMES).astype(np.float16)


@dataclass(frozen=True, eq=False)
class Background:
    """A mixture of diagonal Gaussians for speech in general, a row for each component."""

    weights: Floats
    means: Floats
    variances: Floats

    @classmethod
    def fit(cls, samples: Sequence[Cepstra], seed: int = 0) -> "Background":
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        each = max(1, _BACKGROUND_FRAMES // len(samples))
        frames = np.concatenate([_thinned(sample, each) for sample in samples], dtype=np.float64)
        components = min(_COMPONENTS, max(1, len(frames) // _FRAMES_PER_COMPONENT))
        mixture = GaussianMixture(
            components, covariance_type="diag", reg_covar=1e-4, max_iter=20, random_state=seed
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            mixture.fit(frames)
        return cls(
            *(part.astype(np.float32) for part in (mixture.weights_, mixture.means_, mixture.covariances_))
        )

    def supervector(self, sample: Cepstra) -> Floats:
        """How far MAP adaptation moves each mean, scaled as in the KL kernel and then to unit length."""
        frames, precisions = sample.astype(np.float32), 1 / self.variances
        constants = np.log(self.weights) - (self.means**2 * precisions + np.log(self.variances)).sum(1) / 2
        likelihoods = constants + frames @ (self.means * precisions).T - frames**2 @ precisions.T / 2
        shares = special.softmax(likelihoods, axis=1)
        counts = shares.sum(axis=0)[:, None]
        shifts = (shares.T @ frames - counts * self.means) / (counts + _RELEVANCE)
        vector = (shifts * np.sqrt(self.weights[:, None] * precisions)).ravel()
        return vector / (np.linalg.norm(vector) or 1)


@dataclass(frozen=True, eq=False)
class Machines:
    """One linear SVM for each of `people`, against everyone else."""

    people: NDArray[np.str_]
    weights: Floats
    biases: Floats

    @classmethod
    def fit(cls, supervectors: Sequence[Floats], people: Sequence[str], seed: int = 0) -> "Machines":
        """`people` says whose each supervector is."""
        from sklearn.svm import LinearSVC

        # The background model's own supervector is zero: an impostor even for an archive of one person.
        examples = np.vstack([*supervectors, np.zeros_like(supervectors[0])], dtype=np.float64)
        names, owners = np.unique(people, return_inverse=True)
        machines = [
            LinearSVC(C=_SVM_COST, dual=True, random_state=seed).fit(
                examples, np.append(owners == person, False)
            )
            for person in range(len(names))
        ]
        weights = np.concatenate([machine.coef_ for machine in machines], dtype=np.float32)
        return cls(
            names, weights, np.concatenate([machine.intercept_ for machine in machines], dtype=np.float32)
        )

    def scores(self, supervector: Floats) -> Floats:
        return self.weights @ supervector + self.biases


def _thinned(frames: NDArray[np.floating], most: int) -> NDArray[np.floating]:
    return frames[np.linspace(0, len(frames) - 1, min(most, len(frames)), dtype=int)]
