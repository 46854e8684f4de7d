"""Transcribing audio. The acoustic sidecar is imported only when it is called for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from wordprint.errors import WordprintError
from wordprint.progress import Progress, silent
from wordprint.transcripts.folders import stem_of


@dataclass
class Transcribed:
    """What `transcribe` did."""

    transcripts: dict[Path, Path] = field(default_factory=dict)
    """The transcript of each audio file that now has one."""
    kept: list[Path] = field(default_factory=list)
    """The audio files whose transcripts an earlier run had finished."""
    failures: list[str] = field(default_factory=list)


def transcribe(
    *paths: Path | str,
    out: Path | str | None = None,
    model: str | None = None,
    language: str | None = None,
    speakers: int | None = None,
    aligner: str | None = None,
    diarizer: str | None = None,
    voice_model: str | None = None,
    hotwords: Mapping[str, Sequence[str]] | None = None,
    progress: Progress = silent,
    notify: Callable[[str], None] = lambda message: None,
) -> Transcribed:
    """Write diarized WhisperX JSON for audio files and folders, beside the audio or under `out`.

    A bad file becomes a failure and the rest go through. A finished transcript is kept, unless it was made
    with another value of an option that is given. `hotwords` are the names that each recording, by its
    file's stem, is likely to hold, the likeliest first.
    """
    from wordprint.acoustic import extra, outputs
    from wordprint.acoustic.transcriber import Options, Transcriber

    transcriber = Transcriber(
        Options(model, language, speakers, aligner, diarizer, voice_model), progress, notify
    )
    report = Transcribed()
    targets = outputs.targets(_audio_files(map(Path, paths), report), Path(out) if out else None)
    for number, (audio, target) in enumerate(targets.items(), 1):
        names = list((hotwords or {}).get(stem_of(audio), ()))
        try:
            output = outputs.Output(audio, target)
            if output.is_done(asdict(transcriber.options) | {"hotwords": names or None}):
                report.kept.append(audio)
            else:
                output.prepare()
                notify(f"Transcribing {audio} ({number} of {len(targets)}).")
                document, settled = transcriber(audio, names)
                output.write(document, asdict(settled) | {"hotwords": names})
            report.transcripts[audio] = target
        except extra.ModelError:
            raise
        except WordprintError as error:
            report.failures.append(str(error))
    return report


def _audio_files(paths: Iterable[Path], report: Transcribed) -> dict[Path, Path]:
    """Each file once, with its path within the folder that was asked for."""
    from wordprint.acoustic.pairing import audio_in

    files: dict[Path, tuple[Path, Path]] = {}
    for path in paths:
        try:
            for file in audio_in(path) if path.is_dir() else [path]:
                inner = file.relative_to(path if path.is_dir() else path.parent)
                files.setdefault(file.absolute(), (file, inner))
        except WordprintError as error:
            report.failures.append(str(error))
    return dict(files.values())
