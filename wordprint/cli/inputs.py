"""Reading a command's transcripts: the good files go through, and the bad ones are listed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import Any

import typer

from wordprint import ReadOptions, Recording, read_transcripts
from wordprint.cli import options
from wordprint.cli.code_pages import tell_code_pages
from wordprint.cli.terminal import complain, progress_bar, tell
from wordprint.progress import step
from wordprint.transcripts import parse_date

_SKIPPED_SHOWN = 20


def read_options(
    metadata: options.Metadata = None,
    show: options.Show = None,
    date: options.Date = None,
    encoding: options.Encoding = None,
    diarization: options.Diarization = None,
) -> ReadOptions:
    day = parse_date(date) if date else None
    return ReadOptions(encoding=encoding, diarization=diarization, metadata=metadata, show=show, date=day)


def with_read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `read_options`, in place of its parameter `reading`."""
    own = [each for name, each in signature(command).parameters.items() if name != "reading"]
    shared = signature(read_options).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        reading = read_options(**{name: given.pop(name) for name in shared})
        command(**given, reading=reading)

    run.__signature__ = Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    return run


@contextmanager
def recordings_in(paths: Sequence[Path], reading: ReadOptions) -> Iterator[list[Recording]]:
    """Once the work on the recordings is done, the command fails if any file did."""
    with step(progress_bar, "Reading"):
        batch = read_transcripts(paths, reading)
    tell_code_pages()
    for problem in batch.skipped[:_SKIPPED_SHOWN]:
        tell(f"Skipped {problem}")
    if len(batch.skipped) > _SKIPPED_SHOWN:
        tell(f"Skipped {len(batch.skipped) - _SKIPPED_SHOWN:,} more files.")
    for problem in batch.failures:
        complain(str(problem))
    if batch.failures and not batch.recordings:
        raise typer.Exit(1)
    yield batch.recordings
    if batch.failures:
        raise typer.Exit(1)
