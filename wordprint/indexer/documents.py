"""From counted recordings to an index, with one document for each person."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wordprint.archive import Settings
from wordprint.archive.biographies import Biography
from wordprint.archive.voices import Sample
from wordprint.indexer.arrays import one_thread
from wordprint.indexer.bags import Bag, Floats, SpeechCounts
from wordprint.indexer.biographies import with_biographies
from wordprint.indexer.counting import CountedRecording
from wordprint.indexer.engines.protocol import Index
from wordprint.indexer.likelihood_ratios import to_log_ratios
from wordprint.indexer.metadata import IndexMetadata
from wordprint.indexer.style import Profiles, StyleSpace, fit_style
from wordprint.indexer.vocabulary import Table, tabulate
from wordprint.indexer.voices import with_voices
from wordprint.parallel import meanwhile
from wordprint.transcripts.labels import show_key
from wordprint.transcripts.measures import speaking_times

_RECORDINGS_WORTH_A_WORKER = 200


@dataclass(frozen=True)
class IndexedPeople:
    """Everyone in an index. A person's place here is their number."""

    names: list[str]
    words: Floats


@dataclass(frozen=True)
class Appearances:
    """The archive's recordings, oldest first, and one row for each time that a person spoke in one."""

    shows: list[str]
    recording_shows: NDArray[np.int32]
    recording_days: NDArray[np.int32]
    """Dates as ordinals, with 0 for none."""
    recordings: NDArray[np.int32]
    people: NDArray[np.int32]
    word_shares: Floats
    turn_words: Floats
    """The mean length of the person's turns."""
    opened: NDArray[np.bool_]

    @classmethod
    def of(cls, counted: Sequence[CountedRecording], numbers: Mapping[str, int]) -> Self:
        show_names = [show_key(each.show) for each in counted]
        shows = {show: number for number, show in enumerate(dict.fromkeys(show_names))}
        days = [each.date.toordinal() if each.date else 0 for each in counted]
        rows = []
        for place, each in enumerate(counted):
            total = sum(speech.length for speech in each.speech.values())
            opener = next(iter(each.turns), None)
            for person, speech in each.speech.items():
                if person in numbers:
                    share, turn_length = speech.length / total, speech.length / each.turns[person]
                    rows.append((place, numbers[person], share, turn_length, person == opener))
        recordings, people, word_shares, turn_words, opened = np.array(rows, float).reshape(-1, 5).T
        return cls(
            shows=list(shows),
            recording_shows=np.array([shows[show] for show in show_names], np.int32),
            recording_days=np.array(days, np.int32),
            recordings=recordings.astype(np.int32),
            people=people.astype(np.int32),
            word_shares=word_shares.astype(np.float32),
            turn_words=turn_words.astype(np.float32),
            opened=opened.astype(bool),
        )


@one_thread()
def build_index(
    counted: Sequence[CountedRecording],
    settings: Settings,
    biographies: Sequence[Biography] = (),
    voices: Sequence[Sample] = (),
    style: StyleSpace | None = None,
) -> Index:
    """Index recordings, which are given oldest first. A `style` that was fitted earlier saves time."""
    speech = _speech_by_person(counted, voices, settings.min_seconds)
    appearances = list(speech.values())
    numbers = {name: number for number, name in enumerate(speech)}
    phrase_bags = [[each.phrases for each in own] for own in appearances]

    def all_but_phrases() -> tuple[Table, Table, Table, Profiles | None]:
        return (
            tabulate([[each.words for each in own] for own in appearances]),
            tabulate(_lead_ins(counted, speech)),
            tabulate([[each.lower_case for each in counted]]),
            style.profiles(appearances) if style else None,
        )

    # With no style, this is part of a calibration, which keeps the cores busy itself.
    with meanwhile(
        all_but_phrases, is_worthwhile=bool(style) and len(counted) >= _RECORDINGS_WORTH_A_WORKER
    ) as rest:
        phrases, phrase_ratios = tabulate(phrase_bags, damped=True)
        phrase_z_norm = to_log_ratios(phrases, phrase_ratios)
        (words, word_counts), (lead_ins, lead_in_ratios), (lower_case, _), profiles = rest()
    lead_in_z_norm = to_log_ratios(lead_ins, lead_in_ratios)
    # A phrase that nobody says any more must leave no trace.
    if not style or profiles is None or not phrases.locate(style.terms)[1].all():
        style, profiles = fit_style(appearances, phrases)

    metadata = IndexMetadata({}).with_parts(
        settings=settings,
        people=IndexedPeople(list(speech), word_counts.sum(axis=1)),
        appearances=Appearances.of(counted, numbers),
        words=words,
        lower_case=lower_case,
        phrases=phrases,
        phrases_z_norm=phrase_z_norm,
        lead_ins=lead_ins,
        lead_ins_z_norm=lead_in_z_norm,
        style=style,
        style_lengths=style.lengths(profiles),
    )
    fields = {"words": word_counts, "phrases": phrase_ratios, "lead_ins": lead_in_ratios}
    index = with_voices(Index(metadata, fields, {"style": profiles}), voices, numbers)
    return with_biographies(index, biographies, phrase_bags)


def _lead_ins(counted: Sequence[CountedRecording], people: Iterable[str]) -> list[list[Bag]]:
    bags = defaultdict(list)
    for each in counted:
        for person, bag in each.lead_ins.items():
            bags[person].append(bag)
    return [bags[person] for person in people]


def _speech_by_person(
    counted: Sequence[CountedRecording], voices: Sequence[Sample], min_seconds: float
) -> dict[str, list[SpeechCounts]]:
    """Someone of whom only the voice is known is a person too, with no speech."""
    speech: dict[str, list[SpeechCounts]] = defaultdict(list, {sample.person: [] for sample in voices})
    for each in counted:
        for person, said in each.speech.items():
            speech[person].append(said)
    seconds: Counter[str] = Counter()
    if min_seconds:
        for each in counted:
            seconds.update(speaking_times(each.recording))
    return {person: speech[person] for person in sorted(speech) if seconds[person] >= min_seconds}
