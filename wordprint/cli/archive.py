"""The commands that fill and look after an archive."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wordprint import WordprintError
from wordprint.api.reports import Indexed, Status
from wordprint.cli import options
from wordprint.cli.inputs import read_options, recordings_in
from wordprint.cli.options import open_archive
from wordprint.cli.tables import print_table
from wordprint.cli.terminal import counted, printable, some_of, tell


def index(
    paths: Annotated[
        list[Path] | None, Argument(help="Transcripts, or folders of them.", metavar="PATH...")
    ] = None,
    archive: options.ArchiveFolder = None,
    trust: Annotated[
        bool, Option("--trust", help="Also learn the names that wordprint itself gave.")
    ] = False,
    min_seconds: Annotated[
        float | None, Option(help="Leave out people with less speech than this. The paper uses 10.")
    ] = None,
    metadata: options.Metadata = None,
    show: options.Show = None,
    date: options.Date = None,
    encoding: options.Encoding = None,
    diarization: options.Diarization = None,
) -> None:
    """Add named transcripts to the archive. Safe to repeat."""
    target = open_archive(archive)
    if not paths:
        target.status()
    with recordings_in(paths or [], read_options(encoding, diarization, metadata, show, date)) as recordings:
        report = target.index(recordings, trust=trust, min_seconds=min_seconds)
        _summarise(report)
        tell(f"{target.folder} holds {_contents(target.status())}.")
        if recordings and len(report.unnamed) == len(recordings):
            raise WordprintError(
                "Nobody was learned, as no label is a confirmed name: "
                "index named transcripts, and give anonymous ones to `wordprint identify`."
            )


def remove(
    recordings: Annotated[list[str], Argument(help="Ids of recordings.", metavar="RECORDING...")],
    archive: options.ArchiveFolder = None,
) -> None:
    """Take recordings out of the archive."""
    tell(f"Removed {some_of(open_archive(archive).remove(recordings))}.")


def status(
    archive: options.ArchiveFolder = None,
    recordings: Annotated[
        bool, Option("--recordings", help="List the ids of the recordings instead.")
    ] = False,
) -> None:
    """Say what the archive holds."""
    now = open_archive(archive).status()
    if recordings:
        print(*map(printable, now.recordings), sep="\n")
        return
    print(f"The archive holds {_contents(now)}.")
    print(f"Probabilities: {'calibrated on this archive' if now.calibrated else 'from the shipped weights'}")
    print(f"Scorers: k1 {now.settings.k1:g}, b {now.settings.b:g}, alpha {now.settings.alpha:g}")
    rows = [
        (s.name or "(none)", f"{s.recordings:,}", f"{s.words:,}", s.first_date or "", s.last_date or "")
        for s in now.shows
    ]
    print_table(("Show", "Recordings", "Words", "From", "To"), rows)


def _summarise(report: Indexed) -> None:
    added, replaced, unchanged = map(len, (report.added, report.replaced, report.unchanged))
    tell(f"{added:,} added, {replaced:,} replaced, {unchanged:,} unchanged.")
    if report.placeholders:
        tell(f"Skipped placeholders, which are not people: {some_of(sorted(report.placeholders))}.")
    if report.guesses:
        tell(
            f"Skipped names that wordprint guessed (--trust learns them): {some_of(sorted(report.guesses))}."
        )
    if report.unnamed:
        tell(f"Skipped recordings that name nobody: {some_of(report.unnamed)}.")


def _contents(now: Status) -> str:
    people = counted(len(now.people), "person", "people")
    return f"{counted(len(now.recordings), 'recording')}, {people} and {counted(now.words, 'word')}"
