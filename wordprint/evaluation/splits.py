"""Which recordings to learn from, so that none is ever matched against itself."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from wordprint.errors import WordprintError
from wordprint.indexer.counting import CountedRecording
from wordprint.query.fusion.training import HELD_OUT_SHARE, hold_out
from wordprint.transcripts import Recording
from wordprint.transcripts.minhash import MinHashIndex, minhash_of, resemble

_MOST_FOLDS = 5


@dataclass(frozen=True)
class Split:
    known: Sequence[CountedRecording]
    asked: Sequence[Recording]


def splits(archived: Sequence[CountedRecording], references: Sequence[Recording] | None) -> list[Split]:
    """With no references, the newest of each show are asked about.

    References that are in the archive, under any id, are taken out of it. If they are many, they are asked
    about in folds, so that most of the archive remains.
    """
    if references is None:
        references = [each.recording for each in hold_out(archived)[1]]
        folds, twins = 1, _twins(archived, references)
    else:
        twins = _twins(archived, references)
        overlap = len(set().union(*twins)) / max(len(archived), 1)
        folds = min(max(1, math.ceil(overlap / HELD_OUT_SHARE - 0.5)), _MOST_FOLDS, len(references))
    result = []
    for fold in range(folds):
        left_out = set().union(*twins[fold::folds])
        known = [each for place, each in enumerate(archived) if place not in left_out]
        result.append(Split(known, references[fold::folds]))
    if not references or not all(split.known for split in result):
        raise WordprintError(
            "There is too little to measure on: index at least two different named recordings."
        )
    return result


def _twins(archived: Sequence[CountedRecording], references: Sequence[Recording]) -> list[set[int]]:
    """For each reference, the places of the archived recordings with its id or with much the same words."""
    hashes = [minhash_of(each.recording.turns) for each in archived]
    index = MinHashIndex((own, place) for place, own in enumerate(hashes))
    places = {each.recording.id: place for place, each in enumerate(archived)}

    def twins(reference: Recording) -> set[int]:
        own = minhash_of(reference.turns)
        alike = {place for place in index.near(own) if resemble(own, hashes[place])}
        return alike | {places[reference.id]} if reference.id in places else alike

    return list(map(twins, references))
