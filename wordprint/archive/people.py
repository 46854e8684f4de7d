"""The people in the store."""

from wordprint.archive.store import Store
from wordprint.transcripts.labels import display_name


def person_names(store: Store) -> dict[str, str]:
    """Each person's best spelling, by their key: with capitals, then with accents, then the commonest."""
    spellings = store.sql.execute("SELECT person, label, count(*) FROM speakers GROUP BY person, label")
    best_last = sorted(spellings, key=lambda row: (*_care(row[1]), row[2], row[1]))
    return {person: display_name(label) for person, label, _ in best_last}


def _care(label: str) -> tuple[bool, bool]:
    return not (label.islower() or label.isupper()), not label.isascii()
