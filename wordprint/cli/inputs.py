"""Reading a command's transcripts: the good files go through, and the bad ones are listed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import typer

from wordprint import ReadOptions, Recording, read_transcripts
from wordprint.cli.terminal import complain, progress_bar, tell
from wordprint.progress import step
from wordprint.transcripts import parse_date

_SKIPPED_SHOWN = 20


def read_options(
    encoding: str | None, diarization: Path | None, metadata: Path | None, show: str | None, date: str | None
) -> ReadOptions:
    day = parse_date(date) if date else None
    return ReadOptions(encoding=encoding, diarization=diarization, metadata=metadata, show=show, date=day)


@contextmanager
def recordings_in(paths: Sequence[Path], options: ReadOptions) -> Iterator[list[Recording]]:
    """Once the work on the recordings is done, the command fails if any file did."""
    with step(progress_bar, "Reading"):
        batch = read_transcripts(paths, options)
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
