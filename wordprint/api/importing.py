"""Taking transcripts and exports into a store, and reporting what came of each."""

from collections.abc import Sequence

from wordprint.api.reports import Indexed
from wordprint.archive import Store
from wordprint.archive.directory import Directory
from wordprint.archive.export_reading import Export
from wordprint.archive.identity import located
from wordprint.archive.indexing import Importer, Outcome
from wordprint.archive.restoring import restore
from wordprint.parallel import in_parallel
from wordprint.progress import Progress
from wordprint.transcripts import Recording
from wordprint.transcripts.labels import is_placeholder
from wordprint.transcripts.matching import Speech


def import_exports(store: Store, exports: Sequence[Export], report: Indexed) -> None:
    for export in exports:
        outcomes, disputed = restore(store, export)
        for outcome in outcomes:
            getattr(report, outcome.change).append(outcome.id)
        report.conflicts += [each.id for each in outcomes if each.has_conflict] + disputed


def import_recordings(
    store: Store, recordings: Sequence[Recording], report: Indexed, progress: Progress, *, trust: bool
) -> None:
    """Files that the archive knows go first, so that a second copy never takes their place."""
    importer = Importer(store)
    known = {each.recording.source for each in importer.finder.headers.values()}
    speeches = sorted(map(located, recordings), key=lambda each: each.recording.source not in known)
    new = [place for place, each in enumerate(speeches) if not importer.unchanged(each.recording)]
    hashed = in_parallel(lambda place: speeches[place].fingerprint, new, progress, "Comparing")
    fingerprints = dict(zip(new, hashed, strict=True))
    for place in progress(range(len(speeches)), "Storing"):
        recording = speeches[place].recording
        report.placeholders.update(filter(is_placeholder, recording.labels))
        outcome = importer.put(Speech(recording, fingerprints.get(place)), trust=trust)
        getattr(report, outcome.change).append(outcome.id)
        _note_losses(report, outcome, recording, importer.directory)


def _note_losses(report: Indexed, outcome: Outcome, given: Recording, directory: Directory) -> None:
    """Whatever the file or the archive had, and the archive now lacks."""
    _, id, new, old, _ = outcome
    if not new:
        return
    turns, show = new.recording.turns, new.recording.show
    rows = set(zip((turn.speaker for turn in turns), new.written, new.names(directory), strict=True))
    labels = {label for label, *_ in rows if label and not is_placeholder(label)}
    report.guesses.update(labels - {label for label, written, name in rows if written or name})
    if any(written and not directory.is_same(written, name, show) for _, written, name in rows):
        report.overruled.append(id)
    if [turn.text for turn in turns] != [turn.text for turn in given.turns]:
        report.erased.append(id)
    if old:
        before = set(filter(None, old.names(directory)))
        if gone := [
            it for it in sorted(before) if not any(directory.is_same(it, row[2], show) for row in rows)
        ]:
            report.dropped[id] = gone
        placed = {record.number for record in old.in_force if record.places}
        report.unapplied += [
            record for record in new.in_force if record.number in placed and not record.places
        ]
