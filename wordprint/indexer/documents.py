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
from wordprint.indexer.arrays import Flags, Floats, one_thread
from wordprint.indexer.biographies import with_biographies
from wordprint.indexer.counting import CountedRecording
from wordprint.indexer.engines.protocol import Index
from wordprint.indexer.metadata import IndexMetadata
from wordprint.indexer.style import Profiles, StyleSpace, fit_style
from wordprint.indexer.vocabulary import Table, tabulate, to_log_ratios
from wordprint.indexer.voices import with_voices
from wordprint.parallel import meanwhile
from wordprint.progress import Item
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
                    share = speech.length / total
                    turn_length = speech.length / each.turns[person]
                    rows.append((place, numbers[person], share, turn_length, person == opener))
        table = np.array(rows, float).reshape(-1, 5)
        recordings, people, word_shares, turn_words, opened = table.T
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

    def are_of(self, show: str | None) -> Flags:
        """Which recordings belong to a show."""
        key = show_key(show)
        return self.recording_shows == (self.shows.index(key) if key in self.shows else -1)


@one_thread()
def build_index(
    counted: Sequence[CountedRecording],
    settings: Settings,
    biographies: Sequence[Biography] = (),
    voices: Sequence[Sample] = (),
    style: StyleSpace | None = None,
) -> Index:
    """Index recordings, which are given oldest first. A `style` that was fitted earlier saves time."""
    people = _people(counted, voices, settings.min_seconds)
    numbers = {name: number for number, name in enumerate(people)}
    speech = _by_person(people, (each.speech for each in counted))
    phrase_bags = [[said.phrases for said in own] for own in speech]

    def all_but_phrases() -> tuple[Table, Table, Table, Profiles | None]:
        return (
            tabulate([[said.words for said in own] for own in speech]),
            tabulate(_by_person(people, (each.lead_ins for each in counted))),
            tabulate([[each.lower_case for each in counted]]),
            style.profiles(speech) if style else None,
        )

    # With no style, this is part of a calibration, which keeps the cores busy itself.
    is_worthwhile = bool(style) and len(counted) >= _RECORDINGS_WORTH_A_WORKER
    with meanwhile(all_but_phrases, is_worthwhile=is_worthwhile) as rest:
        phrases, phrase_ratios = tabulate(phrase_bags, damped=True)
        phrase_z_norm = to_log_ratios(phrases, phrase_ratios)
        (words, word_counts), (lead_ins, lead_in_ratios), (lower_case, _), profiles = rest()
    # A phrase that nobody says any more must leave no trace.
    if not style or profiles is None or not phrases.locate(style.terms)[1].all():
        style = fit_style(speech, phrases)
        profiles = style.profiles(speech)

    metadata = IndexMetadata({}).with_parts(
        settings=settings,
        people=IndexedPeople(people, word_counts.sum(axis=1)),
        appearances=Appearances.of(counted, numbers),
        words=words,
        lower_case=lower_case,
        phrases=phrases,
        phrases_z_norm=phrase_z_norm,
        lead_ins=lead_ins,
        lead_ins_z_norm=to_log_ratios(lead_ins, lead_in_ratios),
        style=style,
        style_lengths=style.lengths(profiles),
    )
    fields = {"words": word_counts, "phrases": phrase_ratios, "lead_ins": lead_in_ratios}
    index = with_voices(Index(metadata, fields, {"style": profiles}), voices, numbers)
    return with_biographies(index, biographies, dict(zip(people, phrase_bags, strict=True)))


def _people(counted: Sequence[CountedRecording], voices: Sequence[Sample], min_seconds: float) -> list[str]:
    """Someone of whom only the voice is known is a person too, with no speech."""
    everyone = {person for each in counted for person in each.speech}
    everyone |= {sample.person for sample in voices}
    seconds: Counter[str] = Counter()
    if min_seconds:
        for each in counted:
            seconds.update(speaking_times(each.recording))
    return sorted(person for person in everyone if seconds[person] >= min_seconds)


def _by_person(people: Sequence[str], recordings: Iterable[Mapping[str, Item]]) -> list[list[Item]]:
    grouped = defaultdict(list)
    for recording in recordings:
        for person, item in recording.items():
            grouped[person].append(item)
    return [grouped[person] for person in people]
