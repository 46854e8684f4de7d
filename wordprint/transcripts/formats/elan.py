"""ELAN's `.eaf`: tiers of annotations, which are timed or refer to those of another tier."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from wordprint.transcripts.formats.base import Draft
from wordprint.transcripts.formats.tiers import Tier, draft_of
from wordprint.transcripts.model import Turn
from wordprint.transcripts.renaming import Renamer
from wordprint.transcripts.source import Source
from wordprint.transcripts.times import seconds_or_none
from wordprint.transcripts.values import clean_name, clean_text
from wordprint.transcripts.xml_text import edit_xml, parse_xml, root_name

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

SUFFIXES: tuple[str, ...] = (".eaf",)


def recognises(source: Source) -> bool:
    return root_name(source.head) == "ANNOTATION_DOCUMENT"


def read(source: Source) -> list[Draft]:
    root = parse_xml(source.text)
    # A tier whose values are chosen from a list holds codes, and most tiers that hang on another describe it.
    coded = {
        it.get("LINGUISTIC_TYPE_ID") for it in root.iterfind("LINGUISTIC_TYPE[@CONTROLLED_VOCABULARY_REF]")
    }
    spans = _spans(root)
    return [
        draft_of(
            replace(tier, turns=list(_turns(element, spans)))
            for element, tier in _tiers(root).items()
            if element.get("LINGUISTIC_TYPE_REF", "") not in coded
            and (not element.get("PARENT_REF") or tier.kind in ("speech", "words"))
        )
    ]


def rename(source: Source, renamer: Renamer) -> bytes:
    root = parse_xml(source.text)
    tiers = _tiers(root)
    changes = {
        element: {"PARTICIPANT": new}
        for element, tier in tiers.items()
        if (new := renamer(None, tier.speaker))
    }
    taken, new_ids = {tier.name for tier in tiers.values()}, {}
    for element, change in changes.items():
        if tiers[element].name == tiers[element].speaker and change["PARTICIPANT"] not in taken:
            change["TIER_ID"] = new_ids[tiers[element].name] = change["PARTICIPANT"]
            taken.add(change["TIER_ID"])
    for element in tiers:
        if parent := new_ids.get(element.get("PARENT_REF", "")):
            changes.setdefault(element, {})["PARENT_REF"] = parent
    return source.encode(edit_xml(source.text, root, changes))


def _tiers(root: "Element") -> dict["Element", Tier]:
    tiers = {
        it: Tier(it.get("TIER_ID", ""), clean_name(it.get("PARTICIPANT"))) for it in root.iterfind("TIER")
    }
    by_name = {tier.name: tier for tier in tiers.values()}
    for element, tier in tiers.items():
        if not tier.participant and (parent := by_name.get(element.get("PARENT_REF", ""))):
            tier.participant = parent.speaker
    return tiers


def _spans(root: "Element") -> dict[str | None, tuple[float | None, float | None]]:
    """The times of each annotation. A slot that is not aligned has the time of the one before."""
    times, time = {}, None
    for slot in root.iterfind("TIME_ORDER/TIME_SLOT"):
        own = seconds_or_none(slot.get("TIME_VALUE"), 1000)
        times[slot.get("TIME_SLOT_ID")] = time = time if own is None else own
    spans = {
        it.get("ANNOTATION_ID"): (times.get(it.get("TIME_SLOT_REF1")), times.get(it.get("TIME_SLOT_REF2")))
        for it in root.iter("ALIGNABLE_ANNOTATION")
    }
    for it in root.iter("REF_ANNOTATION"):
        spans[it.get("ANNOTATION_ID")] = spans.get(it.get("ANNOTATION_REF"), (None, None))
    return spans


def _turns(tier: "Element", spans: dict[str | None, tuple[float | None, float | None]]) -> Iterator[Turn]:
    for annotation in tier.iterfind("ANNOTATION/*"):
        text = clean_text(annotation.findtext("ANNOTATION_VALUE", ""))
        yield Turn(None, text, *spans.get(annotation.get("ANNOTATION_ID"), ()))
