"""`-` in place of a file: standard input or output, by way of a temporary folder."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wordprint import Recording, WordprintError
from wordprint.cli.terminal import TEMPORARY_FOLDERS

STANDARD = Path("-")
_FOLDERS = ("archive", "audio")
_OUTPUTS = ("out", "report")


@contextmanager
def with_standard_input(given: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A command's arguments, with a file called `stdin` in place of the one that is `-`."""
    wanted = [name for name, it in given.items() for each in _listed(it) if each == STANDARD]
    for name in set(wanted) & {*_FOLDERS}:
        refuse_standard(STANDARD, f"--{name}")
    if not (wanted := [name for name in wanted if name not in _OUTPUTS]):
        yield given
        return
    if len(wanted) > 1:
        raise WordprintError("Standard input can stand for only one file: give the others by name.")
    with TemporaryDirectory() as folder:
        TEMPORARY_FOLDERS.add(Path(folder))
        with (path := Path(folder, "stdin")).open("wb") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
        old = given[wanted[0]]
        yield given | {
            wanted[0]: [path if it == STANDARD else it for it in old] if isinstance(old, list) else path
        }


def to_be_stored(recording: Recording) -> Recording:
    """What came from standard input has no file."""
    is_piped = recording.source and recording.source.parent in TEMPORARY_FOLDERS
    return replace(recording, source=None) if is_piped else recording


def refuse_standard(path: Path | None, what: str) -> None:
    if path == STANDARD:
        raise WordprintError(f"{what} must be a folder, so it cannot be -: give its name.")


def write_text(path: Path, text: str) -> None:
    if path == STANDARD:
        sys.stdout.write(text)
    else:
        path.write_text(text, encoding="utf-8")


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
