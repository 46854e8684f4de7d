"""Transcriber's XML: declared speakers, and turns cut by `<Sync>` marks and, in overlaps, by `<Who>`."""

import datetime
import html
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from wordprint.transcripts import limits
from wordprint.transcripts.dates import full_year, parse_date
from wordprint.transcripts.formats.base import Draft, Renamer
from wordprint.transcripts.model import Turn
from wordprint.transcripts.problems import UnreadableError, shown
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import clean_name, clean_text, parse_seconds

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

SUFFIXES: tuple[str, ...] = (".trs",)
_ROOT = re.compile(r"<(?:!DOCTYPE\s+)?Trans[\s>\[]")
_SPEAKER_NAME = re.compile(
    r"""<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<![A-Z](?:[^"'>\[]|"[^"]*"|'[^']*')*+|"""  # may hold a `<`
    r"""(<Speaker(?:\s+[^\s=]+\s*=\s*(?:"[^"]*"|'[^']*'))*?\s+name\s*=\s*)("[^"]*"|'[^']*')""",
    re.DOTALL,
)


def recognises(source: Source) -> bool:
    return source.head.lstrip().startswith("<") and bool(_ROOT.search(source.head))


def read(source: Source) -> list[Draft]:
    root = _parse(source.text)
    names = {
        speaker.get("id"): clean_name(speaker.get("name")) for speaker in root.iterfind("Speakers/Speaker")
    }
    draft = Draft(turns=[turn for element in root.iter("Turn") for turn in _turns_of(element, names)])
    if (episode := root.find("Episode")) is not None:
        draft.show, draft.date = clean_name(episode.get("program")), _air_date(episode.get("air_date", ""))
    return [draft]


def rename(source: Source, renamer: Renamer) -> bytes:
    # A character reference is right in whichever encoding the file declares.
    charset = "utf-8" if (source.declared_encoding or "utf-8").lower().startswith("utf") else "ascii"

    def renamed(found: re.Match[str]) -> str:
        old = found[1] and clean_name(_parse(f"<Speaker name={found[2]}/>").get("name"))
        if not old or not (new := renamer(None, old)):
            return found[0]
        quote = found[2][0]
        escaped = html.escape(new, quote=False).replace(quote, html.escape(quote))
        return found[1] + quote + escaped.encode(charset, "xmlcharrefreplace").decode() + quote

    return source.encode(_SPEAKER_NAME.sub(renamed, source.text))


class _InLargeBlocks(io.StringIO):
    """Expat before 2.6 starts an unfinished tag or comment again with each block that it is given."""

    def read(self, size: int | None = None, /) -> str:
        return super().read(limits.MB)


def _parse(text: str) -> "Element":
    from defusedxml import DefusedXmlException, ElementTree

    depth = 0
    try:
        for event, element in ElementTree.iterparse(_InLargeBlocks(text.lstrip()), ("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > limits.XML_DEPTH:
                raise UnreadableError(f"its XML is nested over {limits.XML_DEPTH} deep; export it again")
            last: Element = element
    except DefusedXmlException:
        raise UnreadableError("its XML defines entities, which are unsafe; write them out in full") from None
    except ElementTree.ParseError as fault:
        raise UnreadableError(f"the XML is damaged ({fault}); repair it or export it again") from None
    return last


def _turns_of(turn: "Element", names: Mapping[str | None, str | None]) -> Iterator[Turn]:
    ids = turn.get("speaker", "").split()
    if undeclared := [key for key in ids if key not in names]:
        raise UnreadableError(f"the speaker {shown(undeclared[0])} is not declared; add it to <Speakers>")
    numbered = {str(number): names[key] for number, key in enumerate(ids, 1)}
    # Until <Who> says whose they are, the words of an overlap belong to nobody.
    speaker = names[ids[0]] if len(ids) == 1 else None
    times = [parse_seconds(turn.get("startTime"))]
    pieces = [(speaker, 0, [turn.text or ""])]
    for mark in turn:
        if mark.tag == "Sync":
            times.append(parse_seconds(mark.get("time")))
        elif mark.tag == "Who":
            speaker = numbered.get(mark.get("nb", ""))
        if mark.tag in ("Sync", "Who"):
            pieces.append((speaker, len(times) - 1, []))
        pieces[-1][2].append(mark.tail or "")
    times.append(parse_seconds(turn.get("endTime")))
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
