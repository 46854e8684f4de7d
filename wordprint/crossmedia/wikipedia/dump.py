"""MediaWiki XML dumps and exports, plain, bzip2 or gzip, read a page at a time."""

import bz2
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, XMLParser

from wordprint.crossmedia.wikipedia.markup import PAGE_CHARACTERS, too_long
from wordprint.crossmedia.wikipedia.pages import Page, address, as_title
from wordprint.transcripts import limits
from wordprint.transcripts.problems import UnreadableError

_BLOCK_BYTES = 1 << 16
_BYTES_BETWEEN_TAGS = 3 * PAGE_CHARACTERS
_WIKIPEDIA = re.compile(r"https?://([a-z-]+)\.wikipedia\.org/")


def read_dump(path: Path) -> Iterator[Page]:
    """The articles, each at its newest revision."""
    collector = _Collector()
    parser = XMLParser(target=collector, forbid_dtd=True)
    try:
        for block in _blocks(path):
            collector.expect(len(block))
            parser.feed(block)
            yield from collector.take()
        parser.close()
    except (ParseError, DefusedXmlException) as fault:
        yield from collector.take()
        raise UnreadableError(f"the XML is damaged or cut short ({fault}); download it again") from None
    except (LookupError, ValueError):
        raise UnreadableError("its XML declares an encoding that cannot be read; save it as UTF-8") from None
    yield from collector.take()


def _blocks(path: Path) -> Iterator[bytes]:
    room = limits.unpacked_bytes(path.stat().st_size)
    with path.open("rb") as raw:
        file: io.BufferedIOBase = raw
        if raw.peek().startswith(b"BZh"):
            file = bz2.BZ2File(raw)
        elif raw.peek().startswith(b"\x1f\x8b"):
            file = gzip.GzipFile(fileobj=raw)
        try:
            while block := file.read1(_BLOCK_BYTES):
                if (room := room - len(block)) < 0:
                    raise UnreadableError(
                        f"it unpacks to over {limits.UNPACKING_RATIO} times its size; check its source"
                    )
                yield block
        except (OSError, EOFError, zlib.error):
            raise UnreadableError("the packed data is damaged or cut short; download it again") from None


class _Collector:
    """Takes the parser's events, and keeps no more than the page being read and those not yet taken."""

    def __init__(self) -> None:
        self._pages: list[Page] = []
        self._path: list[str] = []
        self._text: list[str] = []
        self._length = 0
        self._unparsed = 0
        self._base = ""
        self._namespaces: set[str] = set()
        self._page: dict[str, str] = {}
        self._revision: dict[str, str] = {}

    def take(self) -> list[Page]:
        pages, self._pages = self._pages, []
        return pages

    def expect(self, size: int) -> None:
        """A tag or comment that never ends gives no event, and is parsed again with each block."""
        self._unparsed += size
        if self._unparsed > _BYTES_BETWEEN_TAGS:
            raise too_long()

    def start(self, tag: str, _attributes: object) -> None:
        self._path.append(tag.rpartition("}")[2])
        self._text, self._length, self._unparsed = [], 0, 0
        if self._path[0] != "mediawiki" or len(self._path) > limits.XML_DEPTH:
            raise UnreadableError("it is no MediaWiki dump; give one such as Special:Export writes")

    def data(self, text: str) -> None:
        self._text.append(text)
        self._length += len(text)
        if self._length > PAGE_CHARACTERS:
            raise too_long()

    def end(self, _tag: str) -> None:
        text = "".join(self._text)
        match self._path[1:]:
            case ["siteinfo", "base"]:
                self._base = text.strip()
            case ["siteinfo", "namespaces", "namespace"]:
                self._namespaces.add(text)
            case ["page", "title" | "ns" as field]:
                self._page[field] = text.strip()
            case ["page", "revision", "id" | "timestamp" | "text" as field]:
                self._revision[field] = text
            case ["page", "revision"]:
                if self._revision.get("timestamp", "") >= self._page.get("timestamp", ""):
                    self._page |= self._revision
                self._revision = {}
            case ["page"]:
                self._finish(self._page)
                self._page = {}
        self._path.pop()
        self._text, self._length = [], 0

    def _finish(self, fields: dict[str, str]) -> None:
        title = as_title(fields.get("title", ""))
        prefix, colon, _ = title.partition(":")  # old dumps have no <ns>
        if title and fields.get("ns", "0") == "0" and not (colon and prefix in self._namespaces):
            number, site = fields.get("id", "").strip(), _WIKIPEDIA.match(self._base)
            self._pages.append(
                Page(
                    title,
                    fields.get("text", ""),
                    revision=int(number) if number.isdecimal() and len(number) < 19 else None,
                    url=address(title, self._base.rpartition("/")[0] + "/") if self._base else None,
                    language=site[1] if site else None,
                )
            )
