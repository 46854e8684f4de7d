"""The `convert` command."""

import sys
from dataclasses import replace
from typing import Annotated

from typer import Option

from wordprint import write_transcripts
from wordprint.cli import options
from wordprint.cli.inputs import read_options, recordings_in
from wordprint.transcripts import WRITABLE_FORMATS


def convert(
    paths: options.Paths,
    to: Annotated[str, Option(help=f"One of {', '.join(WRITABLE_FORMATS)}.")] = "jsonl",
    metadata: options.Metadata = None,
    show: options.Show = None,
    date: options.Date = None,
    encoding: options.Encoding = None,
    diarization: options.Diarization = None,
) -> None:
    """Print a transcript as it was read, in another format."""
    reading = replace(read_options(encoding, diarization, metadata, show, date), need_speakers=False)
    with recordings_in(paths, reading) as recordings:
        sys.stdout.write(write_transcripts(recordings, to.lower()))
