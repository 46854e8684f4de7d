"""A file being read: its bytes, unpacked within the limits, and its text."""

import codecs
import gzip
import io
import math
import re
import stat
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from wordprint.errors import WordprintError
from wordprint.transcripts import limits
from wordprint.transcripts.json_text import parse_json
from wordprint.transcripts.problems import NotATranscriptError, UnreadableError, blaming

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ESCAPINGS = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7")
"""Python lists these as encodings, but no file is saved in them, and they can spell half a character."""
_XML_ENCODING = re.compile(rb"""<\?xml[^>]{0,80}encoding=["']([\w-]{1,30})""")
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_BLOCK_BYTES = limits.MB
_HEAD_BYTES = 1 << 16
_BOM = "\ufeff"


def read_text(path: Path | str, encoding: str | None = None) -> str:
    """The text of a plain or gzipped file, with `\\n` line ends. The encoding is detected unless given."""
    with blaming(Path(path)):
        return io.StringIO(Source(Path(path), encoding).text, newline=None).read()


def check_encoding(encoding: str | None) -> None:
    with suppress(LookupError, ValueError):
        "".encode(encoding or "utf-8")
        if codecs.lookup(encoding or "utf-8").name not in _ESCAPINGS:
            return
    raise WordprintError(
        f"There is no encoding called {encoding!r}; give one such as utf-8, utf-16 or windows-1252."
    )


class Source:
    """One file, whose content is loaded on first use. Text keeps the file's own line ends."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        check_encoding(encoding)
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise NotATranscriptError("it is not an ordinary file; save the text to a file and give that")
        self.path = path
        self._size = status.st_size
        self._given_encoding = encoding
        with path.open("rb") as file:
            self.gzipped = file.read(2) == b"\x1f\x8b"

    @cached_property
    def first_block(self) -> bytes:
        return next(self._blocks(math.inf), b"")

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format by."""
        return self.first_block[:_HEAD_BYTES].decode(self._encoding, "replace").lstrip(_BOM)

    @cached_property
    def declared_encoding(self) -> str | None:
        """The encoding that an XML file says it has."""
        found = _XML_ENCODING.match(self.first_block)
        return found[1].decode() if found else None

    @cached_property
    def data(self) -> bytes:
        return b"".join(self._blocks(limits.WHOLE_FILE_BYTES))

    @cached_property
    def text(self) -> str:
        if len(self.data) > _BLOCK_BYTES:
            self._encoding = self._encoding_of(self.data)
        try:
            return self.data.decode(self._encoding).removeprefix(_BOM)
        except UnicodeError:
            raise _misencoded(self._encoding) from None

    @cached_property
    def json(self) -> Any:
        return parse_json(self.text)

    @cached_property
    def line_end(self) -> str:
        return "\r" if "\r" in self.head[:-1] and "\n" not in self.head else "\n"

    def lines(self) -> Iterator[str]:
        """The text cut at each `line_end`, without ever holding all of it."""
        decoder = codecs.getincrementaldecoder(self._encoding)()
        unfinished = ""
        try:
            for block in self._blocks(limits.STREAM_BYTES):
                *finished, unfinished = (unfinished + decoder.decode(block)).split(self.line_end)
                yield from finished
                if len(unfinished) > limits.LINE_CHARACTERS:
                    raise UnreadableError(
                        f"a line is over the limit of {limits.LINE_CHARACTERS // limits.MB} MB; "
                        "write one turn per line"
                    )
            yield unfinished + decoder.decode(b"", final=True)
        except UnicodeError:
            raise _misencoded(self._encoding) from None

    def encode(self, text: str) -> bytes:
        """An edit of this file's text, encoded as the file is, or in UTF-8 if that lacks a character."""
        text = text.removeprefix(_BOM)
        for mark, encoding in _BYTE_ORDER_MARKS:
            if self.first_block.startswith(mark):
                return mark + text.encode(encoding)
        try:
            return text.encode(self._encoding)
        except UnicodeError:
            return text.encode("utf-8")

    @cached_property
    def _encoding(self) -> str:
        """Judged on the first block, until `text` has seen the whole file."""
        return self._encoding_of(self.first_block)

    def _encoding_of(self, data: bytes) -> str:
        if self._given_encoding:
            return self._given_encoding
        import chardet

        # Left to choose among all code pages, chardet misreads one in six short French guest lists.
        # It honours the one that an XML file declares.
        likely = None if self.declared_encoding else (*_UNICODE, "cp1252")
        found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=likely)["encoding"]
        if found is None or found in _ESCAPINGS:
            raise NotATranscriptError("it is not text; export the transcript as text, or give --encoding")
        return "utf-8" if found == "ascii" else found

    def _blocks(self, limit: float) -> Iterator[bytes]:
        bomb_limit = limits.unpacked_bytes(self._size)
        total = 0
        try:
            with gzip.open(self.path) if self.gzipped else self.path.open("rb") as file:
                while block := file.read(_BLOCK_BYTES):
                    total += len(block)
                    if max(total, self._size) > limit:
                        raise too_large(limit)
                    if self.gzipped and total > bomb_limit:
                        raise unpacks_too_far()
                    yield block
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise UnreadableError("the gzip data is damaged or cut short; copy the file again") from None


def too_large(limit: float) -> UnreadableError:
    return UnreadableError(f"it is over the limit of {limit // limits.MB:,} MB; split it into smaller files")


def unpacks_too_far() -> UnreadableError:
    return UnreadableError(
        f"it unpacks to over {limits.UNPACKING_RATIO} times its size, which no transcript does; "
        "check where it came from"
    )


def _misencoded(encoding: str) -> UnreadableError:
    return UnreadableError(f"it is not all {encoding} text; name its encoding with --encoding")
