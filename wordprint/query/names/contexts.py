"""The context of each spoken name, as hashed features, and the labels to which it might point."""

import zlib
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from wordprint.indexer.words import Indices, Terms, paired
from wordprint.query.names.mentions import Mentions
from wordprint.query.names.roster import Roster
from wordprint.query.names.word_lists import word_lists
from wordprint.query.tokenized import NOBODY, Mark, TokenizedRecording

_WINDOW = 6
_PEOPLE_TO_KNOW_FIRST_NAMES = 100


class Target(IntEnum):
    """Whom a name may mean, from the turn in which it is said."""

    SELF = 0
    NEXT = 1
    PREVIOUS = 2
    AFTER_NEXT = 3
    BEFORE_PREVIOUS = 4
    NEW_VOICE = 5
    """The next label that has not spoken yet."""


@dataclass(frozen=True)
class Contexts:
    """What surrounds each of a recording's mentions."""

    tokens: TokenizedRecording
    mentions: Mentions
    targets: Indices
    """The label in each `Target`'s place, or NOBODY."""
    left: Terms
    right: Terms
    """The words on each side, nearest first, with 0 beyond the turn."""
    cue_before: Indices
    debuts: Indices
    """The turns in which a label speaks for the first time."""

    @classmethod
    def of(cls, tokens: TokenizedRecording, mentions: Mentions) -> Self:
        turns, steps = tokens.word_turns[mentions.firsts], np.arange(_WINDOW)
        turn_firsts, turn_stops = tokens.turn_bounds[turns, None], tokens.turn_bounds[turns + 1, None]

        def within_turn(places: Indices) -> Terms:
            return tokens.words.terms.take(places, mode="clip") * (
                (places >= turn_firsts) & (places < turn_stops)
            )

        left, right = (
            within_turn(mentions.leads[:, None] - 1 - steps),
            within_turn(mentions.stops[:, None] + steps),
        )
        labels, first_turns = np.unique(tokens.turn_labels, return_index=True)
        debuts = np.sort(first_turns[labels != NOBODY])
        near = _padded(tokens.turn_labels, NOBODY)[turns[:, None] + 2 + np.array([0, 1, -1, 2, -2])]
        new_voices = np.append(tokens.turn_labels[debuts], NOBODY)[
            np.searchsorted(debuts, turns, side="right")
        ]
        targets = np.column_stack([near, new_voices])
        targets[:, 1:][targets[:, 1:] == targets[:, :1]] = NOBODY
        return cls(tokens, mentions, targets, left, right, word_lists().before.touching(left), debuts)


def structure(contexts: Contexts, roster: Roster) -> Terms:
    """Features that mean the same in any archive: a name's form, its place, and the class of its cues."""
    tokens, mentions, targets = contexts.tokens, contexts.mentions, contexts.targets
    firsts, stops, leads, marks = mentions.firsts, mentions.stops, mentions.leads, mentions.marks
    turns = tokens.word_turns[firsts]
    turn_first, turn_stop = tokens.turn_bounds[turns], tokens.turn_bounds[turns + 1]
    sentence_ends = np.flatnonzero(marks >= Mark.STOP)
    opening, first, last, closing = np.searchsorted(sentence_ends, [turn_first, firsts, stops - 1, turn_stop])
    sentences_before, sentences_after = np.minimum(first - opening, 4), np.minimum(closing - last, 5)
    asks = tokens.marks[sentence_ends[last]] == Mark.QUESTION
    mark_before, mark_after = marks[leads - 1], marks[stops - 1]

    words = np.array([len(name) for name in mentions.spoken])
    is_full, titled = words > 1, leads < firsts
    cue_before, cue_after = contexts.cue_before, word_lists().after.touching(contexts.right)
    known_first_name = np.array([1 + min(roster.with_first_name(name[0]), 2) for name in mentions.spoken])
    known_first_name *= len(roster.names) >= _PEOPLE_TO_KNOW_FIRST_NAMES

    turn_sizes = _padded(_octaves(np.diff(tokens.turn_bounds)) // 2)
    is_debut = _padded(np.bincount(contexts.debuts, minlength=len(tokens.turn_labels)))
    names_after = np.minimum(np.searchsorted(firsts, turn_stop) - np.arange(len(mentions)), 4)
    crowd = np.full(len(mentions), _octaves(len(tokens.labels) - 1))
    return _hashed(
        form=(np.minimum(words, 4), titled),
        first_name=(is_full, known_first_name),
        ordinary=(is_full, np.ceil(mentions.ordinary * 2)),
        marks=(is_full, mark_before, mark_after),
        words_before=(is_full, _octaves(leads - turn_first)),
        words_after=(is_full, _octaves(turn_stop - stops)),
        sentences=(sentences_before, sentences_after),
        question=(asks, sentences_after),
        cue_before=(cue_before,),
        cue_before_form=(cue_before, is_full),
        cue_before_marks=(cue_before, mark_before >= Mark.STOP, mark_after > Mark.APOSTROPHE),
        cue_before_place=(cue_before, sentences_before == 0, sentences_after <= 1),
        cue_after=(cue_after, mark_after > Mark.APOSTROPHE),
        cue_after_form=(cue_after, is_full, sentences_after <= 1),
        so_far=(is_full, _octaves(firsts // 100)),
        left_over=(is_full, np.minimum(_octaves((len(tokens.words) - stops) // 100), 4)),
        next_turns=(turn_sizes[turns + 3], turn_sizes[turns + 4], sentences_after <= 2),
        previous_turn=(turn_sizes[turns + 1], sentences_before == 0),
        debuts=(is_debut[turns + 2], is_debut[turns + 3], is_full),
        dialogue=(targets[:, Target.NEXT] == targets[:, Target.PREVIOUS], crowd),
        names_after=(names_after, is_full),
    )


def wording(contexts: Contexts) -> Terms:
    """Features that an archive learns for itself, in its own language: the very words around a name."""
    mentions, left, right = contexts.mentions, contexts.left, contexts.right
    terms, marks = contexts.tokens.words.terms, mentions.marks
    is_full = np.array([len(name) > 1 for name in mentions.spoken])
    phrases = _hashed(
        name=(terms[mentions.firsts], terms[mentions.stops - 1]),
        title=(terms[mentions.leads] * (mentions.leads < mentions.firsts), is_full),
        left_mark=(left[:, 0], marks[mentions.leads - 1], is_full),
        right_mark=(right[:, 0], marks[mentions.stops - 1], is_full),
        around=(left[:, 0], right[:, 0]),
        **{f"left{size}": tuple(left.T[:size]) for size in (1, 2, 3, 4)},
        **{f"right{size}": tuple(right.T[:size]) for size in (1, 2, 3)},
    )
    return np.hstack([phrases, _hashed(near_left=(left[:, 1:],)), _hashed(near_right=(right[:, 1:],))])


def _padded(by_turn: Indices, filler: int = 0) -> Indices:
    """With two more turns at each end."""
    return np.concatenate([[filler] * 2, by_turn, [filler] * 2])


def _octaves(counts: ArrayLike) -> Indices:
    return np.frexp(counts)[1].astype(np.intp)


def _hashed(**features: tuple[ArrayLike, ...]) -> Terms:
    """One column for each feature: a hash of its name and its values together."""
    columns = []
    for name, values in features.items():
        column = np.array([zlib.crc32(name.encode())], np.uint64)
        for value in values:
            column = paired(column, np.asarray(value).astype(np.uint64, copy=False))
        columns.append(column)
    return np.column_stack(columns)
