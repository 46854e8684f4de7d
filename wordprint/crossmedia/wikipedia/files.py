"""Pages from files: XML dumps, JSON Lines, wikitext and plain text."""

import bz2
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, XMLParser

from wordprint.archive.directory import Directory
from wordprint.crossmedia.wikipedia.pages import LANGUAGE_CODE, Page, url_path, wikipedia_url
from wordprint.crossmedia.wikipedia.wikitext import PAGE_CHARACTERS, as_title, too_long
from wordprint.languages import any_of
from wordprint.transcripts import Problem, limits
from wordprint.transcripts.folders import as_id, files_in, suffix_of
from wordprint.transcripts.json_text import parse_json
from wordprint.transcripts.labels import person_key
from wordprint.transcripts.problems import UnreadableError, at_line, reason_for, shown
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import clean_name

_JSON_LINES = (".jsonl", ".ndjson", ".json")
_WIKITEXT = (".wiki", ".wikitext", ".mediawiki")
_DUMP = re.compile(r"\.xml(?:-p\d+p\d+)?(?:\.gz)?$|\.xml.*\.bz2$", re.IGNORECASE)
_NOT_A_PERSON = re.compile(r"(?:readme|licen[cs]e|notice|copying|manifest|sources?)\.", re.IGNORECASE)
_EDITION, _NAME_FIELD = any_of("wikipedia.edition"), any_of("wikipedia.name_fields")
_SUFFIXES = re.compile(rf"(?:(?<=\w\w)\.(?:\d+|[a-z]+-[a-z-]+|{_EDITION}))*\.\w+(?:\.gz)?$")
_OWN_NAME = re.compile(rf"'''([^'\n][^\n]{{0,100}}?)'''|\|\s*+{_NAME_FIELD}\s*+=([^\n|{{<]{{1,100}})")
_MARKUP = re.compile(r"\{\{|\[\[|'''|<ref|^==", re.MULTILINE)
_REVISION = re.compile(r"[0-9]{1,18}")
_BYTES_BETWEEN_TAGS = 3 * PAGE_CHARACTERS


class Files:
    """The pages under some paths. A bad file or line is listed among the `problems`, and costs no other."""

    def __init__(
        self, paths: Iterable[Path], encoding: str | None, language: str | None, directory: Directory
    ) -> None:
        self._encoding, self._language = encoding, language
        self._directory = directory
        self.problems: dict[Problem, None] = {}
        self._files: list[Path] = []
        for path in paths:
            found = [file for file in files_in(path, self._note) if _is_biography(file, path)]
            self._files += found
            if not found:
                empty = UnreadableError("it holds no biographies; give .xml, .xml.bz2, .jsonl, .wiki or .txt")
                self._note(path, empty if path.exists() else FileNotFoundError())

    def __iter__(self) -> Iterator[Page]:
        digests: dict[tuple[str, str], int] = {}
        for file in self._files:
            for page in self._pages_in(file):
                identity = person_key(page.person or ""), page.title.casefold()
                digest = hash(page.source)
                if page.is_from_dump or digests.setdefault(identity, digest) == digest:
                    yield replace(page, language=page.language or self._language)
                else:
                    self._note(file, UnreadableError(f"“{page.title}” was already read; keep only one"))

    def _pages_in(self, file: Path) -> Iterator[Page]:
        try:
            if _DUMP.search(file.name):
                yield from read_dump(file)
            elif suffix_of(file) in _JSON_LINES:
                for number, line in enumerate(Source(file, self._encoding).lines(), 1):
                    try:
                        if line := line.strip("\ufeff \t\r"):
                            yield _json_page(parse_json(line, number), number, self._directory)
                    except UnreadableError as fault:
                        self._note(file, fault)
            else:
                yield _text_page(file, "\n".join(Source(file, self._encoding).text.splitlines()))
        except (UnreadableError, OSError) as fault:
            self._note(file, fault)

    def _note(self, path: Path, fault: UnreadableError | OSError) -> None:
        self.problems[Problem(path, reason_for(fault))] = None


def _is_biography(file: Path, given: Path) -> bool:
    if file != given and _NOT_A_PERSON.match(file.name):
        return False
    is_readable = suffix_of(file) in (*_JSON_LINES, *_WIKITEXT, ".txt") or _DUMP.search(file.name)
    return bool(is_readable) and file.is_file()


def _text_page(file: Path, text: str) -> Page:
    """The title is the file's name as the page spells it: `Magnar Sætre` for `magnar-saetre.2022.wiki`."""
    stem = as_title(_SUFFIXES.sub("", as_id(file.name)))
    spellings = (as_title(bold or field) for bold, field in _OWN_NAME.findall(text))
    title = next((each for each in spellings if person_key(each) == person_key(stem)), stem)
    return Page(title, text, suffix_of(file) in _WIKITEXT or bool(_MARKUP.search(text)))


