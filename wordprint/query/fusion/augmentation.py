"""Practice runs made from named recordings: the kinds of input that the fusion must be calibrated for."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np
from numpy.random import Generator

from wordprint.indexer.counting import CountedRecording
from wordprint.transcripts import Recording, Turn
from wordprint.transcripts.labels import is_placeholder

_PUNCTUATION = re.compile(r"[.,!?;:…\"]+")
_VOWELS = "aeiouy"
_CLIPS = 4
_MONOLOGUES = 100
_MONOLOGUE_WORDS = 8000


@dataclass(frozen=True)
class AugmentedExample:
    recording: Recording
    truth: Mapping[str, str]
    """The person who says most of each label's words. Labels of unknown people are left out."""
    cast: Sequence[str] = ()


def anonymous(recording: Recording) -> AugmentedExample:
    """The recording with its names hidden."""
    return _relabelled(recording, recording.turns, [turn.speaker for turn in recording.turns])


def augment(recording: Recording, everyone: Sequence[str], rng: Generator) -> Iterator[AugmentedExample]:
    """The recording as it is, as a machine would give it, in part, and as clips of single speakers."""
    if not recording.turns:  # a decision was undone since it was counted
        return
    whole = replace(recording, turns=tuple(recording.whole_turns()))
    for example in (anonymous(whole), by_machine(whole, rng), anonymous(passage(whole, rng))):
        if rng.random() < 0.3:
            example = replace(example, cast=_guest_list(whole, everyone, rng))
        if rng.random() < 0.15:
            example = replace(example, recording=replace(example.recording, show=None, date=None))
        yield example
    for label in rng.permutation(whole.labels)[:_CLIPS].tolist():
        yield anonymous(_clip(whole, label, rng))


def monologues(counted: Sequence[CountedRecording], rng: Generator) -> Iterator[AugmentedExample]:
    """For some people, what they say in all the recordings, as one long speech with nothing around it."""
    everyone = sorted({label for each in counted for label in each.turns})
    speeches: dict[str, list[str]] = {
        person: [] for person in rng.permutation(everyone)[:_MONOLOGUES].tolist()
    }
    for each in counted:
        if wanted := {
            label for label in each.turns if label in speeches and len(speeches[label]) < _MONOLOGUE_WORDS
        }:
            for turn in each.recording.turns:
                if turn.speaker in wanted:
                    speeches[turn.speaker] += turn.text.split()
    for person, words in speeches.items():
        yield anonymous(Recording(person, (Turn(person, " ".join(words[:_MONOLOGUE_WORDS])),)))


def by_machine(recording: Recording, rng: Generator) -> AugmentedExample:
    """With a recogniser's wrong, lost and misspelt words, and a diarizer's wrong and split labels."""
    word_errors, turn_errors, splits = rng.uniform([0.02, 0, 0], [0.25, 0.25, 0.4])
    texts = _misheard([turn.text for turn in recording.turns], word_errors, rng)
    if rng.random() < 0.1:
        texts = [_PUNCTUATION.sub("", text).lower() for text in texts]
    speakers = [turn.speaker for turn in recording.turns]
    halves = {label: 1 + (rng.random() < splits) for label in recording.labels}
    voices: list[object] = []
    for speaker in speakers:
        others = (speakers[place] for place in rng.integers(len(speakers), size=8))
        heard = (
            next((other for other in others if other != speaker), speaker)
            if rng.random() < turn_errors
            else speaker
        )
        voices.append(heard and (heard, rng.integers(halves[heard])))
    return _relabelled(recording, [Turn(*pair) for pair in zip(speakers, texts, strict=True)], voices)


def passage(recording: Recording, rng: Generator) -> Recording:
    """A few turns, often the first ones."""
    size = int(2 ** rng.uniform(1.5, 6))
    first = 0 if rng.random() < 0.6 else rng.integers(max(1, len(recording.turns) - size))
    return replace(recording, turns=recording.turns[first : first + size])


def _clip(recording: Recording, label: str, rng: Generator) -> Recording:
    words = " ".join(turn.text for turn in recording.turns if turn.speaker == label).split()
    size = int(2 ** rng.uniform(6, 10))
    first = rng.integers(max(1, len(words) - size))
    turns = (Turn(label, " ".join(words[first : first + size])),)
    return replace(recording, turns=turns) if rng.random() < 0.3 else Recording(recording.id, turns)


def _guest_list(recording: Recording, everyone: Sequence[str], rng: Generator) -> list[str]:
    """Some lists are exact. Others miss a few people, or the host, or name some who never came."""
    missing = rng.choice([0, 0.1, 0.2, 0.4], p=[0.3, 0.4, 0.2, 0.1])
    guests = recording.labels[rng.random() < 0.25 :]
    listed = [label for label in guests if not is_placeholder(label) and rng.random() >= missing]
    absent = [everyone[place] for place in rng.integers(len(everyone) or 1, size=rng.integers(3)) if everyone]
    return listed + absent


def _misheard(texts: Sequence[str], rate: float, rng: Generator) -> list[str]:
    turns = [text.split() for text in texts]
    words = list(chain.from_iterable(turns))
    names = sorted(word for word in set(words) if word.istitle() and len(word) > 3)
    respelt = {name: _misspelt(name, rng) for name in names if rng.random() < rate / 2}
    heard = np.fromiter(map(respelt.get, words, words), object, len(words))
    luck = rng.random(len(words))
    heard[luck < rate] = [words[place] for place in rng.permutation(len(words))[luck < rate].tolist()]
    heard[luck < rate / 3] = ""
    bounds = np.cumsum([len(turn) for turn in turns])[:-1]
    # A change of speaker is often placed a few words early or late.
    bounds += rng.integers(-4, 5, len(bounds)) * (rng.random(len(bounds)) < rate)
    edges, listed = [0, *np.sort(bounds.clip(0)).tolist(), len(words)], heard.tolist()
    return [" ".join(filter(None, listed[first:stop])) for first, stop in pairwise(edges)]


def _misspelt(word: str, rng: Generator) -> str:
    place = rng.integers(1, len(word) - 1)
    wrong = _VOWELS[rng.integers(len(_VOWELS))] if word[place] in _VOWELS else word[place] * 2
    return word[:place] + wrong + word[place + 1 :]


def _relabelled(recording: Recording, turns: Sequence[Turn], voices: Sequence[object]) -> AugmentedExample:
    """Give each voice a placeholder. The turns still bear their true speakers."""
    labels = {
        voice: f"SPEAKER_{number:02d}" for number, voice in enumerate(dict.fromkeys(filter(None, voices)))
    }
    shares: dict[str, Counter[str]] = defaultdict(Counter)
    for turn, voice in zip(turns, voices, strict=True):
        if voice and turn.speaker:
            shares[labels[voice]][turn.speaker] += len(turn.text)
    truth = {label: share.most_common(1)[0][0] for label, share in shares.items()}
    hidden = tuple(
        Turn(labels.get(voice), turn.text, turn.start, turn.end)
        for turn, voice in zip(turns, voices, strict=True)
    )
    return AugmentedExample(
        replace(recording, turns=hidden),
        {label: name for label, name in truth.items() if not is_placeholder(name)},
    )
