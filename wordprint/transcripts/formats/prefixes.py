"""Labels written before speech, as in `Ann Lee: Hello`, told apart from colons in the speech itself."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wordprint.transcripts.formats.base import label_with_role
from wordprint.transcripts.formats.wording import could_be_label, is_name_shaped
from wordprint.transcripts.labels import is_placeholder
from wordprint.transcripts.model import Turn
from wordprint.transcripts.roles import name_and_note
from wordprint.transcripts.values import clean_name, clean_text, parse_seconds

CLOCK = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?"
_STAMP = rf"[\[(]?({CLOCK})(?:\s?(?:[-–]|-->)\s?({CLOCK}))?[\])]?"
_EMPHASIS = r"(?:\*\*|__|\*|</?[biu]>|</?font[^<>]{0,80}>)"
_PREFIX = re.compile(
    rf"""
    (?P<lead>(?:[\s>•.–—-]|&gt;|\*\s|\{{\\an\d\}}){{0,12}}+)
    (?:{_EMPHASIS}?{_STAMP}{_EMPHASIS}?[\s:–-]{{1,4}}+)?+
    (?P<emphasis>{_EMPHASIS}{{0,2}}+)
    (?: \[(?P<bracketed>[^\[\]]{{1,120}})\] | (?P<plain>[^\s:：\[\]<>*"“«][^:：\[\]<>*]{{0,79}}?) )
    {_EMPHASIS}?(?:\s{{1,3}}(?:-\s)?{_STAMP})?{_EMPHASIS}?
    \s?(?:：|:(?![\d/:]))(?:\*\*|__|\*(?=\s)|</[biu]>)?(?:\s\[({CLOCK})\])?
    """,
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"""[.?!…。？！\])–—-]["”»'\s]*(?:</\w+>)*$""")
_TITLE = re.compile(r"(?:M|MM|Mme|Mlle|Mrs?|Ms|Dr)\.? ")
_NEARLY_ALL = 0.8
_OPENING_LINES = 4


@dataclass(frozen=True, slots=True)
class Prefix:
    label: str
    span: tuple[int, int]
    """Where the label lies in its line."""
    speech_at: int
    start: float | None
    end: float | None
    bracketed: bool
    emphasised: bool
    bulleted: bool
    before_lower_case: bool


def prefix_of(line: str, unescape: Callable[[str], str] = str) -> Prefix | None:
    """What may be a label at the start of `line`, with any time that is written beside it."""
    found = _PREFIX.match(line) if ":" in line or "：" in line else None
    if not found:
        return None
    group = "bracketed" if found["bracketed"] else "plain"
    label = clean_name(unescape(found[group]))
    speech = line[found.end() :].lstrip()
    if not label or speech.startswith(("http://", "https://")):
        return None
    start, end = parse_seconds(found[2] or found[7] or found[9]), parse_seconds(found[3] or found[8])
    marks = group == "bracketed", found["emphasis"] in ("**", "__"), found["lead"].strip() in ("-", "*", "•")
    return Prefix(label, found.span(group), found.end(), start, end, *marks, speech[:1].islower())


def speaker_prefixes(
    lines: Sequence[str], unescape: Callable[[str], str] = str, *, passages: int | None = None
) -> list[Prefix | None]:
    """For each line, its prefix if that is a speaker's, judged by the habits of the whole file.

    `passages` is the number of places where a label could stand, if that is not every line.
    """
    prefixes = [prefix_of(line, unescape) for line in lines]
    plausible = {label for label in {prefix.label for prefix in prefixes if prefix} if could_be_label(label)}
    plain = [p if p and not p.bracketed and p.label in plausible else None for p in prefixes]
    uses = Counter(_name(prefix) for prefix in plain if prefix)
    recurring = sum(count for count in uses.values() if count > 1)

    bracketed = [p if p and p.bracketed else None for p in prefixes]
    emphasised = [p if p and p.emphasised else None for p in plain]
    if _count(bracketed) >= max(1, recurring):
        return bracketed
    if _count(emphasised) >= max(2, _count(plain) / 2):
        known = {_name(prefix) for prefix in emphasised if prefix}
        return [prefix if prefix and _name(prefix) in known else None for prefix in plain]

    habits = _Habits(
        uses=uses,
        labels_nearly_all=_count(plain) >= _NEARLY_ALL * (passages or len(lines)),
        capitalises_names=2 * sum(count for name, count in uses.items() if name[0].isupper()) > uses.total(),
        capitalises_speech=sum(p.before_lower_case for p in plain if p) <= (uses.total() + 1) // 4,
    )
    accepted = [
        prefix if prefix and habits.is_speaker(prefix, before) else None
        for prefix, before in zip(plain, ["", *lines], strict=False)
    ]
    # One `Docker: ...` deep in an unlabelled file is speech, and must not claim all that follows.
    speakers = Counter(_name(prefix) for prefix in accepted if prefix)
    is_conversation = len(speakers) > 1 and (
        speakers.total() > len(speakers) or any(" " in n for n in speakers)
    )
    if any(accepted[:_OPENING_LINES]) or is_conversation or any(map(_is_generic, speakers)):
        return accepted
    return [None] * len(lines)


@dataclass(frozen=True, slots=True)
class _Habits:
    """How a file writes its labels, which decides the doubtful ones."""

    uses: Counter[str]
    labels_nearly_all: bool
    capitalises_names: bool
    capitalises_speech: bool

    def is_speaker(self, prefix: Prefix, line_before: str) -> bool:
        name = _name(prefix)
        uses = self.uses[name]
        after_full_stop = not line_before or bool(_SENTENCE_END.search(line_before[-40:]))
        if _is_generic(name) or _TITLE.match(name):
            return True
        if is_name_shaped(name):
            if uses > 1 or self.labels_nearly_all:
                return True
            # A lone `Docker: it works` is speech where every other turn opens with a capital.
            opens_a_turn = not (prefix.before_lower_case and self.capitalises_speech)
            return name[0].isupper() and (opens_a_turn or (after_full_stop and " " in name))
        if name[0].isupper() and name.split()[-1].islower():  # `Good news`, but also `Le président`
            return uses > 2 or (uses > 1 and not prefix.before_lower_case)
        if uses > 1:  # `ann lee`, `Ann's iPad`
            return self.labels_nearly_all or not (prefix.bulleted or self.capitalises_names)
        return (
            self.labels_nearly_all
            and len(name.split()) <= 3
            and (after_full_stop or not self.capitalises_names)
        )


def _is_generic(name: str) -> bool:
    return is_placeholder(name) and name[0].isalpha() and len(name) > 1


def _name(prefix: Prefix) -> str:
    return name_and_note(prefix.label)[0]


def _count(prefixes: Sequence[Prefix | None]) -> int:
    return sum(prefix is not None for prefix in prefixes)


def as_prefix(name: str) -> str:
    """A name without the characters that would end a prefix early."""
    return clean_text(re.sub(r"[:：\[\]<>*]", " ", name)) or "_"


def prefixed_lines(turns: Sequence[Turn], escape: Callable[[str], str] = str) -> list[str]:
    """`Name: text` for each turn or, if that could be misread, WhisperX's unmistakable `[Name]: text`."""
    labels = [as_prefix(label) if (label := label_with_role(turn)) else None for turn in turns]
    texts = [escape(clean_text(turn.text)) for turn in turns]
    lines = [f"{label}: {text}" for label, text in zip(labels, texts, strict=True)]
    read_back = [
        (prefix.label, line[prefix.speech_at :].strip()) if prefix else None
        for prefix, line in zip(speaker_prefixes(lines), lines, strict=True)
    ]
    if read_back == list(zip(labels, texts, strict=True)):
        return lines
    return [f"[{label}]: {text}" if label else text for label, text in zip(labels, texts, strict=True)]
