"""The model's probabilities for each label, limited by the ceilings and revised by biography and voice."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wordprint.query.answers import Clue
from wordprint.query.candidates import Candidate
from wordprint.query.evidence.biography import BiographyEvidence
from wordprint.query.evidence.voice import VoiceEvidence
from wordprint.query.features import FeatureMatrix
from wordprint.query.fusion.ceilings import ceilings
from wordprint.query.fusion.model import Fusion
from wordprint.query.fusion.network import softmax
from wordprint.query.index_reader import IndexReader
from wordprint.query.question import Question


class Posterior(NamedTuple):
    probabilities: dict[Candidate, float]
    is_heard: bool
    """Whether the label has any words, or a voice that the archive can compare."""
    clues: Callable[[int, Candidate], list[Clue]]
    """Those of biography and voice."""


def posteriors(
    fusion: Fusion, matrix: FeatureMatrix, question: Question, reader: IndexReader
) -> list[Posterior]:
    tokens, bounds = question.tokens, matrix.label_bounds
    probabilities = softmax(
        fusion.with_features(matrix.feature_names).scores(matrix).astype(np.float64), bounds
    )
    limited = np.minimum(probabilities, ceilings(matrix, len(reader.people.names)))
    limited[bounds[:-1]] += np.add.reduceat(probabilities - limited, bounds[:-1])  # to someone else
    candidates = [matrix.pool.candidates[column] for column in matrix.columns.tolist()]
    voice, lives = VoiceEvidence(tokens, reader), reader.biography_index
    revisers = (BiographyEvidence(tokens, lives), voice) if lives else (voice,)

    def clues(label: int, candidate: Candidate) -> list[Clue]:
        return [clue for each in revisers for clue in each.clues(label, candidate)]

    found = []
    for label, (first, stop) in enumerate(pairwise(bounds)):
        own = dict(zip(candidates[first:stop], limited[first:stop].tolist(), strict=True))
        for each in revisers:
            own = each.revised(label, own)
        found.append(Posterior(own, bool(tokens.lengths[label]) or voice.hears(label), clues))
    return found
