"""The `transcribe` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from wordprint.api import audio
from wordprint.cli.terminal import complain, counted, printable, progress_bar, tell

_MODELS = "Models, each a hub name or a folder"

Model = Annotated[
    str | None,
    Option(help="Whisper, as in small or large-v3-turbo.", show_default="small", rich_help_panel=_MODELS),
]
Language = Annotated[str | None, Option(help="The language spoken, as in en or fr.", show_default="detected")]
Speakers = Annotated[int | None, Option(help="How many people speak, if you know.")]
Aligner = Annotated[
    str | None, Option(help="Times the words; or none.", show_default="by language", rich_help_panel=_MODELS)
]
Diarizer = Annotated[
    str | None,
    Option(
        help="A pyannote pipeline, or built-in.",
        show_default="WhisperX's if you have a Hugging Face token, else built-in",
        rich_help_panel=_MODELS,
    ),
]
VoiceModel = Annotated[
    str | None,
    Option(help="A pyannote embedding model.", show_default="resemblyzer", rich_help_panel=_MODELS),
]


def transcribe(
    paths: Annotated[list[Path], Argument(help="Audio or video, or folders of it.", metavar="AUDIO...")],
    out: Annotated[
        Path | None, Option(help="A folder for the transcripts.", show_default="beside the audio")
    ] = None,
    language: Language = None,
    speakers: Speakers = None,
    model: Model = None,
    aligner: Aligner = None,
    diarizer: Diarizer = None,
    voice_model: VoiceModel = None,
) -> None:
    """Turn audio into diarized transcripts, and print their paths. Finished ones are kept."""
    report = audio.transcribe(
        *paths,
        out=out,
        model=model,
        language=language,
        speakers=speakers,
        aligner=aligner,
        diarizer=diarizer,
        voice_model=voice_model,
        progress=progress_bar,
        notify=tell,
    )
    for transcript in report.transcripts.values():
        print(printable(str(transcript)))
    if report.kept:
        tell(f"Kept {counted(len(report.kept), 'transcript')} from an earlier run.")
    for failure in report.failures:
        complain(failure)
    if report.failures:
        raise Exit(1)
