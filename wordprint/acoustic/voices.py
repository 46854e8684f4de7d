"""Neural speaker embeddings: a vector for each label's voice."""

import hashlib
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Protocol

import numpy as np

from wordprint.acoustic import extra
from wordprint.acoustic.sound import RATE, Floats, Sound, decoded
from wordprint.acoustic.spectra import BANDS, mel_power
from wordprint.acoustic.speech import Stretch, speech_of, stretches_of
from wordprint.transcripts import Recording

DEFAULT_MODEL = "resemblyzer"


@dataclass(frozen=True, slots=True, eq=False)
class VoiceEmbedding:
    vector: Floats
    """Of unit length, and comparable only with vectors of the same `model`."""
    seconds: float
    """How much speech it was made from, without pauses."""
    model: str


class Encoder(Protocol):
    name: str

    def __call__(self, speech: Floats, /) -> Floats:
        """A row of unit length for each of some evenly spaced windows."""


def embed(recording: Recording, audio: Path | str, model: str = DEFAULT_MODEL) -> dict[str, VoiceEmbedding]:
    """Each label's voice. Labels with no speech of their own in the audio are left out."""
    encode = encoder(model)
    with decoded(Path(audio)) as sound:
        return voices_in(stretches_of(recording, sound), sound, encode)


def voices_in(stretches: Iterable[Stretch], sound: Sound, encode: Encoder) -> dict[str, VoiceEmbedding]:
    return {
        label: voice for label, speech in speech_of(stretches, sound) if (voice := voice_of(speech, encode))
    }


def voice_of(speech: Floats, encode: Encoder) -> VoiceEmbedding | None:
    vector = unit(encode(speech).sum(axis=0))
    return VoiceEmbedding(vector, len(speech) / RATE, encode.name) if np.isfinite(vector).all() else None


@cache
def encoder(model: str = DEFAULT_MODEL) -> Encoder:
    extra.require()
    with extra.loading(model):
        return _Resemblyzer() if model == DEFAULT_MODEL else _Pyannote(model)


def unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


class _Resemblyzer:
    """Runs the package's weights. Its code cannot be imported beside a current setuptools, nor batch."""

    name = DEFAULT_MODEL
    _WIDTH = 256
    _WINDOW_FRAMES = 160
    _STEP_FRAMES = 100
    _LEVEL = 10 ** (-25 / 20)
    """Its input is power, not its logarithm, so loudness would count as a trait of the voice."""

    def __init__(self) -> None:
        import torch

        path = str(distribution("resemblyzer").locate_file("resemblyzer/pretrained.pt"))
        state = torch.load(path, map_location="cpu", weights_only=True)["model_state"]
        self._lstm = torch.nn.LSTM(BANDS, self._WIDTH, num_layers=3, batch_first=True)
        self._linear = torch.nn.Linear(self._WIDTH, self._WIDTH)
        self._device = extra.best_device()
        layers = torch.nn.ModuleDict({"lstm": self._lstm, "linear": self._linear})
        layers.load_state_dict({key: state[key] for key in layers.state_dict()})
        layers.to(self._device)

    def __call__(self, speech: Floats, /) -> Floats:
        import torch

        with torch.inference_mode():
            _, (states, _) = self._lstm(torch.from_numpy(self._windows(speech)).to(self._device))
            return unit(self._linear(states[-1]).relu().cpu().numpy())

    def _windows(self, speech: Floats) -> Floats:
        """Speech shorter than a window is repeated: padding it with silence would make all such alike."""
        power = mel_power(speech * np.float32(self._LEVEL / (speech.std() or 1)))
        spare = max(0, len(power) - self._WINDOW_FRAMES)
        starts = np.linspace(0, spare, math.ceil(spare / self._STEP_FRAMES) + 1, dtype=int)
        return power[(starts[:, None] + np.arange(self._WINDOW_FRAMES)) % len(power)]


class _Pyannote:
    """Any embedding model of pyannote.audio, by its hub name or folder."""

    _WINDOW_SECONDS = 10

    def __init__(self, model: str) -> None:
        from pyannote.audio import Model

        network = Model.from_pretrained(model)
        if network is None:
            raise LookupError("it is gated or missing")
        self._network = network.eval().to(extra.best_device())
        # Named for its weights, which may change under one hub name and stay the same in another folder.
        digest = hashlib.sha256()
        for weights in network.state_dict().values():
            digest.update(weights.cpu().numpy().tobytes())
        self.name = f"{type(network).__name__}-{digest.hexdigest()[:12]}"

    def __call__(self, speech: Floats, /) -> Floats:
        import torch

        windows = torch.from_numpy(speech).chunk(math.ceil(len(speech) / RATE / self._WINDOW_SECONDS))
        with torch.inference_mode():
            vectors = torch.cat(
                [self._network(each[None, None].to(self._network.device)) for each in windows]
            )
        return unit(vectors.cpu().numpy())
