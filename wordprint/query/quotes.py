"""Finding where the archive has a text said, word for word or nearly."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wordprint.archive.passages import Excerpt, Search, Searcher
from wordprint.query.answers import Clue
from wordprint.transcripts import Turn
from wordprint.transcripts.phrases import Phrase, search_words, spans_of
from wordprint.transcripts.sentences import split

_WINDOW, _MOST_WINDOWS, _FEWEST_WORDS = 8, 24, 4
"""A text is looked up as some runs of its words, as it may be misquoted, or run over several passages."""
_HITS, _MOST_NEIGHBOURS = 20, 1000


class Quotation(NamedTuple):
    """One speaker in one recording says some of the text."""

    speaker: str | None
    clue: Clue
    share: float
    """Of the runs of words that were looked up."""
    is_verbatim: bool


def quotations(words: Phrase, searcher: Searcher) -> Iterator[Quotation]:
    """Those with the most of the text come first."""
    size = min(_WINDOW, len(words))
    count = min(-(-len(words) // size), _MOST_WINDOWS) * (size >= _FEWEST_WORDS)
    firsts = np.linspace(0, len(words) - size, count).round().astype(int).tolist()
    windows = list(dict.fromkeys(words[first : first + size] for first in firsts))
    places: dict[tuple[str | None, str], dict[Phrase, Excerpt]] = defaultdict(dict)
    for window in windows:
        for excerpt, _ in searcher(Search([window], _HITS)):
            places[excerpt.speaker, excerpt.recording].setdefault(window, excerpt)
    for (speaker, recording), own in sorted(places.items(), key=lambda item: -len(item[1])):
        if len(own) >= min(2, len(windows) / 2):
            excerpts = list(dict.fromkeys(own.values()))
            is_verbatim = _is_verbatim(words, excerpts, searcher)
            said = " ".join(text for it in excerpts[:3] for text in _sentences_with([*own], it.text))
            kind = "quote" if is_verbatim else "near_quote"
            clue = Clue(kind, said, speaker, excerpts[0].start, recording=recording)
            yield Quotation(speaker, clue, len(own) / len(windows), is_verbatim)


def _sentences_with(phrases: Sequence[Phrase], text: str) -> list[str]:
    """Whole ones, from the first match to the last, so that a word which was changed can be seen."""
    spans = spans_of(phrases, text)
    start, end = spans[0][0], spans[-1][1]
    return [it.text for at, it in split(Turn(None, text)) if at < end and start < at + len(it.text)]


def _is_verbatim(words: Phrase, excerpts: Sequence[Excerpt], searcher: Searcher) -> bool:
    """The text may begin in the passage before these, or end in the one after."""
    said, first = tuple(word for it in excerpts for word in search_words(it.text)), excerpts[0]

    def is_said(phrase: Phrase) -> bool:
        found = searcher(Search([phrase], _MOST_NEIGHBOURS, first.speaker))
        return any(it.recording == first.recording for it, _ in found)

    for shift in range(-_WINDOW * 2, len(said)):
        head, shared = words[: max(-shift, 0)], said[max(shift, 0) : max(shift + len(words), 0)]
        tail = words[len(head) + len(shared) :]
        is_aligned = len(shared) >= min(_WINDOW, len(words)) and head + shared + tail == words
        if is_aligned and len(tail) <= _WINDOW * 2 and all(map(is_said, filter(None, (head, tail)))):
            return True
    return False
