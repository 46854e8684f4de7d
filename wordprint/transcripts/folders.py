"""Finding the files in a folder, and naming recordings after them."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from wordprint.transcripts.values import clean_text

ARCHIVE_MARKER = "archive.sqlite"
EXPORT_FILE = "wordprint-export.json"
MANIFESTS = "wordprint-guesses*.json"
_SUFFIXES = re.compile(r"(?:\.seglst)?(?:\.(?!\d+$)[a-z0-9]{1,7})?$", re.IGNORECASE)


def files_in(folder: Path, on_error: Callable[[Path, OSError], None]) -> Iterator[Path]:
    """The files in and below `folder`, in natural order, without hidden ones or wordprint's own."""
    pending, visited = [folder], set()
    while pending:
        path = pending.pop()
        try:
            if not path.is_dir():
                yield path
            elif (real := path.resolve()) not in visited:  # a link may lead back up
                visited.add(real)
                entries = [entry for entry in path.iterdir() if _is_visible(entry)]
                pending += sorted(entries, key=_natural_order, reverse=True)
        except OSError as fault:
            on_error(path, fault)


def _is_visible(path: Path) -> bool:
    if path.name.startswith((".", "~$", "__MACOSX")) or path.match(MANIFESTS):  # ~$ is Word's lock file
        return False
    return not os.path.exists(path / ARCHIVE_MARKER)  # noqa: PTH110 (Path.exists raises on a locked folder)


def _natural_order(path: Path) -> tuple[list[str | int], str, str]:
    parts = re.split(r"([0-9]+)", stem_of(path).casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], suffix_of(path), path.name


def stem_of(path: Path) -> str:
    """A file's name without its format: `ep1` for `ep1.srt`, `ep1.jsonl.gz` and `ep1.seglst.json`."""
    return as_id(_SUFFIXES.sub("", _without_gz(path), count=1) or path.name)


def suffix_of(path: Path) -> str:
    return Path(_without_gz(path)).suffix.lower()


def as_id(name: str) -> str:
    """The name of a file or folder as text that can be stored, whatever bytes it is made of."""
    return clean_text(os.fsencode(name).decode("utf-8", "backslashreplace"))


def _without_gz(path: Path) -> str:
    return path.stem if path.suffix.lower() == ".gz" else path.name
