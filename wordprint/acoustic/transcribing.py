"""Transcribing audio. The acoustic sidecar is imported only when it is called for."""

import datetime
import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from wordprint.arguments import several
from wordprint.errors import WordprintError
from wordprint.progress import Progress, silent

if TYPE_CHECKING:
    from wordprint.acoustic.passes import News
    from wordprint.crossmedia.news.vocabulary import NewsArchive


@dataclass(frozen=True)
class SecondPass:
    """Where a second pass finds the names that each recording is likely to hold."""

    archive: "NewsArchive"
    """It holds the news."""
    lexicon: Path | str | None = None
    """A file of the words that the recogniser knows. With none, the archive's own stand in."""
    metadata: Path | str | None = None
    """A table of `recording,date`."""
    date: datetime.date | None = None
    """For the recordings that `metadata` does not date. With none, the date in a file's name is taken."""
    encoding: str | None = None
    """Overrules the detected code page of `lexicon` and `metadata`."""


@dataclass
class Transcribed:
    """What `transcribe` did."""

    transcripts: dict[Path, Path] = field(default_factory=dict)
    """The transcript of each audio file that now has one."""
    kept: list[Path] = field(default_factory=list)
    """The audio files whose transcripts an earlier run had finished."""
    unlisted: list[Path] = field(default_factory=list)
    """The audio files for which `hotwords` has no names."""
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
    second_pass: SecondPass | None = None,
    progress: Progress = silent,
    notify: Callable[[str], None] = lambda message: None,
) -> Transcribed:
    """Write diarized WhisperX JSON for audio files and folders, beside the audio or under `out`.

    A bad file becomes a failure and the rest go through. A finished transcript is kept, unless it was made
    with another value of an option that is given. `hotwords` are the names that each recording, by its
    file's name or stem, is likely to hold, the likeliest first: a guest list, as `read_cast` gives it.
    They are given to a second pass, and `second_pass` adds the likeliest names from the news.
    """
    from wordprint.acoustic import extra, outputs
    from wordprint.acoustic.passes import Job, listed_for
    from wordprint.acoustic.transcriber import Options, Transcriber

    news = _news(second_pass) if second_pass else None
    transcriber = Transcriber(
        Options(model, language, speakers, aligner, diarizer, voice_model), progress, notify
    )
    report = Transcribed()
    targets = outputs.targets(_audio_files(map(Path, paths), report), Path(out) if out else None)
    for number, (audio, target) in enumerate(targets.items(), 1):
        names = several(listed_for(hotwords or {}, audio, target) or ())
        if hotwords is not None and not names:
            report.unlisted.append(audio)
        try:
            job = Job(transcriber, audio, target, names, news)
            if job.is_done():
                report.kept.append(audio)
            else:
                notify(f"Transcribing {audio} ({number} of {len(targets)}).")
                job.run(notify)
            report.transcripts[audio] = target
        except extra.ModelError:
            raise
        except WordprintError as error:
            report.failures.append(str(error))
    return report


def _news(asked: SecondPass) -> "News":
    """Read before any audio, so that a missing archive or a bad table costs no first pass."""
    from wordprint.acoustic.passes import News
    from wordprint.crossmedia.news.lexicon import Lexicon
    from wordprint.crossmedia.news.vocabulary import name_ranker
    from wordprint.transcripts.listings import read_metadata

    lexicon = Lexicon.read(asked.lexicon, asked.encoding) if asked.lexicon else None
    metadata = read_metadata(asked.metadata, asked.encoding) if asked.metadata else {}
    ranker = name_ranker(asked.archive, lexicon)
    return News(
        names_in=lambda recording: [each.name for each in ranker.rank(recording).names],
        origin={
            "archive": asked.archive.folder.resolve().name,
            "lexicon": hashlib.sha256(lexicon.terms.tobytes()).hexdigest() if lexicon else None,
        },
        metadata=metadata,
        date=asked.date,
    )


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
