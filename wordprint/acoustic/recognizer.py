"""The words in chunks of speech, by WhisperX."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from wordprint.acoustic import extra, whisper_models
from wordprint.acoustic.sound import RATE, Sound
from wordprint.acoustic.speech import Stretch, spread
from wordprint.errors import WordprintError
from wordprint.progress import Progress

Segment = dict[str, Any]
"""As in WhisperX's JSON."""

_CHUNKS_FOR_LANGUAGE = 3
_BATCH = {"cpu": 2, "cuda": 8}
_PRECISION = {"cpu": "int8", "cuda": "auto"}


class Recognizer:
    def __init__(self, model: str) -> None:
        self._device = extra.best_device()
        with extra.loading(model):
            import torch
            import whisperx

            self._pipeline = whisperx.load_model(
                str(whisper_models.runnable(model)),
                self._device,
                compute_type=_PRECISION[self._device],
                threads=torch.get_num_threads(),
                vad_model=_given_chunks(),
            )

    def language_of(self, chunks: Sequence[Stretch], sound: Sound) -> str:
        """By a vote of chunks from all over the recording: it may open with a jingle or a foreign clip."""
        if not self._pipeline.model.model.is_multilingual:
            return "en"
        longest = max(chunk.end - chunk.start for chunk in chunks)
        voters = spread(
            [chunk for chunk in chunks if chunk.end - chunk.start >= longest / 2], _CHUNKS_FOR_LANGUAGE
        )
        with extra.hushed():
            votes = Counter(
                self._pipeline.detect_language(sound.between(each.start, each.end)) for each in voters
            )
        return votes.most_common(1)[0][0]

    def prompt(self, hotwords: Iterable[str]) -> str:
        """The first hotwords, each whole, that fit the model's prompt limit, which is half of its length."""
        model = self._pipeline.model
        kept: list[str] = []
        for word in dict.fromkeys(filter(None, (" ".join(word.split()) for word in hotwords))):
            tokens = model.hf_tokenizer.encode(" " + ", ".join([*kept, word]), add_special_tokens=False)
            if len(tokens) >= model.max_length // 2:
                break
            kept.append(word)
        return ", ".join(kept)

    def segments(
        self,
        sound: Sound,
        language: str,
        hotwords: Sequence[str],
        chunks: Sequence[Stretch],
        progress: Progress,
    ) -> list[Segment]:
        """A segment for each chunk that has words."""
        if language not in self._pipeline.model.supported_languages:
            raise extra.ModelError(
                f"The model does not know the language {language!r}: choose another --model."
            )
        self._pipeline.options = replace(self._pipeline.options, hotwords=self.prompt(hotwords) or None)
        size = _BATCH[self._device]
        batches = [chunks[first : first + size] for first in range(0, len(chunks), size)]
        return [
            segment_of(chunk, text)
            for batch in progress(batches, "Transcribing")
            for chunk, text in zip(batch, self._texts(batch, sound, language), strict=True)
            if text
        ]

    def _texts(self, chunks: Sequence[Stretch], sound: Sound, language: str) -> list[str]:
        samples = [sound.between(chunk.start, chunk.end) for chunk in chunks]
        edges = accumulate((len(each) / RATE for each in samples), initial=0.0)
        self._pipeline.vad_model.chunks = [{"start": start, "end": end} for start, end in pairwise(edges)]
        with extra.hushed():
            heard = self._pipeline.transcribe(
                np.concatenate(samples), batch_size=len(chunks), language=language
            )
        return [segment["text"].strip() for segment in heard["segments"]]


def segment_of(chunk: Stretch, text: str) -> Segment:
    timed: Segment = {"start": round(chunk.start, 3), "end": round(chunk.end, 3), "text": text}
    return timed | ({"speaker": chunk.speaker} if chunk.speaker else {})


def language_code(language: str) -> str:
    """`fr` for `FR`, `fr-CA` and `French`."""
    from whisperx.utils import LANGUAGES, TO_LANGUAGE_CODE

    typed = language.strip().lower()
    code = TO_LANGUAGE_CODE.get(typed, typed.replace("_", "-").partition("-")[0])
    if code not in LANGUAGES:
        raise WordprintError(f"Whisper knows no language {language!r}: give a code such as en or fr.")
    return code


def _given_chunks() -> object:
    """In place of WhisperX's voice detector, since the diarizer has already found the speech."""
    from whisperx.vads import Vad

    class GivenChunks(Vad):  # type: ignore[misc]
        chunks: list[Segment]

        def __call__(self, audio: object) -> list[Segment]:
            return self.chunks

        @staticmethod
        def preprocess_audio(audio: object) -> object:
            return audio

        @staticmethod
        def merge_chunks(chunks: list[Segment], *_: object, **__: object) -> list[Segment]:
            return chunks

    return GivenChunks(vad_onset=0.5)
