"""What SRT and WebVTT share: timed cues, whose speaker is in a voice tag, a prefix or a line of its own."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import groupby

from wordprint.transcripts.formats.base import (
    Draft,
    Renamer,
    Scan,
    Site,
    carried_forward,
    edited,
    line_number,
    marks_a_change,
    site_before,
)
from wordprint.transcripts.formats.prefixes import as_prefix, cut_at_changes, in_brackets, speaker_prefixes
from wordprint.transcripts.formats.wording import could_be_label, is_name_shaped
from wordprint.transcripts.model import Turn
from wordprint.transcripts.problems import UnreadableError, at_line
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import ENTITY, clean_name, clean_text, parse_seconds, unescape

_LINE = re.compile(r"([^\r\n]*)(?:\r{0,2}\n|\r|\Z)")
_TIME = r"\d[\d:.,]{0,20}"
_TIMING = re.compile(rf"\s*+({_TIME})\s*+(?:-{{1,2}}|[–—])>\s*+({_TIME})(?:\s++[\w-]+:\S+)*\s*+")
_DAMAGED_TIMING = re.compile(
    r"\s*+(?:\d+:\d\S{0,20}\s*+-+>|\S{0,20}\s*+-->\s*+\d+:\d|\d+:\d+:\d+[,.]\d*+[\s-]*+$)"
)
_ASIDE = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION)\s*$")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?[ \t]++([^<>]*+)>|</v>")
_TAG = re.compile(
    r"</?(?:[biucv]|font|lang|ruby|rt|br)(?:[\s./][^<>]*+)?>|<\d+:[\d:.]++>|\{\\[^{}]*+\}", re.I
)


@dataclass(slots=True)
class _Cue:
    start: float | None
    end: float | None
    lines: list[tuple[int, str]] = field(default_factory=list)
    """Each with its offset in the file."""

    def turn(self, speaker: str | None, markup: str) -> Turn:
        return Turn(speaker, _speech(markup), self.start, self.end)


def _speech(markup: str) -> str:
    return clean_text(unescape(_TAG.sub(lambda tag: " " if tag[0].lower().startswith("<br") else "", markup)))


def fits(text: str) -> bool:
    return any(_TIMING.fullmatch(line) for line in text[:10_000].splitlines())


def read(source: Source) -> list[Draft]:
    return [scan(source.text).draft]


def rename(source: Source, renamer: Renamer, *, explicit: bool = False) -> bytes:
    return source.encode(edited(source.text, scan(source.text).edits(renamer, explicit=explicit)))


def scan(text: str) -> Scan:
    is_vtt = text.lstrip().startswith("WEBVTT")
    cues = _cues(text, is_vtt)
    if any(_VOICE.search(line) for cue in cues for _, line in cue.lines):
        found = _by_voice_tags(cues, text)
    else:
        found = _by_name_lines(cues) or _by_prefixes(cues)
        found.escape = escape_all if is_vtt else escape_markup
    found.draft.turns = [turn for turn in found.draft.turns if turn.text]
    if "<u>" in text:
        found.draft.turns = _without_highlighting(found.draft.turns)
    return found


def _without_highlighting(turns: list[Turn]) -> list[Turn]:
    """Whisper's `--highlight_words` repeats a cue for each word in it, with that word underlined."""
    runs = [list(run) for _, run in groupby(turns, key=lambda turn: (turn.speaker, turn.text))]
    return [replace(run[0], end=run[-1].end) for run in runs]


def escape_all(text: str) -> str:
    return html.escape(text, quote=False)


def escape_markup(text: str) -> str:
    """Escape only what would be read as markup, since SRT players show an entity as it stands."""
    text = ENTITY.sub(lambda entity: "&amp;" + entity[0][1:], text)
    for pattern in (_TAG, _VOICE):
        text = pattern.sub(lambda tag: f"&#{ord(tag[0][0])};{tag[0][1:]}", text)
    return text


