"""Put real names on the anonymous speakers of a transcript."""

from wordprint.api.archive import Archive, identify
from wordprint.api.publishing import PublishOptions
from wordprint.api.reading import read
from wordprint.errors import WordprintError
from wordprint.query.answers import Answer, Choice, Clue
from wordprint.query.options import IdentifyOptions
from wordprint.transcripts import (
    ReadOptions,
    Recording,
    Turn,
    read_cast,
    read_transcripts,
    write_named_copies,
    write_transcripts,
)

__all__ = [
    "Answer",
    "Archive",
    "Choice",
    "Clue",
    "IdentifyOptions",
    "PublishOptions",
    "ReadOptions",
    "Recording",
    "Turn",
    "WordprintError",
    "identify",
    "read",
    "read_cast",
    "read_transcripts",
    "write_named_copies",
    "write_transcripts",
]
