"""Pages from files and folders: dumps, JSON Lines, and a file of wikitext or plain text for each person."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from wordprint.archive.directory import Directory
from wordprint.crossmedia.wikipedia.dump import read_dump
from wordprint.crossmedia.wikipedia.jsonl import read_jsonl
from wordprint.crossmedia.wikipedia.pages import Page, as_title, has_markup
from wordprint.languages import any_of
from wordprint.transcripts import Problem
from wordprint.transcripts.folders import as_id, files_in, suffix_of
from wordprint.transcripts.labels import person_key
from wordprint.transcripts.problems import UnreadableError, reason_for
from wordprint.transcripts.source import Source

_JSON_LINES = (".jsonl", ".ndjson", ".json")
_WIKITEXT = (".wiki", ".wikitext", ".mediawiki")
_DUMP = re.compile(r"\.xml(?:\.gz)?$|\.xml.*\.bz2$", re.IGNORECASE)
_NOT_A_PERSON = re.compile(r"(?:readme|licen[cs]e|notice|copying|manifest|sources?)\.", re.IGNORECASE)
_EDITION, _NAME_FIELD = any_of("wikipedia.edition"), any_of("wikipedia.name_fields")
_SUFFIXES = re.compile(rf"(?:(?<=\w\w)\.(?:\d+|[a-z]+-[a-z-]+|{_EDITION}))*\.\w+(?:\.gz)?$")
_OWN_NAME = re.compile(rf"'''([^'\n][^\n]{{0,100}}?)'''|\|\s*+{_NAME_FIELD}\s*+=([^\n|{{<]{{1,100}})")


class Files:
    """The pages under some paths. A bad file is listed among the `problems`, and costs none of the others."""

    def __init__(
        self,
        paths: Iterable[Path],
        encoding: str | None,
        language: str | None,
        directory: Directory | None = None,
    ) -> None:
        self._encoding, self._language = encoding, language
        self._directory = directory or Directory([], [])
        self._problems: dict[Problem, None] = {}
        self._files = [file for path in paths for file in self._files_at(path)]

    @property
    def problems(self) -> list[Problem]:
        return list(self._problems)

    def pages(self) -> Iterator[tuple[Page, bool]]:
        """Each page, and whether it is from a dump, where most pages are about something else."""
        digests: dict[tuple[str, str], int] = {}
        for file in self._files:
            in_dump = bool(_DUMP.search(file.name))
            for page in self._pages_in(file, in_dump):
                identity = person_key(page.person or ""), page.title.casefold()
                if not in_dump and digests.setdefault(identity, hash(page.source)) != hash(page.source):
                    self._note(file, UnreadableError(f"“{page.title}” was already read; keep only one"))
                else:
                    yield replace(page, language=page.language or self._language), in_dump

    def _pages_in(self, file: Path, in_dump: bool) -> Iterator[Page]:
        try:
            if in_dump:
                yield from read_dump(file)
            elif suffix_of(file) in _JSON_LINES:
                for page in read_jsonl(file, self._encoding):
                    if isinstance(page, Page):
                        yield replace(page, person=page.person and self._directory.resolve(page.person))
                    else:
                        self._note(file, page)
            else:
                text = "\n".join(Source(file, self._encoding).text.splitlines())
                yield Page(_title_of(file, text), text, suffix_of(file) in _WIKITEXT or has_markup(text))
        except (UnreadableError, OSError) as fault:
            self._note(file, fault)

    def _files_at(self, path: Path) -> list[Path]:
        found = [file for file in files_in(path, self._note) if _is_readable(file) and file.is_file()]
        found = [file for file in found if file == path or not _NOT_A_PERSON.match(file.name)]
        if not path.exists():
            self._note(path, FileNotFoundError())
        elif not found:
            self._note(
                path, UnreadableError("it holds no biographies; give .xml, .xml.bz2, .jsonl, .wiki or .txt")
            )
        return found

    def _note(self, path: Path, fault: UnreadableError | OSError) -> None:
        self._problems[Problem(path, reason_for(fault))] = None


def _is_readable(file: Path) -> bool:
    return suffix_of(file) in (*_JSON_LINES, *_WIKITEXT, ".txt") or bool(_DUMP.search(file.name))


def _title_of(file: Path, text: str) -> str:
    """The file's name, as the page spells it: `Magnar Sætre` for `magnar-saetre.2022.wiki`."""
    title = as_title(_SUFFIXES.sub("", as_id(file.name)))
    spellings = (as_title(bold or field) for bold, field in _OWN_NAME.findall(text))
    return next((each for each in spellings if person_key(each) == person_key(title)), title)