def _cues(text: str, is_vtt: bool) -> list[_Cue]:
    cues = [_Cue(None, None)]  # holds whatever comes before the first cue
    numbered = in_aside = False
    blank_before = [True, True]  # the last line but one, and the last line
    for found in _LINE.finditer(text):
        line, held = found[1], cues[-1].lines
        try:
            if timing := _TIMING.fullmatch(line):
                is_number = bool(held) and held[-1][1].strip().isdigit()
                numbered = is_number if len(cues) == 1 else numbered
                is_identifier = blank_before == [True, False] and not in_aside and (is_vtt or is_number)
                if held and (is_identifier or (numbered and is_number)):
                    held.pop()
                cues.append(_Cue(parse_seconds(timing[1]), parse_seconds(timing[2])))
                in_aside = False
            elif not line.strip():
                in_aside = False
            elif in_aside or (is_vtt and blank_before[1] and _ASIDE.match(line)):
                in_aside = True
            elif _DAMAGED_TIMING.match(line):
                raise UnreadableError(
                    "a cue's times are damaged; write them as 00:01:02.500 --> 00:01:04.000"
                )
            else:
                held.append((found.start(), line))
        except UnreadableError as fault:
            raise at_line(line_number(text, found.start()), fault) from None
        blank_before = [blank_before[1], not line.strip()]
    return cues[1:]


def _by_voice_tags(cues: list[_Cue], text: str) -> Scan:
    found = Scan(escape=escape_all)
    first_lines = []
    for cue in cues:
        turns, speaker = [], None
        held: list[str] = []
        for offset, line in cue.lines:
            done = 0
            for tag in _VOICE.finditer(line):
                turns.append(cue.turn(speaker, " ".join([*held, line[done : tag.start()]])))
                speaker, held, done = clean_name(unescape(tag[1] or "")), [], tag.end()
                if speaker:
                    found.sites.append(Site(offset + tag.start(1), offset + tag.end(1), speaker))
            held.append(line[done:])
        turns.append(cue.turn(speaker, " ".join(held)))
        turns = [turn for turn in turns if turn.text or turn.speaker]
        found.draft.turns += turns
        first_lines += cue.lines[:1] * len(turns)
    found.explicit_sites += found.sites
    if "</v>" not in text:  # a closed span says exactly which words are whose
        _carry_forward(found, first_lines, "<v {}>".format)
    return found


def _by_name_lines(cues: list[_Cue]) -> Scan | None:
    """Teams' Word export: under each cue's times, a line with the name and then the speech."""
    named = [(cue, *cue.lines[0]) for cue in cues if len(cue.lines) > 1]
    names = {line.strip() for _, _, line in named}
    if len(named) < 0.9 * len(cues) or len(names) == len(named):
        return None
    if not all(
        could_be_label(n) and is_name_shaped(n) and not re.search(r"[:\[<]|\w{3}[.,]$", n) for n in names
    ):
        return None
    found = Scan()
    for cue in cues:
        speaker, lines = None, cue.lines
        if len(lines) > 1:
            (offset, line), *lines = lines
            if speaker := clean_name(unescape(line)):
                place = offset, offset + len(line.rstrip()), speaker
                found.sites.append(Site(*place))
                found.explicit_sites.append(Site(*place, lambda name: f"{in_brackets(name)}:"))
        found.draft.turns.append(cue.turn(speaker, " ".join(line for _, line in lines)))
    return found


def _by_prefixes(cues: list[_Cue]) -> Scan:
    found, cues = Scan(), [replace(cue, lines=list(cut_at_changes(cue.lines))) for cue in cues]
    lines = [line for cue in cues for _, line in cue.lines]
    all_prefixes = speaker_prefixes(lines, unescape, passages=len(cues))
    prefixes, first_lines = iter(all_prefixes), []
    for cue in cues:
        passages: list[tuple[str | None, list[str]]] = []
        for (offset, line), prefix in zip(cue.lines, prefixes, strict=False):
            if prefix:
                prefix.add_sites(found, offset)
            if prefix or not passages or marks_a_change(_speech(line), _speech(passages[-1][1][-1])):
                passages.append((prefix.label if prefix and prefix.label else None, []))
                first_lines.append((offset, line))
            passages[-1][1].append(line[prefix.speech_at :] if prefix else line)
        found.draft.turns += [cue.turn(speaker, " ".join(held)) for speaker, held in passages]
    # WhisperX, which writes `[SPEAKER_00]:`, leaves the prefix out only where it does not know.
    if not any(prefix and prefix.bracketed for prefix in all_prefixes):
        _carry_forward(found, first_lines, as_prefix)
    return found


def _carry_forward(found: Scan, first_lines: list[tuple[int, str]], spell: Callable[[str], str]) -> None:
    """Fill in the missing labels, and note where each could be written: on its turn's first line."""
    carried = carried_forward(found.draft.turns)
    found.explicit_sites += [
        site_before(*line, turn.speaker, spell)
        for as_written, turn, line in zip(found.draft.turns, carried, first_lines, strict=True)
        if turn.speaker and not as_written.speaker
    ]
    found.draft.turns = carried
