"""Searching the speech on either engine."""

import datetime

from wordprint.archive.passages import Search, Searcher, SearchHit
from wordprint.arguments import check_option
from wordprint.errors import WordprintError
from wordprint.transcripts.phrases import phrases_in, spans_of

_MOST_WORDS = 500
_MOST_PASSAGES = 1_000_000


def search_for(
    query: str, top: int, show: str | None, since: datetime.date | None, until: datetime.date | None
) -> Search:
    """The query and its options, checked."""
    phrases = phrases_in(query)
    if not phrases:
        raise WordprintError(f"“{query}” has no word to search for: give words, or a phrase in quotes.")
    if sum(map(len, phrases)) > _MOST_WORDS:
        raise WordprintError(f"The query is over the limit of {_MOST_WORDS} words: give it to `who` instead.")
    check_option("top", top, 1 <= top <= _MOST_PASSAGES, f"from 1 to {_MOST_PASSAGES:,}")
    for name, date in (("since", since), ("until", until)):
        check_option(name, repr(date), date is None or type(date) is datetime.date, "a datetime.date")
    check_option("until", until, not (since and until and until < since), f"{since} or later")
    return Search(phrases, top, None, show or None, since, until)


def hits_of(searcher: Searcher, search: Search) -> list[SearchHit]:
    return [
        SearchHit(**it._asdict(), score=round(score, 4), matches=spans_of(search.phrases, it.text))
        for it, score in searcher(search)
    ]
