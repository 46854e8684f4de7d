"""Word documents that hold dialogue, turns under headings, or cues."""

import io
import zipfile
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

from wordprint.transcripts import limits
from wordprint.transcripts.formats import cues, dialogue, otter
from wordprint.transcripts.formats.base import Draft, Renamer, Scan
from wordprint.transcripts.problems import UnreadableError
from wordprint.transcripts.source import Source, too_large, unpacks_too_far

SUFFIXES: tuple[str, ...] = (".docx",)
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SPACING = {f"{_W}p": "\n", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}tab": "\t", f"{_W}noBreakHyphen": "-"}
_NOT_SHOWN = (f"{_W}tabs", f"{_W}del", f"{_W}moveFrom", f"{_W}txbxContent")


def recognises(source: Source) -> bool:
    start = source.first_block
    return start.startswith(b"PK") and (b"word/" in start or source.path.suffix.lower() in SUFFIXES)


def read(source: Source) -> list[Draft]:
    return [_scan("".join(text for text, _ in _pieces(_open(source)))).draft]


def rename(source: Source, renamer: Renamer, *, explicit: bool = False) -> bytes:
    document = _open(source)
    pieces = list(_pieces(document))
    starts = [0, *accumulate(len(text) for text, _ in pieces)]
    edits = _scan("".join(text for text, _ in pieces)).edits(renamer, explicit=explicit)
    # Word cuts text into runs wherever it likes. The name takes the style of the label's first run.
    for start, end, name in reversed(edits):
        for index in range(bisect_right(starts, start) - 1, bisect_right(starts, max(start, end - 1))):
            if (run := pieces[index][1]) is not None:
                run.text = run.text[: max(0, start - starts[index])] + name + run.text[end - starts[index] :]
                run.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
                name = ""
    saved = io.BytesIO()
    with _blaming_the_document():
        document.save(saved)
    return saved.getvalue()


def _scan(text: str) -> Scan:
    if cues.fits(text):
        return cues.scan(text)
    return otter.scan(text) if otter.fits(text) else dialogue.scan(text)


def _open(source: Source) -> Any:
    import docx

    packed = io.BytesIO(source.data)
    with _blaming_the_document():
        # zipfile never unpacks more than the size that an entry declares.
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(packed).infolist())
        if unpacked <= min(limits.WHOLE_FILE_BYTES, limits.unpacked_bytes(len(source.data))):
            return docx.Document(packed)
    raise too_large(limits.WHOLE_FILE_BYTES) if unpacked > limits.WHOLE_FILE_BYTES else unpacks_too_far()


@contextmanager
def _blaming_the_document() -> Iterator[None]:
    try:
        yield
    except Exception as fault:  # it passes on whatever zipfile, zlib and lxml raise
        raise UnreadableError("the Word document is damaged; open it in Word and save it again") from fault


def _pieces(document: Any) -> Iterator[tuple[str, Any]]:
    """The text as Word shows it, tables included, with the element that holds each piece of it."""
    for element in document.element.iter(f"{_W}t", *_SPACING):
        if next(element.iterancestors(*_NOT_SHOWN), None) is not None:
            continue
        if element.tag in _SPACING:
            yield _SPACING[element.tag], None
        elif element.text:
            yield element.text, element
