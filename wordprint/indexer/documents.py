"""From counted recordings to an index, with one document for each person."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordprint.archive import Settings
from wordprint.indexer.appearances import Appearances, CountedRecording
from wordprint.indexer.bags import Bag, Floats, Speech
from wordprint.indexer.catalogue import Catalogue
from wordprint.indexer.engine import Index
from wordprint.indexer.lifts import lifts
from wordprint.indexer.style import StyleSpace
from wordprint.indexer.threads import one_thread
from wordprint.indexer.vocabulary import tabulate
from wordprint.transcripts.measures import speaking_times


@dataclass(frozen=True)
class People:
    """Everyone in an index. A person's place here is their number."""

    names: list[str]
    words: Floats


@one_thread()
def build_index(counted: Sequence[CountedRecording], settings: Settings) -> Index:
    """Index recordings, which are given oldest first."""
    speech = _speech_by_person(counted, settings.min_seconds)
    appearances = list(speech.values())
    words, word_counts = tabulate([Bag.merged([each.words for each in own]) for own in appearances])
    phrases, phrase_counts = tabulate(
        [Bag.merged([each.phrases.damped() for each in own]) for own in appearances]
    )
    phrase_lifts, baselines = lifts(phrases, phrase_counts)

    style = StyleSpace.fit(phrases, appearances)
    profiles = np.zeros((len(appearances), len(style.terms)), np.int8)
    for person, own in enumerate(appearances):
        profiles[person] = style.profile(own)

    catalogue = Catalogue({}).with_parts(
        settings=settings,
        people=People(list(speech), word_counts.sum(axis=1)),
        appearances=Appearances.of(counted, {name: number for number, name in enumerate(speech)}),
        words=words,
        lower_case=Bag.merged([Bag.of(np.empty(0, np.uint64)), *(each.lower_case for each in counted)]),
        phrases=phrases,
        baselines=baselines,
        style=style,
        style_lengths=style.lengths(profiles),
    )
    return Index(catalogue, {"words": word_counts, "phrases": phrase_lifts}, {"style": profiles})


def _speech_by_person(counted: Sequence[CountedRecording], min_seconds: float) -> dict[str, list[Speech]]:
    speech = defaultdict(list)
    for each in counted:
        for person, said in each.speech.items():
            speech[person].append(said)
    seconds: Counter[str] = Counter()
    if min_seconds:
        for each in counted:
            seconds.update(speaking_times(each.recording))
    return {person: speech[person] for person in sorted(speech) if seconds[person] >= min_seconds}