def _json_page(record: Any, line: int, directory: Directory) -> Page:
    fields = {key.strip().lower(): value for key, value in record.items()} if isinstance(record, dict) else {}

    def given(*keys: str) -> str:
        try:
            return next(filter(None, (clean_name(fields.get(key)) for key in keys)), "")
        except UnreadableError as fault:
            raise at_line(line, fault) from None

    name, title, text = given("speaker", "name"), as_title(given("title")), fields.get("text")
    if "recording" in fields:
        raise at_line(line, "this is a turn of a transcript; give transcripts to `wordprint index`")
    if not isinstance(text, str) or not (name or title):
        raise at_line(line, 'a field is missing; write {"speaker": "Ada Okafor", "text": "..."}')
    if (number := given("revision", "revid")) and not _REVISION.fullmatch(number):
        raise at_line(line, f"the revision {shown(number)} is no whole number; correct it or leave it out")

    form, url = given("format").lower(), given("url")
    language = given("lang", "language").lower()
    is_wikitext = "wiki" in form if form else bool(_MARKUP.search(text))
    if not url and is_wikitext and title and LANGUAGE_CODE.fullmatch(language):
        url = wikipedia_url(language, title)
    return Page(
        title=title or name,
        source=text,
        is_wikitext=is_wikitext,
        revision=int(number) if number else None,
        url=url or None,
        language=language or None,
        person=directory.resolve(name) if name else None,
    )


def read_dump(path: Path) -> Iterator[Page]:
    """The articles in a MediaWiki dump or export, one at a time, each at its newest revision."""
    base = ""
    namespaces = set()
    page: dict[str, str] = {}
    revision: dict[str, str] = {}
    for tags, text in _XmlStream().elements(path):
        match tags:
            case ["siteinfo", "base"]:
                base = text.strip()
            case ["siteinfo", "namespaces", "namespace"]:
                namespaces.add(text)
            case ["page", "title" | "ns" as field]:
                page[field] = text.strip()
            case ["page", "revision", "id" | "timestamp" | "text" as field]:
                revision[field] = text
            case ["page", "revision"]:
                if revision.get("timestamp", "") >= page.get("timestamp", ""):
                    page |= revision
                revision = {}
            case ["page"]:
                title = as_title(page.get("title", ""))
                prefix, colon, _ = title.partition(":")  # old dumps have no <ns>
                if title and page.get("ns", "0") == "0" and not (colon and prefix in namespaces):
                    yield _dump_page(title, page.get("text", ""), page.get("id", "").strip(), base)
                page = {}


def _dump_page(title: str, text: str, number: str, base: str) -> Page:
    site = re.match(r"https?://([a-z-]+)\.wikipedia\.org/", base)
    return Page(
        title=title,
        source=text,
        revision=int(number) if _REVISION.fullmatch(number) else None,
        url=f"{base.rpartition('/')[0]}/{url_path(title)}" if base else None,
        language=site[1] if site else None,
        is_from_dump=True,
    )


class _XmlStream:
    """A parser's target that builds no tree, so that memory stays constant."""

    def __init__(self) -> None:
        self._ended: list[tuple[list[str], str]] = []
        self._tags: list[str] = []
        self._text = io.StringIO()
        self._bytes_since_a_tag = 0

    def elements(self, path: Path) -> Iterator[tuple[list[str], str]]:
        """As each element ends: the tags from below the root down to it, and its text."""
        parser = XMLParser(target=self, forbid_dtd=True)
        try:
            for block in _unpacked(path):
                # A tag or comment that never ends gives no event, and is parsed again with each block.
                self._bytes_since_a_tag += len(block)
                if self._bytes_since_a_tag > _BYTES_BETWEEN_TAGS:
                    raise too_long()
                parser.feed(block)
                yield from self._ended
                self._ended.clear()
            parser.close()
        except (ParseError, DefusedXmlException) as fault:
            yield from self._ended
            raise UnreadableError(f"the XML is damaged or cut short ({fault}); download it again") from None
        except (LookupError, ValueError):
            raise UnreadableError(
                "its XML declares an encoding that cannot be read; save it as UTF-8"
            ) from None
        yield from self._ended

    def start(self, tag: str, _attributes: object) -> None:
        self._tags.append(tag.rpartition("}")[2])
        self._text = io.StringIO()
        self._bytes_since_a_tag = 0
        if self._tags[0] != "mediawiki" or len(self._tags) > limits.XML_DEPTH:
            raise UnreadableError("it is no MediaWiki dump; give one such as Special:Export writes")

    def data(self, text: str) -> None:
        self._text.write(text)
        if self._text.tell() > PAGE_CHARACTERS:
            raise too_long()

    def end(self, _tag: str) -> None:
        self._ended.append((self._tags[1:], self._text.getvalue()))
        self._tags.pop()
        self._text = io.StringIO()


def _unpacked(path: Path) -> Iterator[bytes]:
    room = limits.unpacked_bytes(path.stat().st_size)
    with path.open("rb") as raw:
        file: io.BufferedIOBase = raw
        if raw.peek().startswith(b"BZh"):
            file = bz2.BZ2File(raw)
        elif raw.peek().startswith(b"\x1f\x8b"):
            file = gzip.GzipFile(fileobj=raw)
        try:
            while block := file.read1(1 << 16):
                if (room := room - len(block)) < 0:
                    raise UnreadableError(
                        f"it unpacks to over {limits.UNPACKING_RATIO} times its size; check its source"
                    )
                yield block
        except (OSError, EOFError, zlib.error):
            raise UnreadableError("the packed data is damaged or cut short; download it again") from None
