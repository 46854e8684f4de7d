"""The `convert` command."""

import sys
from dataclasses import replace
from typing import Annotated

from typer import Option

from wordprint import ReadOptions, write_transcripts
from wordprint.cli import options
from wordprint.cli.inputs import recordings_in, with_read_options
from wordprint.transcripts import WRITABLE_FORMATS


@with_read_options
def convert(
    paths: options.Paths,
    to: Annotated[str, Option(help=f"One of {', '.join(WRITABLE_FORMATS)}.")] = "jsonl",
    *,
    reading: ReadOptions,
) -> None:
    """Print a transcript as it was read, in another format."""
    with recordings_in(paths, replace(reading, need_speakers=False)) as recordings:
        sys.stdout.write(write_transcripts(recordings, to.lower()))
