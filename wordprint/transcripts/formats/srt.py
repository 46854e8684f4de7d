"""SubRip subtitles: numbered cues, with `Name:` or `[SPEAKER_00]:` before the speech."""

from collections.abc import Iterator, Sequence

from wordprint.transcripts.formats import cues
from wordprint.transcripts.formats.base import only_one, require_times, timed
from wordprint.transcripts.formats.prefixes import prefixed_lines
from wordprint.transcripts.model import Recording
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import clock_time

SUFFIXES: tuple[str, ...] = (".srt",)
read, rename = cues.read, cues.rename


def recognises(source: Source) -> bool:
    return cues.fits(source.head)


def versions(recordings: Sequence[Recording]) -> Iterator[str]:
    recording = only_one(recordings, "SRT")
    require_times(recordings, "SRT")
    for lines in prefixed_lines(recording.turns, cues.escape_markup):
        yield "".join(
            f"{number}\n{clock_time(start, ',')} --> {clock_time(end, ',')}\n{line}\n\n"
            for number, ((_, start, end), line) in enumerate(zip(timed(recording), lines, strict=True), 1)
        )
