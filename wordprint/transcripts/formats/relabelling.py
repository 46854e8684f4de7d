"""New labels in running text: a name where each label stands, and one more wherever moved speech begins."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from wordprint.transcripts.formats.base import Edit, Scan, Site, edited
from wordprint.transcripts.renaming import Renamer, Word, opening_of

_STYLING = re.compile(r"</?(?:[biuc]|font)\b[^<>]*+>|\{\\[^{}]*+\}")
_LINE_END = re.compile(r"\r\n|\r|\n")
_LONGEST_GAP = 4


class Insertion(NamedTuple):
    """A new line, which opens with a copy of the label above and of all that stands around that."""

    start: int
    end: int
    """The spaces that it replaces."""
    line_break: str
    model: Site
    name: str
    before: int
    after: int
    """The model's line starts at `before`, and its speech at `after`."""


def relabelled(text: str, scan: Scan, renamer: Renamer, explicit: bool) -> str:
    edits, insertions = changes(text, scan, renamer, explicit)
    for each in insertions:
        around = text[each.before : each.model.start], text[each.model.end : each.after]
        before, after = (_STYLING.sub("", it) for it in around)  # a tag would be left open
        edits.append((each.start, each.end, each.line_break + before + each.name + after))
    return edited(text, sorted(edits))


def changes(text: str, scan: Scan, renamer: Renamer, explicit: bool) -> tuple[list[Edit], list[Insertion]]:
    sites = sorted(scan.explicit_sites if explicit else scan.sites, key=lambda site: site[:2])
    names = [renamer(None, site.label) for site in sites]
    insertions, under = [], _speech_under(text, sites, renamer)
    for number, words in under.items():
        model, first = sites[number], words[0]
        usual = names[number] or model.label
        for last, word in pairwise(words):
            if word.name != last.name:
                name = model.spell(scan.escape(word.name or usual))
                insertions.append(_insertion(text, model, name, first, last, word))
        if first.name:
            # A cue may have its label twice, as in `<v Ann>Ann: Yes`.
            is_repeat = number and number - 1 not in under and sites[number - 1].label == model.label
            names[number] = names[number - bool(is_repeat)] = first.name
    edits = [
        (site.start, site.end, site.spell(scan.escape(name or site.label)))
        for site, name in zip(sites, names, strict=True)
        if name or explicit
    ]
    return edits, insertions


def _speech_under(text: str, sites: Sequence[Site], renamer: Renamer) -> dict[int, list[Word]]:
    """The words between each site and the next, if any speech has moved."""
    under: dict[int, list[Word]] = {}
    if renamer.moves:
        blanked = edited(text, ((site.start, site.end, " " * (site.end - site.start)) for site in sites))
        starts = [site.start for site in sites]
        for word in renamer.words(None, [blanked]):
            if passed := bisect_right(starts, word.start):
                under.setdefault(passed - 1, []).append(word)
    return under


def _insertion(text: str, model: Site, name: str, first: Word, last: Word, word: Word) -> Insertion:
    """Between `last` and `word`. The speech under the `model` opens with `first`."""
    before, line = _line_start(text, model.start), _line_start(text, word.start)
    after = _line_start(text, first.start)
    after = after if after > model.end else opening_of(text, first.start)
    if last.end <= line:
        return Insertion(line, line, "", model, name, before, after)
    above, end = text[max(before - _LONGEST_GAP, 0) : before], opening_of(text, word.start)
    gap = above[len(above.rstrip("\r\n")) :] or next(iter(_LINE_END.findall(text, 0, end)), "\n")
    return Insertion(line + len(text[line:end].rstrip(" ")), end, gap, model, name, before, after)


def _line_start(text: str, offset: int) -> int:
    start = text.rfind("\n", 0, offset) + 1
    return text.rfind("\r", start, offset) + 1 or start
