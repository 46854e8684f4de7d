"""Names in an indexed file that only repeat the archive's own decisions, as those of a named copy do.

They are told from the history and not from a manifest, which a copy may have left behind.
"""

from collections.abc import Iterable, Sequence

from wordprint.archive import history
from wordprint.archive.aliases import Aliases
from wordprint.archive.fingerprints import Speech
from wordprint.archive.standing import Record, last_word
from wordprint.archive.store import Store
from wordprint.transcripts.labels import person_key


def echoes_in(store: Store, number: int, speech: Speech, aliases: Aliases) -> dict[str, list[Record]]:
    """For each such label, the decisions, undone or not, that gave its speech its name beforehand."""
    namings = [r for r in history.under_todays_names(store, number, aliases) if r.name and not r.ruled_out]
    written = store.sql.execute("SELECT label, role, since FROM written WHERE recording = ?", [number])
    found = {
        label: [
            record
            for record in namings
            if record.made < since
            and person_key(record.name or "") == person_key(aliases.resolve(label, role))
            and record.lies_under(label, speech)
        ]
        for label, role, since in written
    }
    return {label: records for label, records in found.items() if records}


def still_hold(sources: Iterable[Record], in_force: Sequence[Record]) -> bool:
    """Whether the speech of each of these decisions still has the name that it gave."""
    return all(
        (last := last_word(source, in_force))
        and not last.ruled_out
        and person_key(last.name or "") == person_key(source.name or "")
        for source in sources
    )
