"""Adding biographies to an archive."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from wordprint.api.archive import Archive
from wordprint.archive import biographies
from wordprint.transcripts.problems import UnreadableError, blaming


def add_biographies(archive: Archive, *, paths: Sequence[Path] = ()) -> Counter[str]:
    from wordprint.crossmedia.wikipedia.jsonl import read_jsonl

    found = []
    for path in paths:
        with blaming(path):
            for page in read_jsonl(path, None):
                if isinstance(page, UnreadableError):
                    raise page
                found.append(page.biography_of(page.person or page.title or ""))
    with archive._upkeep.writing(create=True) as store:
        with store.transaction():
            changes: Counter[str] = Counter(biographies.put(store, each) for each in found)
        archive._upkeep.refresh(store)
    return changes
