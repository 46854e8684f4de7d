"""The commands that record, list and undo a person's decisions, and the one that exports it all."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordprint
from wordprint import ReadOptions, Recording, WordprintError
from wordprint.api import Record
from wordprint.cli import options
from wordprint.cli.decision_syntax import parse_decisions
from wordprint.cli.inputs import recordings_in, with_read_options
from wordprint.cli.listening import tell_if_unused
from wordprint.cli.options import open_archive
from wordprint.cli.tables import OutputFormat, print_csv, print_jsonl, print_table
from wordprint.cli.terminal import counted, some_of, tell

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
    tell_if_unused(voice_model, audio)
    target = open_archive(archive, engine)
    with recordings_in([path], reading) as recordings:
        chosen = _one_of(recordings, recording, path)
        made = parse_decisions(decisions, chosen)
        if audio:
            listened = wordprint.listen([chosen], audio, model=voice_model)
            if listened.failures:
                raise WordprintError(listened.failures[0])
            [chosen] = listened.recordings
        is_new = not target.exists
        records = target.decisions.confirm(chosen, *made)
        if is_new:
            tell(f"There was no archive in {target.folder}, so one was made.")
        _tell_of(records, "Saved")
        named = {record.name for record in records if record.name and not record.ruled_out}
        for pair in target.people.duplicates() if named else ():
            if named & {pair.name, pair.of}:
                tell(f"If {pair.name} is {pair.of}, run `wordprint people merge` with both names.")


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
    format: options.Printing = OutputFormat.TABLE,
) -> None:
    """List the decisions, oldest first."""
    records = open_archive(archive).decisions.history(recording)
    fields = ("number", "made", "recording", "label", "turn", "name", "ruled_out", "undone")
    rows = [{field: getattr(record, field) for field in fields} for record in records]
    match format:
        case OutputFormat.JSONL:
            print_jsonl(rows)
        case OutputFormat.CSV:
            print_csv(fields, ([*row.values()] for row in rows))
        case OutputFormat.TABLE:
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


def _tell_of(records: Sequence[Record], outcome: str) -> None:
    for record in records[:_MOST_TOLD]:
        tell(f"{outcome}: in {record.recording}, {record}.")
    if len(records) > _MOST_TOLD:
        tell(f"{outcome}: {len(records) - _MOST_TOLD:,} more.")


def _minute(time: str | None) -> str:
    return (time or "")[:16].replace("T", " ")
