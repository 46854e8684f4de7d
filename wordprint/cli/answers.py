"""Printing what `identify` found."""

from collections.abc import Sequence
from itertools import groupby

from wordprint import Answer, Choice, Clue
from wordprint.cli.tables import OutputFormat, print_csv, print_jsonl, print_table

_WORTH_EXPLAINING = 0.3


def print_answers(answers: Sequence[Answer], format: OutputFormat) -> None:
    match format:
        case OutputFormat.JSONL:
            print_jsonl(answers)
        case OutputFormat.CSV:
            headings = (
                "recording",
                "label",
                "status",
                "name",
                "probability",
                "candidates",
                "evidence",
                "group",
            )
            rows = (
                (
                    a.recording,
                    a.label,
                    a.status,
                    a.name,
                    a.probability,
                    _shortlist(a, "; "),
                    _evidence(a, " | "),
                    a.group,
                )
                for a in answers
            )
            print_csv(headings, rows)
        case OutputFormat.TABLE:
            for recording, own in groupby(answers, lambda answer: answer.recording):
                cells = [(a.label, a.status, _who(a), _shortlist(a, "\n"), _evidence(a, "\n")) for a in own]
                print_table(("Label", "Status", "Name", "Shortlist", "Evidence"), cells, recording)


def _who(answer: Answer) -> str:
    return answer.name or (f"(recurring unknown {answer.group})" if answer.group else "")


def _shortlist(answer: Answer, separator: str) -> str:
    return separator.join(f"{choice.name} {_strength(choice)}" for choice in answer.candidates)


def _strength(choice: Choice) -> str:
    if choice.probability is None:
        return f"{choice.score:.6g}"
    return ">99%" if 0.995 <= choice.probability < 1 else f"{choice.probability:.0%}"


def _evidence(answer: Answer, separator: str) -> str:
    if answer.status == "unknown" and (answer.probability or 0) < _WORTH_EXPLAINING:
        return ""
    return separator.join(map(_account, answer.evidence))


def _account(clue: Clue) -> str:
    if clue.kind != "spoken_name":
        return clue.text
    if clue.start is None:
        return f"“{clue.text}”"
    minutes, seconds = divmod(int(clue.start), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02} “{clue.text}”".removeprefix("0:")
