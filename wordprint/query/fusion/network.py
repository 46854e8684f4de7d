"""A small neural network that scores rows, trained so that a softmax within each group is calibrated."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wordprint.indexer.arrays import Floats, Indices

_HIDDEN_UNITS = 128
_GROUPS_A_STEP = 48
_DROPOUT = 0.2


@dataclass(frozen=True)
class Examples:
    """Group `i` is rows `bounds[i]` up to `bounds[i + 1]`. One with no right row teaches nothing."""

    features: Floats
    offsets: Floats
    right: NDArray[np.bool_]
    bounds: Indices


@dataclass(frozen=True)
class Schedule:
    epochs: float
    rate: float
    weight_decay: float
    """How strongly each step draws the weights back to where they began."""
    input_dropout: float = 0.15
    """Without it, the hidden units learn to recognise each corpus, and are lost in a new one."""


@dataclass(frozen=True)
class Network:
    """score = x · direct + relu(x · hidden + biases) · output"""

    inputs: list[str]
    hidden: Floats
    biases: Floats
    output: Floats
    direct: Floats

    @classmethod
    def blank(cls, inputs: Sequence[str], size: int = _HIDDEN_UNITS) -> Self:
        hidden = np.random.default_rng(0).normal(0, len(inputs) ** -0.5, (len(inputs), size))
        units = np.zeros(size, np.float32)
        return cls(list(inputs), hidden.astype(np.float32), units, units, np.zeros(len(inputs), np.float32))

    def with_inputs(self, new: Sequence[str]) -> "Network":
        """They go first, and have no effect until the network is fitted."""
        hidden, direct = np.pad(self.hidden, ((len(new), 0), (0, 0))), np.pad(self.direct, (len(new), 0))
        return Network([*new, *self.inputs], hidden, self.biases, self.output, direct)

    def arranged(self, names: Sequence[str], features: Floats) -> Floats:
        """Named columns in the order of `inputs`. Evidence that is absent is left at zero."""
        places = {name: place for place, name in enumerate(self.inputs)}
        arranged = np.zeros((len(features), len(self.inputs)), np.float32)
        arranged[:, [places[name] for name in names]] = features
        return arranged

    def scores(self, features: Floats) -> Floats:
        return features @ self.direct + np.maximum(features @ self.hidden + self.biases, 0) @ self.output

    def fit(self, examples: Examples, schedule: Schedule) -> "Network":
        """This network after Adam has lowered the log loss, at a rate that falls to zero."""
        rng = np.random.default_rng(0)
        groups = np.flatnonzero(np.add.reduceat(examples.right, examples.bounds[:-1]))
        start = self._weights
        weights = [array.copy() for array in start]
        momenta, second_moments = ([np.zeros_like(array) for array in start] for _ in range(2))
        network = Network(self.inputs, *weights)
        steps = int(schedule.epochs * len(groups) / _GROUPS_A_STEP)
        for step in range(1, steps + 1):
            rate = schedule.rate * (1 - step / steps)
            gradients = network._gradients(
                examples, rng.choice(groups, _GROUPS_A_STEP), rng, schedule.input_dropout
            )
            for weight, first, gradient, momentum, second_moment in zip(
                weights, start, gradients, momenta, second_moments, strict=True
            ):
                momentum += 0.1 * (gradient - momentum)
                second_moment += 0.005 * (gradient**2 - second_moment)
                direction = momentum / (np.sqrt(second_moment / (1 - 0.995**step)) + 1e-3)
                weight -= rate * (direction + schedule.weight_decay * (weight - first))
        return network

    def towards(self, other: "Network", share: float) -> "Network":
        """Part of the way to a network that was trained on from this one."""
        pairs = zip(self._weights, other._weights, strict=True)
        return Network(self.inputs, *(own + share * (theirs - own) for own, theirs in pairs))

    @property
    def _weights(self) -> list[Floats]:
        return [self.hidden, self.biases, self.output, self.direct]

    def _gradients(
        self, examples: Examples, groups: Indices, rng: np.random.Generator, input_dropout: float
    ) -> list[Floats]:
        sizes = examples.bounds[groups + 1] - examples.bounds[groups]
        bounds = np.append(0, np.cumsum(sizes))
        rows = np.arange(bounds[-1]) + np.repeat(examples.bounds[groups] - bounds[:-1], sizes)
        features = examples.features[rows]

        def kept(width: int, dropout: float) -> Floats:
            """A group's rows lose the same units, or the noise would swamp the differences between them."""
            units = rng.random((len(groups), width), np.float32) > dropout
            return np.repeat(units / np.float32(1 - dropout), sizes, axis=0)

        inputs = features * kept(len(self.direct), input_dropout)
        before = inputs @ self.hidden + self.biases
        gates = kept(len(self.biases), _DROPOUT) * (before > 0)
        active = before * gates
        scores = examples.offsets[rows] + features @ self.direct + active @ self.output
        wanted = softmax(np.where(examples.right[rows], scores, -np.inf), bounds)
        errors = (softmax(scores, bounds) - wanted) / len(groups)
        gates *= errors[:, None]
        return [
            inputs.T @ gates * self.output,
            gates.sum(axis=0) * self.output,
            errors @ active,
            errors @ features,
        ]


def softmax(scores: Floats, bounds: Indices) -> Floats:
    """Probabilities that add up to one within each group.

    >>> softmax(np.log([1.0, 3.0, 5.0]), np.array([0, 2, 3])).round(2).tolist()
    [0.25, 0.75, 1.0]
    """
    firsts, sizes = bounds[:-1], np.diff(bounds)
    odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), sizes))
    return odds / np.repeat(np.add.reduceat(odds, firsts), sizes)
