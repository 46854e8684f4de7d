"""Who said or wrote a text: the people whose wording it has, and those whom the archive has saying it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordprint.archive.passages import Excerpt, Search, Searcher
from wordprint.errors import WordprintError
from wordprint.query.answers import Clue
from wordprint.query.constraints import Constraints
from wordprint.query.evidence.biography import BiographyMatch
from wordprint.query.evidence.wording import Wording, phrase_match
from wordprint.query.identify import Identifier
from wordprint.query.index_reader import IndexReader
from wordprint.query.options import TEXT_METHODS, IdentifyOptions
from wordprint.query.question import Question
from wordprint.query.tokenized import TokenizedRecording
from wordprint.transcripts import Recording, Turn
from wordprint.transcripts.phrases import Phrase, search_words, spans_of
from wordprint.transcripts.values import nfc

_WINDOW, _MOST_WINDOWS, _FEWEST_WORDS = 8, 24, 4
"""A text is looked up as some runs of its words, as it may be misquoted, or run over several passages."""
_TELLING_WORDS = 12
"""Fewer words in a row may be anyone's."""
_HITS = 20
_PHRASES = 12


@dataclass(frozen=True)
class Suggestion:
    name: str
    score: float | None
    probability: float | None
    evidence: list[Clue]


def who(
    text: str, reader: IndexReader, searcher: Searcher | None, options: IdentifyOptions
) -> list[Suggestion]:
    """The likeliest first. `searcher` is None where there is no text to search."""
    if options.method not in TEXT_METHODS:
        raise WordprintError(
            f"The {options.method} method is not for text: choose {', '.join(TEXT_METHODS)}."
        )
    if not (words := search_words(text := nfc(text))):
        raise WordprintError("The text has no words: give a quote, or a file with --from.")
    recording = Recording("", (Turn("SPEAKER_00", " ".join(text.split())),))
    [answer] = Identifier(reader, options).identify(recording)
    question = Question.of(recording, Constraints(), (), reader)
    kinds = [
        kind(question, reader) for kind in (Wording, BiographyMatch) if kind.applies_to(question, reader)
    ]
    quoted, is_certain = _quoted(words, searcher) if searcher and options.source != "biography" else ({}, {})

    found = {it.name: Suggestion(it.name, it.score, it.probability, []) for it in answer.candidates}
    suggestions, certain = [], [name for name in quoted if is_certain[name]]
    for name in [*dict.fromkeys([*certain, *found, *quoted])]:
        each = found.get(name) or Suggestion(name, None, None, [])
        clues = [clue for kind in kinds for clue in kind.clues(0, reader.candidate(name, loosely=False))]
        spoken = [
            it for it in answer.evidence if it.kind == "spoken_name" and name == answer.candidates[0].name
        ]
        each = replace(each, evidence=[*quoted.get(name, ()), *spoken, *clues])
        is_weighed = certain and options.method == "default"
        suggestions.append(
            replace(each, probability=(name in certain) / len(certain)) if is_weighed else each
        )
    is_short = len(words) < _TELLING_WORDS
    return sorted(suggestions, key=lambda it: not (is_short and it.name in quoted))[: options.top]


def _quoted(words: Sequence[str], searcher: Searcher) -> tuple[dict[str, list[Clue]], dict[str, bool]]:
    """Where each person says some of the words, and whether they say so much that the text is theirs."""
    size = min(_WINDOW, len(words))
    count = min(-(-len(words) // size), _MOST_WINDOWS) * (size >= _FEWEST_WORDS)
    firsts = np.linspace(0, len(words) - size, count).round().astype(int).tolist()
    windows = list(dict.fromkeys(tuple(words[first : first + size]) for first in firsts))
    places: dict[tuple[str, str], dict[Phrase, Excerpt]] = defaultdict(dict)
    for window in windows:
        for excerpt, _ in searcher(Search([window], _HITS)):
            if excerpt.speaker:
                places[excerpt.speaker, excerpt.recording].setdefault(window, excerpt)
    most = max(map(len, places.values()), default=0)
    clues, is_certain = defaultdict[str, list[Clue]](list), dict[str, bool]()
    for (name, recording), own in sorted(places.items(), key=lambda item: -len(item[1])):
        if len(own) >= min(2, len(windows)) and len(clues[name]) < 3:
            excerpt = next(iter(own.values()))
            spans = spans_of(own, excerpt.text)
            said = excerpt.text[spans[0][0] : spans[-1][1]]
            clues[name].append(Clue("quote", said, name, excerpt.start, recording=recording))
            is_whole = len(own) == most and 2 * most >= len(windows) and len(words) >= _TELLING_WORDS
            is_certain.setdefault(name, is_whole)
    return {name: own for name, own in clues.items() if own}, is_certain


def telling_phrases(reader: IndexReader, names: Sequence[str], texts: Sequence[str]) -> list[str]:
    """What a person says more than others do. An index holds only hashes, so their speech spells them.

    It may still have them under a former one of their `names`.
    """
    people = (reader.candidate(name, loosely=False).person for name in names)
    person = next((it for it in people if it is not None), None)
    if person is None or not any(map(str.strip, texts)):
        return []
    tokens = TokenizedRecording(Recording("", tuple(Turn("A", text) for text in texts)))
    return tokens.spell(0, phrase_match(tokens, reader).telling(0, person, 4 * _PHRASES), _PHRASES)
