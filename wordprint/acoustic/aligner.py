"""The time and the speaker of each word, by WhisperX."""

import math
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from wordprint.acoustic import extra
from wordprint.acoustic.recognizer import Segment
from wordprint.acoustic.sound import Sound
from wordprint.acoustic.speech import Stretch
from wordprint.languages import word_list

_ENGLISH_MODEL = "facebook/wav2vec2-base-960h"


def default_model(language: str) -> str | None:
    with extra.hushed():
        from whisperx.alignment import DEFAULT_ALIGN_MODELS_HF, DEFAULT_ALIGN_MODELS_TORCH

    return (DEFAULT_ALIGN_MODELS_HF | DEFAULT_ALIGN_MODELS_TORCH | {"en": _ENGLISH_MODEL}).get(language)


class Aligner:
    def __init__(self, language: str, model: str) -> None:
        self._device = extra.best_device()
        with extra.loading(model):
            import whisperx

            self._model, self._metadata = whisperx.load_align_model(language, self._device, model)
        _provide_sentence_splitter(language)

    def sentences(self, segment: Segment, sound: Sound) -> list[Segment] | None:
        """The segment's sentences with their timed words, unless the text cannot be fitted to the sound."""
        import whisperx

        start, end = segment["start"], segment["end"]
        alone = [{"start": 0, "end": end - start, "text": segment["text"]}]
        with extra.hushed():
            aligned = whisperx.align(
                alone, self._model, self._metadata, sound.between(start, end), self._device
            )
        if not aligned["word_segments"]:
            return None
        for timed in (*aligned["segments"], *aligned["word_segments"]):
            for key in {"start", "end"} & timed.keys():
                timed[key] = round(float(timed[key]) + start, 3)
                if math.isnan(timed[key]):
                    del timed[key]
        return aligned["segments"]


def assign_speakers(sentences: list[Segment], stretches: Sequence[Stretch]) -> None:
    import pandas
    import whisperx

    whisperx.assign_word_speakers(pandas.DataFrame(stretches), {"segments": sentences})


@cache
def _provide_sentence_splitter(language: str) -> tempfile.TemporaryDirectory[str]:
    """Else WhisperX downloads the one of NLTK, and fails if it cannot. An installed one comes first."""
    import nltk
    from nltk.tokenize.punkt import PunktParameters, save_punkt_params
    from whisperx.utils import PUNKT_LANGUAGES

    data = tempfile.TemporaryDirectory()
    folder = Path(data.name, "tokenizers", "punkt_tab", PUNKT_LANGUAGES.get(language, "english"))
    folder.mkdir(parents=True)
    nltk.data.path.append(data.name)
    parameters = PunktParameters()
    parameters.abbrev_types = set(word_list("audio.abbreviations"))
    save_punkt_params(parameters, str(folder))
    return data
