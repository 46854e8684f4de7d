"""Reading a command's transcripts and audio, and the `convert` command."""

import logging
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, cast

import typer
from typer import Option

import wordprint
from wordprint import ReadOptions, Recording, read_transcripts, write_transcripts
from wordprint.cli import options
from wordprint.cli.options import tell_unused
from wordprint.cli.terminal import DETAILS, complain, counted, progress_bar, some_of, tell, tell_each
from wordprint.progress import step
from wordprint.transcripts import WRITABLE_FORMATS
from wordprint.transcripts.media import is_only_audio
from wordprint.transcripts.source import CODE_PAGE_LOG

_FILES_SHOWN = 3


@contextmanager
def recordings_in(paths: Sequence[Path], reading: ReadOptions) -> Iterator[list[Recording]]:
    with step(progress_bar, "Reading"):
        batch = read_transcripts(paths, reading)
    for it in batch.recordings:
        DETAILS.debug("Read %s from %s: %d segments, labels %s.", it.id, it.source, len(it.turns), it.labels)
    for handler in CODE_PAGE_LOG.handlers:  # the summary so far, ahead of work that takes long
        handler.flush()
    tell_each([f"Skipped {problem}" for problem in batch.skipped], "Skipped {:,} more files.")
    if unmatched := batch.unmatched:
        how_many = counted(len(unmatched), "recording")
        tell(f"Nothing in {reading.metadata} clearly matches {how_many}: {some_of(unmatched)}.")
    with failing_after(batch.failures):
        if batch.failures and not batch.recordings:
            raise typer.Exit(1)
        yield batch.recordings


class _CodePageSummary(logging.Handler):
    """A line for each code page. A file is listed once, however often it is read."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: set[tuple[object, str]] = set()
        self._untold: dict[str, list[str]] = defaultdict(list)

    def emit(self, record: logging.LogRecord) -> None:
        path, encoding = reading = cast(tuple[object, str], record.args)
        if reading not in self._seen:
            self._seen.add(reading)
            self._untold[encoding].append(str(path))

    def flush(self) -> None:
        for encoding, paths in self._untold.items():
            tell(f"Read as {encoding}: {some_of(paths, _FILES_SHOWN)}.")
        if self._untold:
            tell("If that is wrong, name the encoding with --encoding, or save the files as UTF-8.")
        self._untold.clear()


@contextmanager
def telling_code_pages() -> Iterator[None]:
    """The summary comes even after an error, which a wrong code page may explain."""
    CODE_PAGE_LOG.setLevel(logging.INFO)
    CODE_PAGE_LOG.addHandler(summary := _CodePageSummary())
    try:
        yield
    finally:
        CODE_PAGE_LOG.removeHandler(summary)
        summary.flush()


def convert(
    reading: ReadOptions,
    paths: options.Paths,
    to: Annotated[str, Option(help=f"One of {', '.join(WRITABLE_FORMATS)}.")] = "jsonl",
) -> None:
    """Print a transcript as it was read, in another format."""
    with recordings_in(paths, replace(reading, need_speakers=False)) as recordings:
        sys.stdout.write(write_transcripts(recordings, to.lower()))


def tell_if_unused(voice_model: str | None, audio: Path | None, paths: Sequence[Path] = ()) -> None:
    """`paths` are given where audio among them would be transcribed."""
    if voice_model and not audio and not any(map(is_only_audio, paths)):
        tell_unused("no voices are taken from audio", voice_model=voice_model)


@contextmanager
def recordings_heard(
    paths: Sequence[Path], reading: ReadOptions, audio: Path | None, voice_model: str | None
) -> Iterator[list[Recording]]:
    """Like `recordings_in`, with the voices in a folder of audio."""
    with recordings_in(paths, reading) as recordings:
        if not audio:
            yield recordings
            return
        listened = wordprint.listen(recordings, audio, model=voice_model, progress=progress_bar)
        if listened.without_audio:
            tell(f"{audio} has no audio for {some_of(listened.without_audio)}.")
        with failing_after(listened.failures):
            yield listened.recordings


@contextmanager
def as_transcripts(
    paths: Sequence[Path],
    out: Path | None,
    *,
    language: str | None,
    model: str | None,
    voice_model: str | None,
) -> Iterator[list[Path]]:
    """The paths, with a transcript in place of each audio file and of each folder that holds only audio."""
    sounds = list(filter(is_only_audio, paths))
    if not sounds:
        tell_unused("there is no audio to transcribe", language=language, model=model)
        yield list(paths)
        return
    # A hidden folder, so that indexing the named copies does not meet these too.
    kept_in = out / ".transcripts" if out else None
    made = wordprint.transcribe(
        *sounds,
        out=kept_in,
        language=language,
        model=model,
        voice_model=voice_model,
        progress=progress_bar,
        notify=tell,
    )
    with failing_after(made.failures):
        yield [*(path for path in paths if path not in sounds), *made.transcripts.values()]


@contextmanager
def failing_after(failures: Sequence[object]) -> Iterator[None]:
    """Complain now, and fail once the rest of the work is done."""
    for failure in failures:
        complain(str(failure))
    yield
    if failures:
        raise typer.Exit(1)
