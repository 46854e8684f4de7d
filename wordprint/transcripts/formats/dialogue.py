"""Plain text or Markdown in any layout, with labels or without."""

from collections.abc import Iterator, Sequence

from wordprint.transcripts.folders import suffix_of
from wordprint.transcripts.formats.base import Draft, only_one
from wordprint.transcripts.formats.passages import scan
from wordprint.transcripts.formats.prefixes import prefixed_lines
from wordprint.transcripts.formats.relabelling import relabelled
from wordprint.transcripts.model import Recording
from wordprint.transcripts.renaming import Renamer
from wordprint.transcripts.source import Source

SUFFIXES: tuple[str, ...] = (".txt", ".text", ".md", ".markdown", "")


def recognises(source: Source) -> bool:
    if suffix_of(source.path) in SUFFIXES:
        return True
    # Subtitles whose times are all damaged still have `Name:` lines.
    return "-->" not in source.head and not scan(source.head).draft.may_be_notes


def read(source: Source) -> list[Draft]:
    return [scan(source.text).draft]


def rename(source: Source, renamer: Renamer, *, explicit: bool = False) -> bytes:
    return source.encode(relabelled(source.text, scan(source.text), renamer, explicit))


def versions(recordings: Sequence[Recording]) -> Iterator[str]:
    for lines in prefixed_lines(only_one(recordings, "Plain text").turns):
        yield "".join(f"{line}\n" for line in lines)
