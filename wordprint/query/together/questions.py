"""What to ask a person about a batch, and how far each of their answers reaches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from wordprint.archive.decisions import checked_decision
from wordprint.archive.versions import Decision
from wordprint.errors import WordprintError
from wordprint.query.answers import Answer, MovedTurn
from wordprint.query.constraints import Constraints
from wordprint.transcripts import Recording
from wordprint.transcripts.matching import Speech
from wordprint.transcripts.measures import speaking_times
from wordprint.transcripts.sentences import Move


@dataclass(frozen=True)
class OpenQuestion:
    """Who is this group, or this label that is in none? `recording` and `label` are its longest speech."""

    group: int | None
    goes_by: str | None
    labels: int
    seconds: float
    recording: Recording = field(repr=False)
    label: str


def questions(recordings: Iterable[Recording], answers: Iterable[Answer]) -> list[OpenQuestion]:
    """One for each unnamed group or label. The one that would name the most speech is first."""
    answers, moves, members = list(answers), defaultdict[str, list[Move]](list), defaultdict(list)
    for answer in answers:
        moves[answer.recording] += [it.move for it in answer.evidence if isinstance(it, MovedTurn)]
    by_id = {it.id: (it, speaking_times(Constraints(moves=moves[it.id]).corrected(it))) for it in recordings}
    for answer in answers:
        if answer.status in ("review", "unknown"):
            seconds = by_id[answer.recording][1].get(answer.label, 0)
            members[answer.group or (answer.recording, answer.label)].append((seconds, answer))
    asked = []
    for own in members.values():
        _, longest = max(own, key=lambda it: (it[0], it[1].recording))
        goes_by = longest.goes_by or (longest.candidates[0].name if longest.status == "review" else None)
        total, recording = sum(seconds for seconds, _ in own), by_id[longest.recording][0]
        asked.append(OpenQuestion(longest.group, goes_by, len(own), total, recording, longest.label))
    return sorted(asked, key=lambda it: (-round(it.seconds, 3), it.recording.id, it.label))


def for_whole_groups(
    batch: Sequence[Recording], answers: Sequence[Answer], recording: Recording, made: Sequence[Decision]
) -> Iterator[tuple[Recording, list[Decision]]]:
    """Each decision about a label of `recording`, and the same for every other label of its group."""
    speech, by_group, decisions = Speech(recording), dict[int, Decision](), defaultdict(list)
    groups = {each.label: each.group for each in answers if each.recording == recording.id}
    for decision in (checked_decision(speech, each) for each in made):
        if decision.turn is not None:
            raise WordprintError("A turn is in no group: give it away with a command of its own.")
        if not (group := groups[decision.label]):
            decisions[recording.id].append(decision)
        elif by_group.setdefault(group, decision) != decision:
            raise WordprintError(
                f"“{by_group[group]}” and “{decision}” are about one group: give one of them at a time."
            )
    for answer in answers:
        if answer.group in by_group:
            decisions[answer.recording].append(replace(by_group[answer.group], label=answer.label))
    return ((each, decisions[each.id]) for each in batch if each.id in decisions)
