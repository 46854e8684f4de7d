"""Plain text or Markdown with `Name: text`, `**Name:** text` or `[SPEAKER_00]: text`, or with no labels."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from wordprint.languages import any_of, word_list
from wordprint.transcripts.dates import parse_date
from wordprint.transcripts.folders import suffix_of
from wordprint.transcripts.formats.base import Draft, Renamer, Scan, edited, lines_of, only_one, site_before
from wordprint.transcripts.formats.prefixes import (
    CLOCK,
    SOMEONE_ELSE,
    Prefix,
    as_prefix,
    cut_at_changes,
    prefix_of,
    prefixed_lines,
    speaker_prefixes,
)
from wordprint.transcripts.formats.wording import could_be_label, is_name_shaped
from wordprint.transcripts.labels import is_placeholder
from wordprint.transcripts.model import Recording, Turn
from wordprint.transcripts.problems import UnreadableError
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import clean_name, clean_text, parse_seconds

SUFFIXES: tuple[str, ...] = (".txt", ".text", ".md", ".markdown", "")

_HEADING = re.compile(r"#{1,6}\s|\s*+([-=*_])\1{2,}\s*$")
_FRONT_MATTER = re.compile(r"---[ \t]*[\r\n]+[a-z_]+:.{0,10000}?[\r\n]---[ \t]*[\r\n]", re.DOTALL)
_LONE_TIME = re.compile(rf"\s*+[\[(]?({CLOCK})[\])]?\s*+")
_FACT = re.compile(
    rf"[\s*_-]*+(?:(?P<show>{any_of('dialogue.show_headers')})|(?P<date>{any_of('dialogue.date_headers')})"
    rf"|{any_of('dialogue.other_headers')})[*_ ]*+:[*_\s]*+(?P<value>.*)",
    re.IGNORECASE,
)
_HEADER_WITHIN_LINES = 20
_GREETING = re.compile(rf"{any_of('dialogue.greetings')}\b", re.IGNORECASE)
_CREDITS = word_list("dialogue.credits")


def recognises(source: Source) -> bool:
    if suffix_of(source.path) in SUFFIXES:
        return True
    # Subtitles whose times are all damaged still have `Name:` lines.
    return "-->" not in source.head and not scan(source.head).draft.may_be_notes


def read(source: Source) -> list[Draft]:
    return [scan(source.text).draft]


def rename(source: Source, renamer: Renamer, *, explicit: bool = False) -> bytes:
    return source.encode(edited(source.text, scan(source.text).edits(renamer, explicit=explicit)))


def versions(recordings: Sequence[Recording]) -> Iterator[str]:
    for lines in prefixed_lines(only_one(recordings, "Plain text").turns):
        yield "".join(f"{line}\n" for line in lines)


def scan(text: str) -> Scan:
    found = Scan()
    lines = list(cut_at_changes(_below_header(text, found.draft)))
    speech = ["" if _HEADING.match(line) or _LONE_TIME.fullmatch(line) else line for _, line in lines]
    prefixes = speaker_prefixes(speech, passages=sum(map(bool, speech)))
    found.draft.may_be_notes = not _is_talk(prefixes, speech)
    # WhisperX, which writes `[SPEAKER_00]:`, puts each segment on one line: a bare line is nobody's.
    lines_run_on = not any(prefix and prefix.bracketed for prefix in prefixes)
    passages: list[tuple[Turn, list[str]]] = []
    speaking, clock = False, None
    for (offset, line), prefix in zip(lines, prefixes, strict=True):
        if prefix:
            start = clock if prefix.start is None else prefix.start
            passages.append((Turn(prefix.label or None, "", start, prefix.end), [line[prefix.speech_at :]]))
            prefix.add_sites(found, offset)
            speaking, clock = lines_run_on or not line[prefix.speech_at :].strip(), None
        elif time := _LONE_TIME.fullmatch(line):
            clock = parse_seconds(time[1])
        elif _HEADING.match(line):
            speaking = False
        elif SOMEONE_ELSE.match(line) and (not speaking or passages[-1][1][-1].strip()):
            passages.append((Turn(None, ""), [line]))
            speaking = True
        elif speaking:
            turn, held = passages[-1]
            if turn.speaker and held[0].strip():
                found.explicit_sites.append(site_before(offset, line, turn.speaker, as_prefix))
            held.append(line)
        else:
            passages.append((Turn(None, ""), [line]))
    turns = (replace(turn, text=clean_text(" ".join(held))) for turn, held in passages)
    found.draft.turns = [turn for turn in turns if turn.text]
    return found


def _below_header(text: str, draft: Draft) -> list[tuple[int, str]]:
    """The lines, less such as `Date: 2024-03-01` or `Host: Ann Lee` on top. Show and date go to `draft`."""
    front_matter = _FRONT_MATTER.match(text)
    kept, in_header = [], True
    for number, (offset, line) in enumerate(lines_of(text)):
        if in_header and (fact := _FACT.match(line)):
            if fact["date"]:
                with suppress(UnreadableError):  # free text, where a date is a bonus
                    draft.date = parse_date(fact["value"].strip("\"' "))
            elif fact["show"]:
                draft.show = clean_name(fact["value"].strip("\"' "))
        elif not (front_matter and offset < front_matter.end()) and not (in_header and _is_credit(line)):
            kept.append((offset, line))
            in_header = in_header and number < _HEADER_WITHIN_LINES and not _may_open_a_turn(line)
    return kept


def _may_open_a_turn(line: str) -> bool:
    """A title may have a colon too: `Episode 12: Tides`."""
    prefix = None if _HEADING.match(line) else prefix_of(line)
    return prefix is not None and (prefix.bracketed or could_be_label(prefix.label))


def _is_credit(line: str) -> bool:
    prefix = prefix_of(line)
    if not prefix or prefix.bracketed or prefix.label.lower() not in _CREDITS:
        return False
    name = line[prefix.speech_at :].strip()
    return " " in name and not name.endswith(".") and is_name_shaped(name) and not _GREETING.match(name)


def _is_numbered(label: str) -> bool:
    return is_placeholder(label) and label[0].isalpha() and label[-1].isdigit()


def _is_talk(prefixes: Sequence[Prefix | None], lines: Sequence[str]) -> bool:
    """Whether the labels are surely speakers', and not a note's `Microphone: Shure` and `Studio: B`."""
    labelled = [(prefix, line) for prefix, line in zip(prefixes, lines, strict=True) if prefix]
    labels = {prefix.label for prefix, _ in labelled}
    if len(labels) < len(labelled) or any(p.bracketed or _is_numbered(p.label) for p, _ in labelled):
        return not all(prefix.label[:1].islower() and prefix.bulleted for prefix, _ in labelled)
    if len(labels) == 1 and " " not in min(labels) and sum(map(bool, lines)) > 1:
        return False
    said = [line[prefix.speech_at :].strip() for prefix, line in labelled if not prefix.bulleted]
    return 2 * sum(not text or text[-1] in ".?!" or not is_name_shaped(text) for text in said) > len(labelled)
