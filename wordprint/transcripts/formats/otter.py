"""Text with a heading over each turn: Otter's and Teams' `Ann Lee  0:03`, or Word's `00:00:03 Ann Lee`."""

import re
from dataclasses import dataclass
from itertools import pairwise

from wordprint.transcripts.formats import dialogue
from wordprint.transcripts.formats.base import Draft, Renamer, Scan, Site, edited, lines_of
from wordprint.transcripts.formats.prefixes import (
    BRACKETED,
    CLOCK,
    SOMEONE_ELSE,
    cut_at_changes,
    in_brackets,
    out_of_brackets,
    speaker_prefixes,
)
from wordprint.transcripts.formats.wording import could_be_label, is_name_shaped
from wordprint.transcripts.labels import is_placeholder
from wordprint.transcripts.model import Turn
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import clean_name, clean_text, parse_seconds

SUFFIXES = dialogue.SUFFIXES

_NAME = r"(?:\*\*)?(?P<name>[^\s:*#\[][^:*]{0,79}?)(?:\*\*)?"
_TIME = rf"[\[(]?(?P<time>{CLOCK})[\])]?"
_NAME_FIRST = re.compile(rf"\s*+{_NAME}(?P<gap>\s++)(?:[-–|•]\s)?{_TIME}(?:\*\*)?\s*+")
_TIME_FIRST = re.compile(rf"\s*+{_TIME}(?:\s++(?:[-–|•]\s)?{_NAME})?\s*+")
_EXPLICIT = re.compile(rf"\s*+(?!\[{CLOCK})(?P<name>{BRACKETED})  {_TIME}\s*+")
"""Only with Otter's two spaces, since captions have lines such as `0:03 [Music]`."""
_FOOTER = re.compile(r"Transcribed by https?://otter\.ai|.{1,80} (?:started|stopped) transcription$")


@dataclass(frozen=True, slots=True)
class _Heading:
    label: str | None
    span: tuple[int, int]
    time: str | None
    certain: bool
    """Speech, too, can end in a time, but not after two spaces."""
    bracketed: bool = False

    def add_sites(self, scan: Scan, offset: int, line: str) -> None:
        if self.label:
            spell = in_brackets if self.bracketed else str
            scan.sites.append(Site(offset + self.span[0], offset + self.span[1], self.label, spell))
            scan.explicit_sites.append(Site(offset, offset + len(line), self.label, self._explicit))

    def _explicit(self, name: str) -> str:
        return f"{in_brackets(name)}  {self.time}"


def recognises(source: Source) -> bool:
    return fits(source.head)


def fits(text: str) -> bool:
    lines = [line for _, line in lines_of(text)]
    headings = _headings(lines)
    spoken = [one for one, below in pairwise(headings) if one and one.label and not below]
    labels = [heading.label or "" for heading in spoken]
    # Chapter lists in show notes look alike, but no chapter comes twice.
    is_talk = (
        len(set(labels)) < len(labels)
        or any(one.certain for one in spoken)
        or any(map(is_placeholder, labels))
    )
    speech = [line for line, heading in zip(lines, headings, strict=True) if not heading]
    return is_talk and 2 * len(spoken) > sum(prefix is not None for prefix in speaker_prefixes(speech))


def read(source: Source) -> list[Draft]:
    return [scan(source.text).draft]


def rename(source: Source, renamer: Renamer, *, explicit: bool = False) -> bytes:
    return source.encode(edited(source.text, scan(source.text).edits(renamer, explicit=explicit)))


def scan(text: str) -> Scan:
    """What stands above the first heading is a title, keywords and a list of speakers: not speech."""
    found = Scan()
    lines = list(cut_at_changes(lines_of(text)))
    passages: list[tuple[_Heading, list[str]]] = []
    line_before = ""
    for (offset, line), heading in zip(lines, _headings([line for _, line in lines]), strict=True):
        if heading:
            passages.append((heading, []))
            heading.add_sites(found, offset, line)
        elif passages and passages[-1][1] and SOMEONE_ELSE.match(line):
            passages.append((_Heading(None, (0, 0), None, certain=False), [line]))
        elif passages and not _FOOTER.match(line.strip()):
            passages[-1][1].append(line)
        elif line_before.strip(" *:").upper() == "SPEAKERS":
            listed = re.finditer(r"[^,\s](?:[^,]*[^,\s])?", line)
            sites = [Site(offset + one.start(), offset + one.end(), clean_text(one[0])) for one in listed]
            found.sites += sites
            found.explicit_sites += sites
        line_before = line
    found.draft.turns = [
        Turn(heading.label, clean_text(" ".join(speech)), parse_seconds(heading.time))
        for heading, speech in passages
        if speech
    ]
    return found


def _headings(lines: list[str]) -> list[_Heading | None]:
    headings = [_heading(line) for line in lines]
    labelled = [heading for heading in headings if heading and heading.label]
    certain = [heading.label for heading in labelled if heading.certain]
    if 2 * len(certain) <= len(labelled):
        return headings
    known = {None, *certain}
    return [heading if heading and heading.label in known else None for heading in headings]


def _heading(line: str) -> _Heading | None:
    if own := _EXPLICIT.fullmatch(line):
        label = clean_name(out_of_brackets(own["name"]))
        return _Heading(label, own.span("name"), own["time"], certain=True, bracketed=True)
    found = len(line) < 200 and (_NAME_FIRST.fullmatch(line) or _TIME_FIRST.fullmatch(line))
    if not found:
        return None
    label = clean_name(found["name"])
    certain = found.groupdict().get("gap", " ") != " "
    if label and not (
        could_be_label(label) and (certain or (is_name_shaped(label) and label[-1] not in ".,"))
    ):
        return None
    return _Heading(label, found.span("name"), found["time"], certain)
