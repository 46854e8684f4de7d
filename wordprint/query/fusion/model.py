"""From features to probabilities, in two passes: each label alone, then in the light of the others."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wordprint.indexer.arrays import Floats
from wordprint.indexer.metadata import IndexMetadata
from wordprint.query.candidates import Candidate
from wordprint.query.features import FeatureMatrix
from wordprint.query.fusion.joint_features import JOINT_FEATURES, joint_features
from wordprint.query.fusion.network import Examples, Network, Schedule, softmax


@dataclass(frozen=True)
class TrainingExample:
    matrix: FeatureMatrix
    right: NDArray[np.bool_]
    """Which rows name the right person. A label whose person is not known has none."""


@dataclass(frozen=True)
class Fusion:
    alone: Network
    together: Network

    @classmethod
    def blank(cls, feature_names: Sequence[str]) -> Self:
        return cls(Network.blank(feature_names), Network.blank([*feature_names, *JOINT_FEATURES]))

    @classmethod
    def kept_in(cls, metadata: IndexMetadata) -> Self:
        return cls(metadata.part("alone", Network), metadata.part("together", Network))

    def with_features(self, names: Iterable[str]) -> "Fusion":
        """The same model, with a weight of zero for each feature that is new to it."""
        new = sorted(set(names).difference(self.alone.inputs))
        return Fusion(self.alone.with_inputs(new), self.together.with_inputs(new)) if new else self

    def first_pass(self, matrix: FeatureMatrix) -> Floats:
        return matrix.log_ratios + self.alone.scores(self._features(matrix))

    def scores(self, matrix: FeatureMatrix) -> Floats:
        """A score for each row. Their softmax within a label gives its probabilities."""
        first = self.first_pass(matrix)
        joint = joint_features(matrix, softmax(first, matrix.label_bounds))
        return first + self.together.scores(np.hstack([self._features(matrix), joint]))

    def probabilities(self, matrix: FeatureMatrix) -> list[dict[Candidate, float]]:
        """For each label, those of its shortlist. Nothing changes them afterwards."""
        scores = self.with_features(matrix.feature_names).scores(matrix)
        return matrix.by_label(softmax(scores.astype(np.float64), matrix.label_bounds))

    def fit(self, examples: Sequence[TrainingExample], schedule: Schedule) -> "Fusion":
        matrices = [each.matrix for each in examples]
        right = np.concatenate([each.right for each in examples])
        bounds = np.append(0, np.cumsum(np.concatenate([np.bincount(matrix.labels) for matrix in matrices])))
        log_ratios = np.concatenate([matrix.log_ratios for matrix in matrices])

        # One array serves both passes, as the shipped weights are fitted on several gigabytes.
        features = np.empty((len(right), len(self.together.inputs)), np.float32)
        blocks = np.split(features, np.cumsum([len(matrix.labels) for matrix in matrices])[:-1])
        own = len(self.alone.inputs)
        for block, matrix in zip(blocks, matrices, strict=True):
            block[:, :own] = self._features(matrix)
        alone = self.alone.fit(Examples(features[:, :own], log_ratios, right, bounds), schedule)
        firsts = [
            matrix.log_ratios + alone.scores(block[:, :own])
            for block, matrix in zip(blocks, matrices, strict=True)
        ]
        for block, matrix, first in zip(blocks, matrices, firsts, strict=True):
            block[:, own:] = joint_features(matrix, softmax(first, matrix.label_bounds))
        together = self.together.fit(Examples(features, np.concatenate(firsts), right, bounds), schedule)
        return Fusion(alone, together)

    def towards(self, other: "Fusion", share: float) -> "Fusion":
        return Fusion(self.alone.towards(other.alone, share), self.together.towards(other.together, share))

    def _features(self, matrix: FeatureMatrix) -> Floats:
        return self.alone.arranged(matrix.feature_names, matrix.features)
