"""Giving recordings the voices in their audio. The sidecar is imported only when it is called for."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from wordprint.errors import WordprintError
from wordprint.progress import Progress, silent
from wordprint.transcripts import Recording
from wordprint.transcripts.model import voice_model
from wordprint.transcripts.reading import given


@dataclass
class Listened:
    recordings: list[Recording] = field(default_factory=list)
    """All that were given, with voices where they could be had."""
    without_audio: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def listen(
    recordings: Iterable[Recording],
    audio: Path | str,
    *,
    model: str | None = None,
    progress: Progress = silent,
) -> Listened:
    """Pair recordings with the files in a folder by name, and take each label's voice from them."""
    from wordprint.acoustic import extra, pairing

    extra.require()
    listed, report = given(recordings), Listened()
    files = pairing.pair(listed, audio)
    if listed and not files:
        raise WordprintError(
            f"No audio in {audio} is named like a recording, such as “{listed[0].id}”: rename it."
        )
    for recording in progress(listed, "Listening"):
        try:
            if recording.id in files:
                recording = heard(recording, files[recording.id], model)
            else:
                report.without_audio.append(recording.id)
        except extra.ModelError:
            raise
        except WordprintError as error:
            report.failures.append(str(error))
        report.recordings.append(recording)
    return report


def heard(recording: Recording, audio: Path, model: str | None = None) -> Recording:
    """The recording with an embedding and cepstra for each label that speaks alone in the audio."""
    from wordprint.acoustic import gsv, sound, speech, voices

    encode = voices.encoder(model or voices.DEFAULT_MODEL)
    embeddings: dict[str, dict[str, tuple[float, ...]]] = {}
    cepstra = {}
    with sound.decoded(audio) as decoded:
        for label, samples in speech.speech_of(speech.stretches_of(recording, decoded), decoded):
            cepstra[label] = gsv.cepstra_of(samples)
            if voice := voices.voice_of(samples, encode):
                by_label = embeddings.setdefault(voice_model(voice.model, voice.vector), {})
                by_label[label] = tuple(voice.vector.tolist())
    own = {name: vectors for name, vectors in recording.voices.items() if name not in embeddings}
    return replace(recording, voices=embeddings | own, cepstra=cepstra)
