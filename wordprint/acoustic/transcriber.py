"""Audio to a diarized, word-aligned WhisperX document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from wordprint.acoustic import aligner, chunks, diarization, extra, gated_diarization, voices, whisper_models
from wordprint.acoustic.recognizer import Recognizer, Segment, language_code
from wordprint.acoustic.sound import Sound, decoded, require_ffmpeg
from wordprint.acoustic.speech import Stretch
from wordprint.errors import WordprintError
from wordprint.progress import Item, Progress, silent, step
from wordprint.transcripts.problems import UnreadableError, blaming

BUILT_IN = "built-in"
NO_ALIGNER = "none"

Diarizer = Callable[[Sound, int | None, Progress], list[Stretch]]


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
        self._aligners: dict[str, tuple[str, aligner.Aligner | None]] = {}

    def __call__(self, audio: Path, hotwords: Sequence[str] = ()) -> tuple[dict[str, object], Options]:
        """The document, and the options as they were settled."""
        with decoded(audio) as sound:
            with step(self._progress, "Loading models"):
                recognizer, encode = self._recognizer, voices.encoder(self._voice_model)
                diarizer, diarize = self._diarizer
            stretches = _some(diarize(sound, self.options.speakers, self._progress), audio)
            language = self.options.language or recognizer.language_of(
                chunks.passages(stretches, sound), sound
            )
            segments = _some(self._segments(sound, stretches, language, hotwords), audio)
            heard = voices.voices_in(stretches, sound, encode)
        words = [word for segment in segments for word in segment.get("words", [])]
        labels = {each.get("speaker") for each in (*segments, *words)}
        document: dict[str, object] = {
            "segments": segments,
            "word_segments": words,
            "language": language,
            "speaker_embeddings": {label: voice.vector for label, voice in heard.items() if label in labels},
            "speaker_embedding_model": encode.name,
        }
        aligned_by = self._aligner(language)[0]
        return document, Options(
            self._model, language, self.options.speakers, aligned_by, diarizer, self._voice_model
        )

    def _segments(
        self, sound: Sound, stretches: list[Stretch], language: str, hotwords: Sequence[str]
    ) -> list[Segment]:
        """Whisper hears best in long passages. But without word times, only a turn tells who said what."""
        recognize = partial(self._recognizer.segments, sound, language, hotwords)
        turns, (_, words) = chunks.turns(stretches, sound), self._aligner(language)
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
    def _recognizer(self) -> Recognizer:
        return Recognizer(self._model)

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

    def _aligner(self, language: str) -> tuple[str, aligner.Aligner | None]:
        if language not in self._aligners:
            self._aligners = {language: self._new_aligner(language)}  # one at a time, as some take gigabytes
        return self._aligners[language]

    def _new_aligner(self, language: str) -> tuple[str, aligner.Aligner | None]:
        if asked := self.options.aligner:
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


def _some(speech: list[Item], audio: Path) -> list[Item]:
    with blaming(audio):
        if not speech:
            raise UnreadableError("no speech was heard in it; check that it is the right file")
    return speech
