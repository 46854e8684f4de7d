"""Telling a file's format by its content."""

from wordprint.transcripts.formats import jsonl
from wordprint.transcripts.formats.base import Format
from wordprint.transcripts.problems import NotATranscriptError
from wordprint.transcripts.source import Source

FORMATS: tuple[Format, ...] = (jsonl,)
SUFFIXES = frozenset(suffix for format in FORMATS for suffix in format.SUFFIXES)


def detect(source: Source) -> Format:
    for format in FORMATS:
        if format.recognises(source):
            return format
    raise NotATranscriptError("it is in no format that wordprint reads; export it as JSON Lines")
