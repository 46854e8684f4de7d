"""Labels that carry a role, as in `Ann Lee (host)`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from wordprint.transcripts.labels import fold, folded_words, is_one_word, is_placeholder
from wordprint.transcripts.model import Turn

_WITH_NOTE = re.compile(r"([^()]*[^()\s]) ?\(([^()]*[^\W\d][^()]*)\)")
_LONGEST_LABEL = 200
_OF_ANYONE = folded_words("labels.of_anyone")


def name_and_note(label: str) -> tuple[str, str | None]:
    found = _WITH_NOTE.fullmatch(label) if len(label) <= _LONGEST_LABEL else None
    return (found[1], found[2].strip()) if found else (label, None)


def is_qualifier(name: str, note: str) -> bool:
    """Whether a note says which of many people is meant: `Alex (Acme)`, but not `Alex (Host)` or `(V.O.)`."""
    is_direction = note.isupper() and not note.isalpha()
    return is_one_word(name) and note[:1].isupper() and not (is_placeholder(note) or is_direction)


def labels_with_roles(turns: Sequence[Turn]) -> dict[str, tuple[str | None, str]]:
    """For each label, the role of its first turn, and the two together as a file would have them."""
    roles = {turn.speaker: turn.role for turn in reversed(turns)}
    return {label: (role, f"{label} ({role})" if role else label) for label, role in roles.items() if label}


def with_roles(turns: Iterable[Turn], labels: Iterable[str]) -> tuple[Turn, ...]:
    """One recording's turns, with each role moved out of its label."""
    roles = _split_roles(labels)
    if not roles:
        return tuple(turns)
    return tuple(
        replace(turn, speaker=split[0], role=turn.role or split[1])
        if (split := roles.get(turn.speaker or ""))
        else turn
        for turn in turns
    )


def _split_roles(labels: Iterable[str]) -> dict[str, tuple[str, str]]:
    """The name and role in each of one recording's labels that has both.

    Where the brackets are all that tells two speakers apart, as with `Alex (Google)` and `Alex (Meta)`
    or `Caller (male)` and `Caller (female)`, they stay part of the label.
    """
    notes: dict[str, dict[str, str]] = defaultdict(dict)
    bare = set()
    for label in labels:
        name, note = name_and_note(label)
        if note:
            notes[name][label] = note
        else:
            bare.add(name)
    return {
        label: (name, note)
        for name, own in notes.items()
        if sum(_may_tell_apart(name, note, name in bare) for note in own.values()) < 2
        for label, note in own.items()
    }


def _may_tell_apart(name: str, note: str, also_speaks_bare: bool) -> bool:
    """A firm or a place may, and so may a role after a first name. A manner or a time does not."""
    if is_placeholder(name) or note[0].isupper():
        return True
    is_role = " " not in name and is_placeholder(note) and fold(note) not in _OF_ANYONE
    has_no_case = note[0].isalpha() and not note[0].islower()
    return (has_no_case or (is_role and note[0].isalpha())) and not also_speaks_bare
