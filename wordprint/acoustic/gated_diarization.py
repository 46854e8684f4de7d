"""WhisperX's own diarizer: a pyannote pipeline, which by default takes a Hugging Face token."""

from wordprint.acoustic import extra
from wordprint.acoustic.sound import Sound
from wordprint.acoustic.speech import Stretch
from wordprint.progress import Progress, step

DEFAULT_PIPELINE = "pyannote/speaker-diarization-community-1"


def has_token() -> bool:
    from huggingface_hub import get_token

    return bool(get_token())


class GatedDiarizer:
    def __init__(self, pipeline: str) -> None:
        with extra.loading(pipeline):
            from whisperx.diarize import DiarizationPipeline

            self._pipeline = DiarizationPipeline(pipeline, device=extra.best_device())
        if "pyannoteai" in type(self._pipeline.model).__module__:
            raise extra.ModelError(
                f"{pipeline} would send the audio to a service: choose another --diarizer."
            )

    def __call__(self, sound: Sound, speakers: int | None, progress: Progress) -> list[Stretch]:
        with step(progress, "Finding speakers"), extra.hushed():
            table = self._pipeline(sound.between(0, sound.seconds), num_speakers=speakers)
        return [Stretch(row.speaker, float(row.start), float(row.end)) for row in table.itertuples()]
