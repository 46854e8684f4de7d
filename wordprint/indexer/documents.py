"""From counted recordings to an index, with one document for each person."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from wordprint.archive import Settings
from wordprint.archive.biographies import Biography
from wordprint.archive.voices import Sample
from wordprint.indexer.appearances import Appearances, CountedRecording
from wordprint.indexer.bags import Bag, Floats, Speech
from wordprint.indexer.biographies import with_biographies
from wordprint.indexer.catalogue import Catalogue
from wordprint.indexer.engine import Index
from wordprint.indexer.lifts import lifts
from wordprint.indexer.style import StyleSpace
from wordprint.indexer.threads import one_thread
from wordprint.indexer.vocabulary import tabulate
from wordprint.indexer.voices import with_voices
from wordprint.transcripts.measures import speaking_times


@dataclass(frozen=True)
class People:
    """Everyone in an index. A person's place here is their number."""

    names: list[str]
    words: Floats


@one_thread()
def build_index(
    counted: Sequence[CountedRecording],
    settings: Settings,
    biographies: Sequence[Biography] = (),
    voices: Sequence[Sample] = (),
) -> Index:
    """Index recordings, which are given oldest first."""
    speech = _speech_by_person(counted, voices, settings.min_seconds)
    appearances = list(speech.values())
    numbers = {name: number for number, name in enumerate(speech)}
    words, word_counts = tabulate([Bag.merged([each.words for each in own]) for own in appearances])
    phrase_bags = [Bag.merged([each.phrases.damped() for each in own]) for own in appearances]
    phrases, phrase_counts = tabulate(phrase_bags)
    phrase_lifts, phrase_baselines = lifts(phrases, phrase_counts)
    lead_ins, lead_in_counts = tabulate(_lead_ins(counted, speech))
    lead_in_lifts, lead_in_baselines = lifts(lead_ins, lead_in_counts)

    style = StyleSpace.fit(phrases, appearances)
    profiles = np.zeros((len(appearances), len(style.terms)), np.int8)
    for person, own in enumerate(appearances):
        profiles[person] = style.profile(own)

    catalogue = Catalogue({}).with_parts(
        settings=settings,
        people=People(list(speech), word_counts.sum(axis=1)),
        appearances=Appearances.of(counted, numbers),
        words=words,
        lower_case=Bag.merged([each.lower_case for each in counted]),
        phrases=phrases,
        phrases_baselines=phrase_baselines,
        lead_ins=lead_ins,
        lead_ins_baselines=lead_in_baselines,
        style=style,
        style_lengths=style.lengths(profiles),
    )
    fields = {"words": word_counts, "phrases": phrase_lifts, "lead_ins": lead_in_lifts}
    index = with_voices(Index(catalogue, fields, {"style": profiles}), voices, numbers)
    return with_biographies(index, biographies, phrase_bags)


def _lead_ins(counted: Sequence[CountedRecording], people: Iterable[str]) -> list[Bag]:
    bags = defaultdict(list)
    for each in counted:
        for person, bag in each.lead_ins.items():
            bags[person].append(bag)
    return [Bag.merged(bags[person]) for person in people]


def _speech_by_person(
    counted: Sequence[CountedRecording], voices: Sequence[Sample], min_seconds: float
) -> dict[str, list[Speech]]:
    """Someone of whom only the voice is known is a person too, with no speech."""
    speech: dict[str, list[Speech]] = defaultdict(list, {sample.person: [] for sample in voices})
    for each in counted:
        for person, said in each.speech.items():
            speech[person].append(said)
    seconds: Counter[str] = Counter()
    if min_seconds:
        for each in counted:
            seconds.update(speaking_times(each.recording))
    return {person: speech[person] for person in sorted(speech) if seconds[person] >= min_seconds}
