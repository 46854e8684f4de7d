"""What the benchmark scripts share: their command line, and tables to paste into the docs."""

import sys
from collections.abc import Callable, Iterable, Sequence

import typer


def run(main: Callable[..., None]) -> None:
    """The parameters of `main` are the script's arguments, and its module's docstring is the help."""
    script = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    script.command(help=sys.modules[main.__module__].__doc__)(main)
    script()


def print_markdown(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = (f"| {' | '.join(map(str, row))} |" for row in (headings, ["---"] * len(headings), *rows))
    print(f"\n{title}\n", *lines, sep="\n", flush=True)
