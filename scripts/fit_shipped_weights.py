"""Fit the weights that wordprint ships for archives too small to fit their own.

    python scripts/fit_shipped_weights.py CORPUS...

Each CORPUS is a large named transcript file or folder. Archives of every size, down to none, are drawn from
them and asked about later recordings and about strangers. The newest fifth of each show is never looked at,
so that it can still measure the result.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator

from wordprint import read
from wordprint.archive import Settings
from wordprint.indexer.arrays import one_thread
from wordprint.indexer.counting import CountedRecording, count_all
from wordprint.indexer.documents import build_index
from wordprint.indexer.engines.embedded import EmbeddedEngine
from wordprint.indexer.metadata import SHIPPED_WEIGHTS, IndexMetadata
from wordprint.query.fusion.augmentation import augment, passage
from wordprint.query.fusion.model import Fusion, TrainingExample
from wordprint.query.fusion.network import Schedule
from wordprint.query.fusion.training import (
    FEWEST_RECORDINGS,
    cue_examples,
    featurize_examples,
    hold_out,
    shuffled,
    within_budget,
)
from wordprint.query.index_reader import IndexReader
from wordprint.query.names.cues import Cues

Corpus = Sequence[CountedRecording]

SMALL_SIZES = (0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 5, 5, 5, 8, 8, 12, 12, 18, 24)
SCHEDULE = Schedule(epochs=8, rate=0.004, weight_decay=0.05)


def knowing(archive: Corpus, cues: Cues) -> IndexReader:
    return IndexReader(
        EmbeddedEngine(build_index(archive, Settings())), IndexMetadata({}).with_parts(cues=cues)
    )


def fit_cues(corpora: Sequence[Corpus], rng: Generator) -> Cues:
    """Only the structure of a mention is learned, so that no corpus's words are shipped."""
    fit = []
    for corpus in corpora:
        sample = within_budget(shuffled(corpus, rng), 4e6)
        for archive, taken in (([], sample[::2]), (sample, sample[1::2])):
            fit += cue_examples(taken, knowing(archive, Cues.blank()), rng)
    return Cues.blank().fit(fit, by_wording=False)


def examples_for(reader: IndexReader, asked: Corpus, rng: Generator) -> list[TrainingExample]:
    people = reader.people.names
    return featurize_examples(
        (example for each in asked for example in augment(each.recording, people, rng)), reader
    )


def large_archives(corpus: Corpus, cues: Cues, rng: Generator) -> Iterator[TrainingExample]:
    """Ever smaller archives, each with cues of its own, asked about the recordings that came next."""
    for words, labels in ((3e6, 2000), (2e6, 800), (1e6, 400), (5e5, 300)):
        if len(corpus) < FEWEST_RECORDINGS:
            return
        corpus, newest = hold_out(corpus)
        reader = knowing(corpus, cues)
        reader.cues = cues.fit(cue_examples(corpus, reader, rng))
        yield from examples_for(reader, within_budget(shuffled(newest, rng) * 4, words, labels), rng)
        corpus = corpus[: len(corpus) // 2] if words < 3e6 else corpus


def small_archives(
    corpus: Corpus, everything: Corpus, cues: Cues, rng: Generator
) -> Iterator[TrainingExample]:
    """A few recordings or scraps of them, asked about what came next, other shows and strangers."""
    for size in SMALL_SIZES * 2:
        show = corpus[rng.integers(len(corpus))].show
        episodes = [each for each in corpus if each.show == show]
        first = rng.integers(max(1, len(episodes) - size - 4))
        archive, following = episodes[first : first + size], episodes[first + size :][:12]
        others = [
            each for each in shuffled(corpus, rng)[:2] + shuffled(everything, rng)[:1] if each not in archive
        ]
        if rng.random() < 0.4:
            archive = [CountedRecording.of(passage(each.recording, rng)) for each in archive]
        asked = within_budget(shuffled(following, rng), 5e4, 20) + within_budget(others, 3e4, 10)
        yield from examples_for(knowing(archive, cues), asked, rng)


@one_thread()
def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS")
    parser.add_argument("--out", type=Path, default=SHIPPED_WEIGHTS)
    arguments = parser.parse_args()

    rng = np.random.default_rng(0)
    corpora = [hold_out(count_all(read(path)))[0] for path in arguments.corpora]
    everything = [each for corpus in corpora for each in corpus]
    cues = fit_cues(corpora, rng)
    examples = []
    for path, corpus in zip(arguments.corpora, corpora, strict=True):
        examples += [*large_archives(corpus, cues, rng), *small_archives(corpus, everything, cues, rng)]
        print(f"{path}: {sum(len(each.matrix.lengths) for each in examples):,} labels so far")

    names = dict.fromkeys(name for each in examples for name in each.matrix.feature_names)
    fusion = Fusion.blank(list(names)).fit(examples, SCHEDULE)
    fitted = IndexMetadata({}).with_parts(cues=cues, alone=fusion.alone, together=fusion.together)
    np.savez_compressed(arguments.out, allow_pickle=False, **fitted.arrays)


if __name__ == "__main__":
    main()
