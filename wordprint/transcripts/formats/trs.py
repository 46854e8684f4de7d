"""Transcriber's XML: declared speakers, and turns cut by `<Sync>` marks and, in overlaps, by `<Who>`."""

import datetime
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from wordprint.transcripts.dates import full_year, parse_date
from wordprint.transcripts.formats.base import Draft
from wordprint.transcripts.model import Turn
from wordprint.transcripts.problems import UnreadableError, shown
from wordprint.transcripts.renaming import Renamer
from wordprint.transcripts.source import Source
from wordprint.transcripts.times import seconds_or_none
from wordprint.transcripts.values import clean_name, clean_text
from wordprint.transcripts.xml_text import edit_xml, parse_xml

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

SUFFIXES: tuple[str, ...] = (".trs",)
_ROOT = re.compile(r"<(?:!DOCTYPE\s+)?Trans[\s>\[]")


def recognises(source: Source) -> bool:
    return source.head.lstrip().startswith("<") and bool(_ROOT.search(source.head))


def read(source: Source) -> list[Draft]:
    root = parse_xml(source.text)
    names = {
        speaker.get("id"): clean_name(speaker.get("name")) for speaker in root.iterfind("Speakers/Speaker")
    }
    draft = Draft(turns=[turn for element in root.iter("Turn") for turn in _turns_of(element, names)])
    if (episode := root.find("Episode")) is not None:
        draft.show, draft.date = clean_name(episode.get("program")), _air_date(episode.get("air_date", ""))
    return [draft]


def rename(source: Source, renamer: Renamer) -> bytes:
    root = parse_xml(source.text)
    names = {
        speaker: {"name": new}
        for speaker in root.iter("Speaker")
        if (new := renamer(None, clean_name(speaker.get("name"))))
    }
    return source.encode(edit_xml(source.text, root, names))


def _turns_of(turn: "Element", names: Mapping[str | None, str | None]) -> Iterator[Turn]:
    ids = turn.get("speaker", "").split()
    if undeclared := [key for key in ids if key not in names]:
        raise UnreadableError(f"the speaker {shown(undeclared[0])} is not declared; add it to <Speakers>")
    numbered = {str(number): names[key] for number, key in enumerate(ids, 1)}
    # Until <Who> says whose they are, the words of an overlap belong to nobody.
    speaker = names[ids[0]] if len(ids) == 1 else None
    times = [seconds_or_none(turn.get("startTime"))]
    pieces = [(speaker, 0, [turn.text or ""])]
    for mark in turn:
        if mark.tag == "Sync":
            times.append(seconds_or_none(mark.get("time")))
        elif mark.tag == "Who":
            speaker = numbered.get(mark.get("nb", ""))
        if mark.tag in ("Sync", "Who"):
            pieces.append((speaker, len(times) - 1, []))
        pieces[-1][2].append(mark.tail or "")
    times.append(seconds_or_none(turn.get("endTime")))
    for speaker, stretch, texts in pieces:
        if text := clean_text(" ".join(texts)):
            yield Turn(speaker, text, times[stretch], times[stretch + 1])


def _air_date(text: str) -> datetime.date | None:
    """The attribute is free text: Transcriber's own sample has `980428:0700`, and others no date at all."""
    day = text.partition(":")[0]
    with suppress(UnreadableError):
        if re.fullmatch(r"\d{6}", day):
            return parse_date(f"{full_year(int(day[:2]))}{day[2:]}")
        return parse_date(day if day.isdigit() else text)
    return None
