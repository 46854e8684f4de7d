"""The shows in the store. Case, accents and spacing never make another show."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from wordprint.archive.recordings import LEARNED
from wordprint.archive.store import Store
from wordprint.transcripts.labels import show_key


@dataclass(frozen=True)
class Show:
    name: str | None
    recordings: int
    words: int
    first_date: str | None
    last_date: str | None


def usual_spellings(shows: Iterable[str | None]) -> dict[str | None, str | None]:
    """For each spelling, the commonest of the same show."""
    counts = Counter(shows)
    usual = {show_key(show): show for show, _ in reversed(counts.most_common())}
    return {show: usual[show_key(show)] for show in counts}


def shows(store: Store) -> list[Show]:
    rows = store.sql.execute(f"SELECT show, words, date FROM {LEARNED} ORDER BY show").fetchall()
    usual, by_name = usual_spellings(show for show, *_ in rows), defaultdict(list)
    for show, words, date in rows:
        by_name[usual[show]].append((words, date))
    return [_show(name, own) for name, own in by_name.items()]


def _show(name: str | None, recordings: list[tuple[int, str | None]]) -> Show:
    words, dates = sum(words for words, _ in recordings), [date for _, date in recordings if date]
    return Show(name, len(recordings), words, min(dates, default=None), max(dates, default=None))
