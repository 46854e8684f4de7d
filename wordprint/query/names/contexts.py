"""The context of each spoken name, as hashed features, and the labels to which it might point."""

import zlib
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from wordprint.indexer.words import Indices, Terms, paired
from wordprint.query.names.languages import Phrases, word_lists
from wordprint.query.names.mentions import Mentions
from wordprint.query.names.roster import Roster
from wordprint.query.scene import NOBODY, Mark, Scene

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


def target_labels(scene: Scene, mentions: Mentions) -> Indices:
    """For each mention, the label in each `Target`'s place, or NOBODY."""
    turns = scene.word_turns[mentions.firsts]
    padded = np.pad(scene.turn_labels, 2, constant_values=NOBODY)
    near = padded[turns[:, None] + 2 + np.array([0, 1, -1, 2, -2])]
    debuts = _debuts(scene)
    new_voices = np.append(scene.turn_labels[debuts], NOBODY)[np.searchsorted(debuts, turns, side="right")]
    targets = np.column_stack([near, new_voices])
    targets[:, 1:][targets[:, 1:] == targets[:, :1]] = NOBODY
    return targets


def structure(scene: Scene, mentions: Mentions, roster: Roster) -> Terms:
    """Features that mean the same in any archive: a name's form, its place, and the class of its cues."""
    firsts, stops, leads, marks = mentions.firsts, mentions.stops, mentions.leads, mentions.marks
    turns = scene.word_turns[firsts]
    turn_first, turn_stop = scene.turn_bounds[turns], scene.turn_bounds[turns + 1]
    sentences = np.append(0, np.cumsum(marks >= Mark.STOP))
    sentences_before = np.minimum(sentences[firsts] - sentences[turn_first], 4)
    sentences_after = np.minimum(sentences[turn_stop] - sentences[stops - 1], 5)
    sentence_ends = np.flatnonzero(marks >= Mark.STOP)
    asks = scene.marks[sentence_ends[sentences[stops - 1]]] == Mark.QUESTION
    mark_before, mark_after = marks[leads - 1], marks[stops - 1]

    words = np.array([len(name) for name in mentions.spoken])
    is_full, titled = words > 1, leads < firsts
    left, right = windows(scene, mentions)
    cue_before = cue_classes(left, word_lists().before, backwards=True)
    cue_after = cue_classes(right, word_lists().after, backwards=False)
    known_first_name = np.array([1 + min(roster.with_first_name(name[0]), 2) for name in mentions.spoken])
    known_first_name *= len(roster.names) >= _PEOPLE_TO_KNOW_FIRST_NAMES

    turn_sizes = np.pad(_octaves(np.diff(scene.turn_bounds)) // 2, 2)
    is_debut = np.pad(np.isin(np.arange(len(scene.turn_labels)), _debuts(scene)), 2)
    targets = target_labels(scene, mentions)
    names_after = np.minimum(np.searchsorted(firsts, turn_stop) - np.arange(len(mentions)), 4)
    crowd = np.full(len(mentions), _octaves(len(scene.labels) - 1))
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
        left_over=(is_full, np.minimum(_octaves((len(scene.words) - stops) // 100), 4)),
        next_turns=(turn_sizes[turns + 3], turn_sizes[turns + 4], sentences_after <= 2),
        previous_turn=(turn_sizes[turns + 1], sentences_before == 0),
        debuts=(is_debut[turns + 2], is_debut[turns + 3], is_full),
        dialogue=(targets[:, Target.NEXT] == targets[:, Target.PREVIOUS], crowd),
        names_after=(names_after, is_full),
    )


def wording(scene: Scene, mentions: Mentions) -> Terms:
    """Features that an archive learns for itself, in its own language: the very words around a name."""
    left, right = windows(scene, mentions)
    terms, marks = scene.words.terms, mentions.marks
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
    nearby = [_hashed(near_left=(word,)) for word in left.T[1:]] + [
        _hashed(near_right=(word,)) for word in right.T[1:]
    ]
    return np.hstack([phrases, *nearby])


def windows(scene: Scene, mentions: Mentions) -> tuple[Terms, Terms]:
    """The words on each side of each name, nearest first, with 0 beyond its turn."""
    turns = scene.word_turns[mentions.firsts][:, None]
    steps = np.arange(_WINDOW)

    def within_turn(places: Indices) -> Terms:
        inside = (places >= scene.turn_bounds[turns]) & (places < scene.turn_bounds[turns + 1])
        return scene.words.terms.take(places, mode="clip") * inside

    return within_turn(mentions.leads[:, None] - 1 - steps), within_turn(mentions.stops[:, None] + steps)


def cue_classes(nearby: Terms, cues: Phrases, *, backwards: bool) -> Indices:
    """A number for the class of the longest listed phrase that touches each name, or 0."""
    touching = {phrase[-1 if backwards else 0] for phrase in cues}

    def cue_class(window: list[int]) -> int:
        for size in range(_WINDOW if window[0] in touching else 0, 0, -1):
            if kind := cues.get(tuple(window[size - 1 :: -1] if backwards else window[:size])):
                return cue_number(kind)
        return 0

    return np.array([cue_class(window) for window in nearby.tolist()], np.intp)


def cue_number(kind: str) -> int:
    return zlib.crc32(kind.encode())


def _debuts(scene: Scene) -> Indices:
    labels, first_turns = np.unique(scene.turn_labels, return_index=True)
    return np.sort(first_turns[labels != NOBODY])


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
