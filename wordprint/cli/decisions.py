"""The commands that record, list and undo a person's decisions, and the one that exports it all."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordprint
from wordprint import Decision, ReadOptions, Recording, WordprintError
from wordprint.archive.fingerprints import Speech
from wordprint.archive.standing import Record
from wordprint.cli import options
from wordprint.cli.inputs import recordings_in, with_read_options
from wordprint.cli.options import open_archive
from wordprint.cli.tables import Format, print_csv, print_jsonl, print_table
from wordprint.cli.terminal import counted, some_of, tell
from wordprint.transcripts.labels import person_key
from wordprint.transcripts.values import parse_seconds

_NOBODY = ("nobody", "unknown", "none")
_MOST_TOLD = 20


@with_read_options
def confirm(
    path: Annotated[Path, Argument(help="A transcript.")],
    decisions: Annotated[
        list[str],
        Argument(
            help="LABEL=NAME, LABEL=nobody or LABEL!=NAME. For one turn, @12=NAME or @3:05=NAME.",
            metavar="LABEL=NAME...",
        ),
    ],
    archive: options.ArchiveFolder = None,
    engine: options.EngineUrl = None,
    recording: Annotated[str | None, Option(help="Which recording, where PATH holds several.")] = None,
    audio: options.AudioFolder = None,
    voice_model: options.VoiceModel = None,
    *,
    reading: ReadOptions,
) -> None:
    """Record who a label or a turn is. No rerun overrides it, and the archive learns the speech."""
    target = open_archive(archive, engine)
    with recordings_in([path], reading) as recordings:
        chosen = _one_of(recordings, recording, path)
        made = [_decision(text, chosen) for text in decisions]
        _refuse_contradictions(made)
        if audio:
            listened = wordprint.listen([chosen], audio, model=voice_model)
            if listened.failures:
                raise WordprintError(listened.failures[0])
            [chosen] = listened.recordings
        _tell_of(target.decisions.confirm(chosen, *made), "Saved")


def undo(
    numbers: Annotated[
        list[int] | None, Argument(help="Decisions, as `history` numbers them.", metavar="[NUMBER]...")
    ] = None,
    archive: options.ArchiveFolder = None,
    engine: options.EngineUrl = None,
) -> None:
    """Take back some decisions, or the last ones made, and the speech that they gave the archive."""
    _tell_of(open_archive(archive, engine).decisions.undo(numbers or None), "Undone")


def history(
    recording: Annotated[str | None, Argument(help="The id of one recording.")] = None,
    archive: options.ArchiveFolder = None,
    format: options.Printing = Format.TABLE,
) -> None:
    """List the decisions, oldest first."""
    records = open_archive(archive).decisions.history(recording)
    fields = ("number", "made", "recording", "label", "turn", "name", "ruled_out", "undone")
    rows = [{field: asdict(record)[field] for field in fields} for record in records]
    match format:
        case Format.JSONL:
            print_jsonl(rows)
        case Format.CSV:
            print_csv(fields, ([*row.values()] for row in rows))
        case Format.TABLE:
            cells = [
                (str(r.number), _minute(r.made), r.recording, str(r), _minute(r.undone)) for r in records
            ]
            print_table(("Number", "Made (UTC)", "Recording", "Decision", "Undone"), cells)


def export(
    out: Annotated[Path, Argument(help="A new or empty folder.")], archive: options.ArchiveFolder = None
) -> None:
    """Write the whole archive as plain files, which `index` reads back."""
    count = open_archive(archive).export(out)
    tell(f"Wrote {counted(count, 'transcript')}, and all else that the archive holds, to {out}.")


def _one_of(recordings: Sequence[Recording], wanted: str | None, path: Path) -> Recording:
    matches = [each for each in recordings if wanted in (None, each.id)]
    if len(matches) != 1:
        ids = some_of(each.id for each in recordings)
        raise WordprintError(f"{path} holds {ids}: choose one of them with --recording.")
    return matches[0]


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
    speech = Speech(recording)
    number = _turn_at(label[1:], speech)
    return Decision(speech.turns[number].speaker or "", name, ruled_out, number)


def _turn_at(place: str, speech: Speech) -> int:
    if place.isdecimal():
        found = [int(place)]
    else:
        time = parse_seconds(place) or 0
        # A time copied from a player is rounded down, so a turn that starts within that second is meant.
        found = [n for n, turn in speech.turns.items() if turn.start is not None and turn.start < time + 1][
            -1:
        ]
        found = [n for n in found if time <= (speech.turns[n].end or time)]
    if not (found and found[0] in speech.turns and speech.turns[found[0]].speaker):
        raise WordprintError(
            f"{speech.recording.id} has no labelled turn @{place}: "
            f"give a time within one, or a number from 1 to {len(speech.turns)}."
        )
    return found[0]


def _refuse_contradictions(decisions: Sequence[Decision]) -> None:
    firsts: dict[tuple[str, int | None], Decision] = {}
    for each in (each for each in decisions if not each.ruled_out):
        first = firsts.setdefault((each.label, each.turn), each)
        if person_key(first.name or "") != person_key(each.name or ""):
            raise WordprintError(f"“{first}” and “{each}” cannot both hold: give one of them.")


def _tell_of(records: Sequence[Record], outcome: str) -> None:
    for record in records[:_MOST_TOLD]:
        tell(f"{outcome}: in {record.recording}, {record}.")
    if len(records) > _MOST_TOLD:
        tell(f"{outcome}: {len(records) - _MOST_TOLD:,} more.")


def _minute(time: str | None) -> str:
    return (time or "")[:16].replace("T", " ")
