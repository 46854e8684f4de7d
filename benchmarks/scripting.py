"""What the benchmark scripts share: their command line, their input, and tables to paste into the docs."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import typer

import wordprint


def run(main: Callable[..., None]) -> None:
    """The parameters of `main` are the script's arguments, and its module's docstring is the help."""
    script = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    script.command(help=sys.modules[main.__module__].__doc__)(main)
    script()


def speeches(transcripts: Path) -> list[tuple[str, str]]:
    """Each label of each recording, and all that it says there."""
    return [
        (label, " ".join(turn.text for turn in recording.turns if turn.speaker == label))
        for recording in wordprint.read(transcripts)
        for label in recording.labels
    ]


def print_markdown(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = (f"| {' | '.join(map(str, row))} |" for row in (headings, ["---"] * len(headings), *rows))
    print(f"\n{title}\n", *lines, sep="\n", flush=True)
