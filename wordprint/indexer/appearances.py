"""Who spoke in which recording, and what part they played there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wordprint.indexer.bags import Floats
from wordprint.indexer.counting import CountedRecording
from wordprint.transcripts.labels import show_key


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
            rows += [
                (
                    place,
                    numbers[person],
                    speech.length / total,
                    speech.length / each.turns[person],
                    person == opener,
                )
                for person, speech in each.speech.items()
                if person in numbers
            ]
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
