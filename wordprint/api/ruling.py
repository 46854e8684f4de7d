"""Identifying under the decisions that a person has made."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import groupby

from wordprint.query.answers import Answer, Clue
from wordprint.query.constraints import Constraints, shown
from wordprint.query.identify import Identifier
from wordprint.transcripts import Recording
from wordprint.transcripts.matching import Speech

STALE = "stale_decision"
"""The kind of the clue that tells of a decision which was not applied."""
REFUTED = "refuted_name"
"""The kind of the clue that the label is a name which was ruled out."""
UNCONFIRMED = "unconfirmed_name"
"""The kind of the clue that the label is a name which wordprint wrote, and nobody has confirmed."""


@dataclass(frozen=True, kw_only=True)
class MovedTurn(Clue):
    """One of the label's turns was given to someone else."""

    number: int
    name: str | None
    places: list[int]
    """Of its segments, counted from 0. They are only part of the turn if a copy joined two speakers."""


def answers_under(constraints: Constraints, recording: Recording, identifier: Identifier) -> list[Answer]:
    answers = identifier.identify(_without_moved_turns(recording, constraints), constraints)
    notes = defaultdict(list)
    for record in constraints.stale if answers else ():
        label = record.label if record.label in recording.labels else answers[0].label
        account = f"the decision that {record} was not applied, as it was about different speech"
        notes[label].append(Clue(STALE, account))
    for label, names in constraints.ruled_out.items():
        if any(identifier.is_one_person(label, name, recording.show) for name in names):
            notes[label].append(Clue(REFUTED, "the name in the file was ruled out"))
    for label in set(constraints.unconfirmed) - recording.guesses:
        notes[label].append(Clue(UNCONFIRMED, "the name in the file came from wordprint"))
    numbers = Speech(recording).turn_numbers if constraints.segments else []
    moves = sorted(constraints.segments.items())
    for (number, name), run in groupby(moves, lambda move: (numbers[move[0]], move[1])):
        places, name = [place for place, _ in run], name and shown(name, recording.show)
        turn, account = recording.turns[places[0]], f"turn {number} is {name or 'nobody'}"
        notes[turn.speaker or ""].append(
            MovedTurn("moved_turn", account, start=turn.start, number=number, name=name, places=places)
        )
    if not notes:
        return answers
    by_label = {answer.label: answer for answer in answers}
    return [
        replace(by_label[each], evidence=notes[each] + by_label[each].evidence) for each in recording.labels
    ]


def _without_moved_turns(recording: Recording, constraints: Constraints) -> Recording:
    """A reassigned turn is no evidence about its label, unless the label has no other."""
    if not (moved := constraints.segments):
        return recording
    staying = {turn.speaker for place, turn in enumerate(recording.turns) if place not in moved}
    turns = tuple(
        replace(turn, speaker=None) if place in moved and turn.speaker in staying else turn
        for place, turn in enumerate(recording.turns)
    )
    return replace(recording, turns=turns)
