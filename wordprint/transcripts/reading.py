"""Reading files and folders into recordings."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from wordprint.transcripts.dates import date_in_name
from wordprint.transcripts.folders import files_in, stem_of
from wordprint.transcripts.formats.base import Draft
from wordprint.transcripts.formats.detection import FORMATS, detect
from wordprint.transcripts.identity import Found, settle_ids
from wordprint.transcripts.listings import Metadata, entry_for, read_metadata
from wordprint.transcripts.model import Recording
from wordprint.transcripts.options import ReadOptions
from wordprint.transcripts.problems import NotATranscriptError, Problem, UnreadableError, reason_for, shown
from wordprint.transcripts.roles import split_roles
from wordprint.transcripts.source import Source, check_encoding
from wordprint.transcripts.values import clean_name


@dataclass(slots=True)
class Batch:
    """What came of reading some files."""

    recordings: list[Recording] = field(default_factory=list)
    failures: list[Problem] = field(default_factory=list)
    """What should have been read and could not be."""
    skipped: list[Problem] = field(default_factory=list)
    """What was rightly left out: audio, notes, an episode's other formats."""


def read_transcripts(
    paths: Iterable[Path | str],
    options: ReadOptions = ReadOptions(),  # noqa: B008 (frozen)
    *,
    on_file: Callable[[Path], None] | None = None,
) -> Batch:
    """Read files and folders, calling `on_file` before each file.

    A bad file becomes a failure and the rest go through. Only a bad option raises `WordprintError`.
    """
    check_encoding(options.encoding)
    metadata = read_metadata(options.metadata) if options.metadata else {}
    batch, found = Batch(), []
    for path, named in _files(paths, batch):
        if on_file:
            on_file(path)
        try:
            source = Source(path, options.encoding)
            format = detect(source)
            for draft in format.read(source):
                if options.need_speakers and not draft.labels:
                    batch.failures.append(
                        Problem(path, f"{shown(draft.id)} has no speaker labels; diarize it")
                    )
                else:
                    found.append(Found(_recording(draft, path), path, FORMATS.index(format)))
        except (UnreadableError, OSError) as fault:
            harmless = isinstance(fault, NotATranscriptError) and not named
            (batch.skipped if harmless else batch.failures).append(Problem(path, reason_for(fault)))
    recordings, ambiguous, repeats = settle_ids(found)
    batch.recordings = [_described(recording, metadata, options) for recording in recordings]
    batch.failures += ambiguous
    batch.skipped += repeats
    return batch


def _files(paths: Iterable[Path | str], batch: Batch) -> Iterator[tuple[Path, bool]]:
    for path in map(Path, paths):
        for file in files_in(path, lambda bad, fault: batch.failures.append(Problem(bad, reason_for(fault)))):
            yield file, file == path


def _recording(draft: Draft, path: Path) -> Recording:
    turns = draft.turns
    if roles := split_roles(draft.labels):
        turns = [
            replace(turn, speaker=split[0], role=turn.role or split[1])
            if (split := roles.get(turn.speaker or ""))
            else turn
            for turn in turns
        ]
    return Recording(draft.id or stem_of(path), tuple(turns), draft.show, draft.date, path, draft.id is None)


def _described(recording: Recording, metadata: Mapping[str, Metadata], options: ReadOptions) -> Recording:
    listed = entry_for(metadata, recording) or Metadata()
    name = recording.source.name if recording.source else ""
    return replace(
        recording,
        show=recording.show or listed.show or clean_name(options.show),
        date=recording.date or listed.date or options.date or date_in_name(name),
    )
