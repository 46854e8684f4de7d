"""Decisions as they are typed: `LABEL=NAME`, `LABEL!=NAME`, `@12=NAME` and `@3:05=NAME`."""

import re
from collections.abc import Mapping, Sequence

from wordprint import Decision, Recording, Turn, WordprintError
from wordprint.transcripts.labels import is_same_name
from wordprint.transcripts.values import parse_seconds

_NOBODY = ("nobody", "unknown", "none")


def parse_decisions(texts: Sequence[str], recording: Recording) -> list[Decision]:
    decisions = [_decision(text, recording) for text in texts]
    _refuse_contradictions(decisions)
    return decisions


def _decision(text: str, recording: Recording) -> Decision:
    # A label may itself hold an equals sign.
    known = [label for label in recording.labels if text.startswith((f"{label}=", f"{label}!="))]
    subject = re.escape(max(known, key=len)) if known else ".+?"
    if not (parts := re.fullmatch(rf"({subject})\s*(!?=)(.*)", text.strip(), re.DOTALL)):
        raise WordprintError(f"“{text}” is not a decision: write LABEL=NAME, in quotes if it has spaces.")
    label, ruled_out = parts[1], parts[2] == "!="
    if not parts[3].strip():
        raise WordprintError(f"“{text}” has no name: give one, or write {label}=nobody.")
    name = None if parts[3].strip().casefold() in _NOBODY else parts[3]
    if known or not label.startswith("@"):
        return Decision(label, name, ruled_out)
    turns = dict(enumerate(recording.whole_turns(), 1))
    number = int(label[1:]) if label[1:].isdecimal() else _turn_at(parse_seconds(label[1:]), turns)
    if number is None or number not in turns or not turns[number].speaker:
        raise WordprintError(
            f"{recording.id} has no labelled turn {label}: "
            f"give a time within one, or a number from 1 to {len(turns)}."
        )
    return Decision(turns[number].speaker or "", name, ruled_out, number)


def _turn_at(time: float | None, turns: Mapping[int, Turn]) -> int | None:
    """A time copied from a player is rounded down, so a turn that starts within that second is meant."""
    if time is None:
        return None
    begun = [n for n, turn in turns.items() if turn.start is not None and turn.start < time + 1]
    return begun[-1] if begun and time <= (turns[begun[-1]].end or time) else None


def _refuse_contradictions(decisions: Sequence[Decision]) -> None:
    firsts: dict[tuple[str, int | None], Decision] = {}
    for each in (each for each in decisions if not each.ruled_out):
        first = firsts.setdefault((each.label, each.turn), each)
        if not is_same_name(first.name or "", each.name or ""):
            raise WordprintError(f"“{first}” and “{each}” cannot both hold: give one of them.")
