"""The people whose biographies are wanted, as typed or as listed in a file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from wordprint.archive.directory import Directory
from wordprint.errors import WordprintError
from wordprint.languages import headings
from wordprint.transcripts import read_text
from wordprint.transcripts.labels import person_key
from wordprint.transcripts.problems import blaming
from wordprint.transcripts.tables import find_header, rows_under
from wordprint.transcripts.values import clean_name

_COLUMNS = headings("biographies")
_COMMENT = re.compile(r"^ *#[^,;\t|\n]*$", re.MULTILINE)  # `# guests` is no header, but `#,Name` is
_ADDRESS = re.compile(r"https?://([a-z-]+)(?:\.m)?\.wikipedia\.org/wiki/([^?#]+).*")


@dataclass(frozen=True)
class Wanted:
    name: str
    title: str | None = None
    """The page that the user pinned."""


def read_names(path: Path | str, encoding: str | None = None) -> list[str]:
    """Each `NAME` or `NAME=TITLE` in a file: one a line, or a table with `name` and perhaps `page`."""
    text = read_text(path, encoding)
    if header := find_header(_COMMENT.sub("", text), _COLUMNS, ("name",)):
        with blaming(Path(path)):
            rows = [row.cells for row in rows_under(header, text)]
        names = [f"{row['name']}={row['page']}" if row.get("page") else row["name"] for row in rows]
    else:
        names = [
            line.strip(' \t,;"') if line.startswith('"') else line.strip(" \t,;") for line in text.split("\n")
        ]
    if names := [name for name in names if name and not name.startswith("#")]:
        return names
    raise WordprintError(f"{path} holds no names: write one on each line.")


def parse_names(entries: Iterable[str], language: str, directory: Directory) -> list[Wanted]:
    """One entry for each person. A pin wins over the bare name."""
    people: dict[str, Wanted] = {}
    for wanted in (_parse(entry, language, directory) for entry in entries):
        first = people.setdefault(person_key(wanted.name), wanted)
        if first.title and wanted.title and first.title != wanted.title:
            raise WordprintError(
                f"“{first.name}” is pinned to “{first.title}” and “{wanted.title}”: keep one."
            )
        if wanted.title:
            people[person_key(wanted.name)] = wanted
    return list(people.values())


def _parse(entry: str, language: str, directory: Directory) -> Wanted:
    name, _, title = (clean_name(part) or "" for part in entry.partition("="))
    if not person_key(name) or "://" in name:
        raise WordprintError(
            f"“{entry}” does not start with a name: write NAME, or NAME=TITLE to pin a page."
        )
    if found := _ADDRESS.fullmatch(title):
        if found[1] != language:
            raise WordprintError(f"{title} is on another Wikipedia: give --language {found[1]}.")
        title = unquote(found[2])
    return Wanted(directory.resolve(name), clean_name(title.replace("_", " ")))
