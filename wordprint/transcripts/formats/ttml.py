"""TTML captions whose paragraphs or spans say who speaks, with `ttm:agent`."""

import html
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import TYPE_CHECKING

from wordprint.transcripts.formats.base import Draft
from wordprint.transcripts.model import Turn
from wordprint.transcripts.problems import UnreadableError
from wordprint.transcripts.renaming import Renamer
from wordprint.transcripts.source import Source
from wordprint.transcripts.times import seconds_or_none
from wordprint.transcripts.values import clean_name, clean_text
from wordprint.transcripts.xml_text import edit_xml, local_name, parse_xml, root_name

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

SUFFIXES: tuple[str, ...] = (".ttml", ".dfxp")


def recognises(source: Source) -> bool:
    return root_name(source.head) == "tt"


def read(source: Source) -> list[Draft]:
    root = parse_xml(source.text)
    names = {key: clean_name(name.text) for key, name in _names(root).items()}
    draft = Draft(turns=[turn for body in root.iterfind("{*}body") for turn in _turns(body, names, None, 0)])
    if not draft.labels:  # any labels are then in the text, which is read as subtitles are
        raise UnreadableError("it is TTML with no named ttm:agent; convert it to WebVTT or SRT")
    return [draft]


def rename(source: Source, renamer: Renamer) -> bytes:
    root = parse_xml(source.text)
    names = {
        it: html.escape(new) for it in _names(root).values() if (new := renamer(None, clean_name(it.text)))
    }
    return source.encode(edit_xml(source.text, root, {}, names))


def _names(root: "Element") -> dict[str | None, "Element"]:
    agents = ((_attribute(agent, "id"), agent.find("{*}name")) for agent in root.iterfind(".//{*}agent"))
    return {key: name for key, name in agents if key and name is not None}


def _attribute(element: "Element", name: str) -> str | None:
    return next((value for key, value in element.attrib.items() if local_name(key) == name), None)


def _turns(
    element: "Element", names: Mapping[str | None, str | None], agent: str | None, origin: float
) -> Iterator[Turn]:
    """An element has the agent of the one around it, and its times count from that one's start."""
    agent = _attribute(element, "agent") or agent
    begin, end, length = (seconds_or_none(element.get(name)) for name in ("begin", "end", "dur"))
    start = None if begin is None else origin + begin
    if local_name(element.tag) != "p":
        for child in element:
            yield from _turns(child, names, agent, start or origin)
        return
    stop = origin + end if end is not None else None if start is None or length is None else start + length
    for key, pieces in groupby(_pieces(element, agent), key=lambda piece: piece[0]):
        if text := clean_text("".join(text for _, text in pieces)):
            yield Turn(names.get(key), text, start, stop)


def _pieces(element: "Element", agent: str | None) -> Iterator[tuple[str | None, str]]:
    agent = _attribute(element, "agent") or agent
    yield agent, element.text or ""
    for child in element:
        if local_name(child.tag) == "span" and _attribute(child, "ruby") not in ("text", "delimiter"):
            yield from _pieces(child, agent)
        yield agent, (" " if local_name(child.tag) == "br" else "") + (child.tail or "")
