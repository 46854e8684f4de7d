"""Identifying under the decisions that a person has made."""

from collections import defaultdict
from dataclasses import dataclass, replace

from wordprint.archive.aliases import Aliases
from wordprint.archive.docket import Docket
from wordprint.archive.fingerprints import Speech
from wordprint.archive.standing import Record, Standing, last_word, standing_of
from wordprint.query.answers import Answer, Clue
from wordprint.query.identify import Identifier
from wordprint.query.verdicts import Verdicts
from wordprint.transcripts import Recording
from wordprint.transcripts.labels import person_key

STALE = "stale_decision"
"""The kind of the clue that tells of a decision which was not applied."""
REFUTED = "refuted_name"
"""The kind of the clue that the label is a name which was ruled out."""


@dataclass(frozen=True, kw_only=True)
class MovedTurn(Clue):
    """One of the label's turns was given to someone else."""

    number: int
    name: str | None


def standing_for(recording: Recording, docket: Docket) -> Standing:
    """The decisions about a recording. That a label has gone is worth telling only if its person has too."""
    records, speech = docket.records(recording), Speech(recording)
    standing = standing_of(records, speech)

    def is_moot(record: Record) -> bool:
        """It was overruled, or the file already has its name on its speech, as a named copy does."""
        if record.ruled_out:
            return False
        return last_word(record, records) != record or any(
            person_key(docket.aliases.resolve(label, role)) == person_key(record.name or "")
            and record.lies_under(label, speech)
            for label, role in {(turn.speaker, turn.role) for turn in recording.turns}
            if label
        )

    if standing.stale:
        labels = recording.labels
        written = {docket.aliases.resolve(turn.speaker or "", turn.role) for turn in recording.turns}
        present = {person_key(name or "") for name in (None, *written, *standing.names.values())}
        standing.stale = [
            record
            for record in standing.stale
            if not is_moot(record)
            if record.label in labels or not (record.ruled_out or person_key(record.name or "") in present)
        ]
    return standing


def answers_under(
    standing: Standing,
    recording: Recording,
    identifier: Identifier,
    aliases: Aliases,
    *,
    relabel: bool = False,
) -> list[Answer]:
    namesakes = {
        label: name
        for label, role in {
            (turn.speaker, turn.role) for turn in recording.turns if turn.role and not relabel
        }
        if label and label not in recording.guesses and not standing.ruled_out.get(label)
        if (name := aliases.qualified(label, role))
    }
    rest, emptied = _without_moved_turns(recording, standing)
    answers = identifier.identify(rest, Verdicts(namesakes | emptied | standing.names, standing.ruled_out))

    notes = defaultdict(list)
    for record in standing.stale if answers else ():
        label = record.label if record.label in recording.labels else answers[0].label
        account = f"the decision that {record} was not applied, as it was about different speech"
        notes[label].append(Clue(STALE, account))
    for label, names in standing.ruled_out.items():
        if person_key(aliases.resolve(label)) in map(person_key, names):
            notes[label].append(Clue(REFUTED, "the name in the file was ruled out"))
    whole = recording.whole_turns() if standing.turns else []
    for number, name in sorted(standing.turns.items()):
        turn = whole[number - 1]
        account = f"turn {number} is {name or 'nobody'}"
        notes[turn.speaker or ""].append(
            MovedTurn("moved_turn", account, start=turn.start, number=number, name=name)
        )
    if not notes:
        return answers
    by_label = {answer.label: answer for answer in answers}
    return [
        replace(by_label[each], evidence=notes[each] + by_label[each].evidence) for each in recording.labels
    ]


def _without_moved_turns(recording: Recording, standing: Standing) -> tuple[Recording, dict[str, str | None]]:
    """A reassigned turn is no evidence about its label. A label with no other turns is decided by them."""
    if not standing.turns:
        return recording, {}
    numbered = list(zip(recording.turns, Speech(recording).turn_numbers, strict=True))
    staying = {turn.speaker for turn, number in numbered if number not in standing.turns}
    emptied: dict[str, str | None] = {}
    for turn, number in numbered:
        if turn.speaker and turn.speaker not in staying:
            name = standing.turns[number]
            emptied[turn.speaker] = name if emptied.get(turn.speaker, name) == name else None
    turns = tuple(
        replace(turn, speaker=None) if number in standing.turns and turn.speaker in staying else turn
        for turn, number in numbered
    )
    return replace(recording, turns=turns), emptied
