"""Who speaks when within ten seconds, by pyannote's segmentation model."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from wordprint.acoustic import extra
from wordprint.acoustic.sound import RATE, Floats

MODEL = "onnx-community/pyannote-segmentation-3.0"
WINDOW_SECONDS = 10
FRAME_SAMPLES = 270
FRAME_SECONDS = FRAME_SAMPLES / RATE
FIRST_FRAME_SAMPLE = 360
"""A frame hears 991 samples, and stands for the 270 in their middle."""

_SPEAKERS_OF_CLASS = np.array(
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], dtype=bool
)


class Segmenter:
    def __init__(self) -> None:
        import onnxruntime
        import torch
        from huggingface_hub import hf_hub_download

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        providers = [
            provider
            for provider in ("CUDAExecutionProvider", "CPUExecutionProvider")
            if provider in onnxruntime.get_available_providers()
        ]
        self._session = onnxruntime.InferenceSession(
            hf_hub_download(MODEL, "onnx/model.onnx"), options, providers
        )

    def __call__(self, samples: Floats) -> NDArray[np.bool_]:
        """For each frame, which of up to three speakers talk. They are numbered anew in every window."""
        padded = np.pad(samples, (0, WINDOW_SECONDS * RATE - len(samples)))
        (scores,) = self._session.run(None, {"input_values": padded[None, None]})
        return _SPEAKERS_OF_CLASS[scores[0].argmax(axis=1)][: len(samples) // FRAME_SAMPLES]


@cache
def segmenter() -> Segmenter:
    extra.require()
    with extra.loading(MODEL):
        return Segmenter()
