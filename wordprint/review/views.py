"""What the page is told, as JSON."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from wordprint.archive.versions import Record
from wordprint.query.answers import STALE, Answer
from wordprint.review.session import ReviewedRecording, ReviewSession
from wordprint.transcripts.matching import Speech
from wordprint.transcripts.measures import is_timed, seconds

View = dict[str, Any]


def queue(session: ReviewSession) -> View:
    recordings = [
        {
            "id": sheet.recording.id,
            "show": sheet.recording.show,
            "date": sheet.recording.date and sheet.recording.date.isoformat(),
            "timed": any(map(is_timed, sheet.recording.turns)),
            "audio": sheet.recording.id in session.audio,
        }
        for sheet in session.sheets
    ]
    return {"version": session.version, "recordings": recordings, "rows": rows(session, session.sheets)}


def rows(session: ReviewSession, sheets: Iterable[ReviewedRecording]) -> list[View]:
    return [_row(session, sheet, answer) for sheet in sheets for answer in session.answers(sheet)]


def step(session: ReviewSession, records: Sequence[Record], sheets: Sequence[ReviewedRecording]) -> View:
    """What came of deciding, or of undoing."""
    return {
        "count": len(records),
        "account": str(records[0]) if records else None,
        "label": records[0].label if records else None,
        "sheet": sheets[0].number if sheets else None,
        "rows": rows(session, sheets),
    }


def transcript(session: ReviewSession, sheet: ReviewedRecording) -> View:
    segments, turn_places = sheet.constraints.segments, Speech(sheet.recording).turn_places
    moved = {number: segments[own[0]] for number, own in turn_places.items() if segments.keys() >= set(own)}
    turns = [
        {
            "label": turn.speaker,
            "text": turn.text,
            "start": turn.start,
            "end": turn.end,
            "seconds": seconds(turn),
        }
        | ({"moved": moved[number]} if number in moved else {})
        for number, turn in enumerate(sheet.recording.whole_turns(), 1)
    ]
    labels = [
        _row(session, sheet, answer)
        | {
            "candidates": [asdict(choice) for choice in answer.candidates],
            "evidence": [asdict(clue) for clue in answer.evidence],
            "someoneElse": answer.someone_else,
            "ruledOut": sheet.constraints.ruled_out.get(answer.label, []),
        }
        for answer in session.answers(sheet)
    ]
    return {"turns": turns, "labels": labels}


def _row(session: ReviewSession, sheet: ReviewedRecording, answer: Answer) -> View:
    best = next(iter(answer.candidates), None)
    return {
        "sheet": sheet.number,
        "label": answer.label,
        "status": answer.status,
        "name": answer.name,
        "guess": best and best.name,
        "probability": best and best.probability,
        "seconds": sheet.seconds[answer.label],
        "stale": any(clue.kind == STALE for clue in answer.evidence),
        "group": session.groups.get((answer.recording, answer.label)),
    }
