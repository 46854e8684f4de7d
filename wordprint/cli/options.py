"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wordprint import Archive
from wordprint.cli.terminal import progress_bar

DEFAULT_FOLDER = Path("wordprint-archive")
_READING = "Reading"
_SCORERS = "The paper's scorers"

Paths = Annotated[list[Path], Argument(help="Transcripts, or folders of them.", metavar="PATH...")]
ArchiveFolder = Annotated[
    Path | None,
    Option(
        "--archive",
        envvar="WORDPRINT_ARCHIVE",
        help="The archive's folder.",
        show_default=str(DEFAULT_FOLDER),
    ),
]
Metadata = Annotated[Path | None, Option(help="A CSV of recording,show,date.", rich_help_panel=_READING)]
Show = Annotated[str | None, Option(help="The show, where nothing else gives it.", rich_help_panel=_READING)]
Date = Annotated[str | None, Option(help="The date, where nothing else gives it.", rich_help_panel=_READING)]
Encoding = Annotated[str | None, Option(help="Overrule the detected encoding.", rich_help_panel=_READING)]
Diarization = Annotated[
    Path | None, Option(help="RTTM or MDTM labels for unlabelled transcripts.", rich_help_panel=_READING)
]
K1 = Annotated[float | None, Option("--k1", help="BM25's saturation.", rich_help_panel=_SCORERS)]
B = Annotated[float | None, Option("--b", help="BM25's length normalisation.", rich_help_panel=_SCORERS)]
Alpha = Annotated[float | None, Option(help="MTW's weight on the person.", rich_help_panel=_SCORERS)]


def open_archive(folder: Path | None) -> Archive:
    return Archive(folder or DEFAULT_FOLDER, progress=progress_bar)
