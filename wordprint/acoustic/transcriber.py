"""Audio to a diarized, word-aligned WhisperX document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from wordprint.acoustic import aligner, chunks, diarization, extra, gated_diarization, voices, whisper_models
from wordprint.acoustic.recognizer import Recognizer, Segment, language_code
from wordprint.acoustic.respelling import respelled_chunks
from wordprint.acoustic.sound import Sound, decoded, require_ffmpeg
from wordprint.acoustic.speech import Stretch
from wordprint.errors import WordprintError
from wordprint.progress import Item, Progress, silent, step
from wordprint.transcripts.problems import UnreadableError, blaming

BUILT_IN = "built-in"
NO_ALIGNER = "none"

Diarizer = Callable[[Sound, int | None, Progress], list[Stretch]]
Recognize = Callable[[Sequence[Stretch], Progress], list[Segment]]


@dataclass(frozen=True, slots=True)
class Options:
    """A model is a hub name or a folder. What is None is left to wordprint."""

    model: str | None = None
    language: str | None = None
    speakers: int | None = None
    aligner: str | None = None
    diarizer: str | None = None
    voice_model: str | None = None

    def __post_init__(self) -> None:
        if self.speakers is not None and self.speakers < 1:
            raise WordprintError("--speakers must be 1 or more.")


class Pass(NamedTuple):
    """One hearing of a recording."""

    document: dict[str, Any]
    options: Options
    """As they were settled."""
    stretches: list[Stretch]
    """Who speaks when, by the diarizer."""


class Transcriber:
    """Loads each model when it is first needed, and keeps it for the next recording."""

    def __init__(self, options: Options, progress: Progress, notify: Callable[[str], None]) -> None:
        extra.require()
        require_ffmpeg()
        self.options = replace(
            options,
            model=options.model and whisper_models.full_name(options.model),
            language=options.language and language_code(options.language),
        )
        """Spelled as the settings of a transcript are."""
        self._progress, self._notify = progress, notify
        self._model = self.options.model or whisper_models.DEFAULT_MODEL
        self._voice_model = options.voice_model or voices.DEFAULT_MODEL
        self._recognizer = lru_cache(maxsize=1)(Recognizer)
        self._aligners: dict[tuple[str, str | None], tuple[str, aligner.Aligner | None]] = {}

    def __call__(self, audio: Path) -> Pass:
        with decoded(audio) as sound:
            with step(self._progress, "Loading models"):
                recognizer, encode = self._recognizer(self._model), voices.encoder(self._voice_model)
                diarizer, diarize = self._diarizer
            stretches = _some(diarize(sound, self.options.speakers, self._progress), audio)
            language = self.options.language or recognizer.language_of(
                chunks.passages(stretches, sound), sound
            )
            aligned_by = self._aligner(language, self.options.aligner)[0]
            settled = Options(
                self._model, language, self.options.speakers, aligned_by, diarizer, self._voice_model
            )
            recognize = partial(recognizer.segments, sound, language, ())
            segments = _some(self._segments(sound, stretches, settled, recognize), audio)
            return Pass(_document(segments, language, stretches, sound, encode), settled, stretches)

    def again(self, audio: Path, earlier: Pass, hotwords: Sequence[str]) -> Pass:
        """An earlier pass with its names respelled. Its diarization, language and models are kept."""
        first, settled, stretches = earlier
        with decoded(audio) as sound:
            with step(self._progress, "Loading models"):
                recognizer = self._recognizer(settled.model or self._model)
                encode = voices.encoder(settled.voice_model or self._voice_model)

            def recognize(parts: Sequence[Stretch], progress: Progress) -> list[Segment]:
                second = recognizer.segments(sound, first["language"], hotwords, parts, progress)
                return respelled_chunks(parts, first["segments"], second, hotwords)

            segments = _some(self._segments(sound, stretches, settled, recognize), audio)
            return Pass(_document(segments, first["language"], stretches, sound, encode), settled, stretches)

    def _segments(
        self, sound: Sound, stretches: list[Stretch], settled: Options, recognize: Recognize
    ) -> list[Segment]:
        """Whisper hears best in long passages. But without word times, only a turn tells who said what."""
        turns = chunks.turns(stretches, sound)
        _, words = self._aligner(str(settled.language), settled.aligner)
        if words is None:
            return recognize(turns, self._progress)
        segments = []
        for passage in self._progress(
            recognize(chunks.passages(stretches, sound), self._progress), "Aligning"
        ):
            within = chunks.within(turns, passage["start"], passage["end"])
            segments += words.sentences(passage, sound) or recognize(within, silent)
        aligner.assign_speakers([segment for segment in segments if "words" in segment], stretches)
        return segments

    @cached_property
    def _diarizer(self) -> tuple[str, Diarizer]:
        asked = self.options.diarizer
        if asked and asked != BUILT_IN:
            return asked, gated_diarization.GatedDiarizer(asked)
        if not asked and gated_diarization.has_token():
            pipeline = gated_diarization.DEFAULT_PIPELINE
            try:
                return pipeline, gated_diarization.GatedDiarizer(pipeline)
            except extra.ModelError:
                self._notify(f"{pipeline} did not load with your token, so the built-in diarizer is used.")
        return BUILT_IN, diarization.diarize

    def _aligner(self, language: str, asked: str | None) -> tuple[str, aligner.Aligner | None]:
        if (language, asked) not in self._aligners:
            name, _ = loaded = self._new_aligner(language, asked)
            # One at a time, as some take gigabytes.
            self._aligners = {(language, asked): loaded, (language, name): loaded}
        return self._aligners[language, asked]

    def _new_aligner(self, language: str, asked: str | None) -> tuple[str, aligner.Aligner | None]:
        if asked:
            return asked, None if asked == NO_ALIGNER else aligner.Aligner(language, asked)
        if model := aligner.default_model(language):
            try:
                return model, aligner.Aligner(language, model)
            except extra.ModelError as error:
                self._notify(str(error))
        self._notify(
            f"There is no aligner for the language {language!r}, so turns get times and words do not."
        )
        return NO_ALIGNER, None


def _document(
    segments: list[Segment], language: str, stretches: list[Stretch], sound: Sound, encode: voices.Encoder
) -> dict[str, Any]:
    heard = voices.voices_in(stretches, sound, encode)
    words = [word for segment in segments for word in segment.get("words", [])]
    labels = {each.get("speaker") for each in (*segments, *words)}
    return {
        "segments": segments,
        "word_segments": words,
        "language": language,
        "speaker_embeddings": {label: voice.vector for label, voice in heard.items() if label in labels},
        "speaker_embedding_model": encode.name,
    }


def _some(speech: list[Item], audio: Path) -> list[Item]:
    with blaming(audio):
        if not speech:
            raise UnreadableError("no speech was heard in it; check that it is the right file")
    return speech
