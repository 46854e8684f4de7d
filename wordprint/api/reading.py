"""Reading transcripts where a bad file should stop the program."""

from collections.abc import Iterable
from pathlib import Path

from wordprint.arguments import several_of
from wordprint.errors import WordprintError
from wordprint.transcripts import ReadOptions, Recording, read_transcripts


def given(recordings: Iterable[Recording]) -> list[Recording]:
    return several_of(Recording, recordings, "`wordprint.read` turns files into recordings")


def read(*paths: Path | str, options: ReadOptions | None = None) -> list[Recording]:
    """The recordings in some files and folders. `read_transcripts` lists bad files and goes on instead."""
    batch = read_transcripts(paths, options or ReadOptions())
    if batch.failures:
        raise WordprintError("\n".join(map(str, batch.failures)))
    return batch.recordings
