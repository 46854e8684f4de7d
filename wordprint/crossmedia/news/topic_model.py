"""Latent Dirichlet allocation by Gibbs sampling, with each model kept for the next time."""

import hashlib
import os
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordprint.errors import WordprintError
from wordprint.indexer.bags import Floats
from wordprint.progress import Progress

_TOPIC_PRIOR, _WORD_PRIOR = 0.01, 0.04
_CHAINS, _SWEEPS, _BURN_IN, _SWEEPS_A_SAMPLE = 3, 100, 50, 10
_INFERENCE_STEPS = 10
_MODELS_KEPT = 5
"""Enough to compare the study's configurations without training any twice."""


@dataclass(frozen=True)
class Training:
    """All that a model depends on. It is kept under a digest of this, so that none outlives its corpus."""

    words: NDArray[np.int32]
    """The running words, as numbers from 0 with none left out."""
    documents: NDArray[np.int32]
    topics: int
    seed: int

    def kept_in(self, cache: Path, progress: Progress) -> Floats:
        """p(word | topic), by chain, word and topic. It is trained unless the cache has it whole."""
        path = cache / f"{self._digest()}.npy"
        try:
            model: Floats = np.asarray(np.load(path, mmap_mode="r"))
        except (OSError, ValueError, EOFError):
            cache.mkdir(exist_ok=True)
            model = np.stack([self._sampled(chain, progress) for chain in range(_CHAINS)])
            _keep(model, path)
        with suppress(OSError):  # the archive may be read-only
            os.utime(path)
        return model

    def _digest(self) -> str:
        recipe = (_TOPIC_PRIOR, _WORD_PRIOR, _CHAINS, _SWEEPS, _BURN_IN, _SWEEPS_A_SAMPLE)
        content = (
            repr((self.topics, self.seed, recipe)).encode() + self.words.tobytes() + self.documents.tobytes()
        )
        return hashlib.sha256(content).hexdigest()[:32]

    def _sampled(self, chain: int, progress: Progress) -> Floats:
        """The mean of several samples, as any one of them puts a name that came once in a single topic."""
        try:
            from tomotopy import LDAModel
        except ImportError:
            raise WordprintError(
                'lda needs the gibbs extra: in wordprint\'s source folder, run pip install ".[gibbs]".'
            ) from None

        seed = 1 + _CHAINS * self.seed + chain
        sampler = LDAModel(k=self.topics, alpha=_TOPIC_PRIOR, eta=_WORD_PRIOR, seed=seed)
        sampler.optim_interval = 0  # the study's priors are fixed and symmetric
        for document in np.split(self.words, np.flatnonzero(np.diff(self.documents)) + 1):
            sampler.add_doc(list(map(str, document.tolist())))
        total = np.zeros((self.topics, self.words.max() + 1), np.float32)
        for done in progress(
            range(0, _SWEEPS, _SWEEPS_A_SAMPLE), f"Training topics, {chain + 1} of {_CHAINS}"
        ):
            sampler.train(_SWEEPS_A_SAMPLE, workers=1)  # with more workers, the seed settles nothing
            if done >= _BURN_IN:
                total += [sampler.get_topic_word_dist(topic) for topic in range(self.topics)]
        total /= total.sum(axis=1, keepdims=True)
        return total.T[np.argsort([int(word) for word in sampler.used_vocabs])]


def mixture(word_topics: Floats, counts: NDArray[np.integer]) -> Floats:
    """p(topic | document), from p(word | topic) and the count of each of its words.

    Each word is shared among the topics by its chance of being sampled into them, until that settles.
    """
    weights: Floats = np.ones(word_topics.shape[1], np.float32)
    times = counts.astype(np.float32)
    for _ in range(_INFERENCE_STEPS):
        weights = _TOPIC_PRIOR + weights * ((times / (word_topics @ weights)) @ word_topics)
    return weights / weights.sum()


def _keep(model: Floats, path: Path) -> None:
    """Write a model whole or not at all, and drop those that have gone unused the longest."""
    draft = path.with_name(f"{uuid.uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            np.save(file, model, allow_pickle=False)
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # another wordprint may be dropping them too
        for old in sorted(path.parent.glob("*.npy"), key=os.path.getmtime)[:-_MODELS_KEPT]:
            old.unlink()
