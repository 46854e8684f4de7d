"""Taking transcripts and exports into a store, and reporting what came of each."""

from collections.abc import Sequence

from wordprint.api.reports import Indexed
from wordprint.archive import Store
from wordprint.archive.export_reading import Export
from wordprint.archive.identity import located
from wordprint.archive.indexing import Importer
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
            report.note(outcome, is_exported=True)
        report.conflicts += disputed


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
        report.note(importer.put(Speech(recording, fingerprints.get(place)), trust=trust))
