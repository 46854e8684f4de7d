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
from wordprint.indexer.catalogue import Catalogue
from wordprint.indexer.counting import CountedRecording, count_all
from wordprint.indexer.documents import build_index
from wordprint.indexer.embedded import EmbeddedEngine
from wordprint.indexer.threads import one_thread
from wordprint.query.calibration import FEWEST_RECORDINGS, hold_out, lessons, shuffled, solve, within_budget
from wordprint.query.fusion import Fusion, SolvedCase
from wordprint.query.knowledge import SHIPPED_WEIGHTS, Knowledge
from wordprint.query.names.cues import Cues
from wordprint.query.network import Schedule
from wordprint.query.trials import passage, trials

Corpus = Sequence[CountedRecording]

SMALL_SIZES = (0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 5, 5, 5, 8, 8, 12, 12, 18, 24)
SCHEDULE = Schedule(epochs=8, rate=0.004, pull=0.05)


def knowing(archive: Corpus, cues: Cues) -> Knowledge:
    return Knowledge(EmbeddedEngine(build_index(archive, Settings())), Catalogue({}).with_parts(cues=cues))


def fit_cues(corpora: Sequence[Corpus], chance: Generator) -> Cues:
    """Only the structure of a mention is learned, so that no corpus's words are shipped."""
    taught = []
    for corpus in corpora:
        sample = within_budget(shuffled(corpus, chance), 4e6)
        for archive, taken in (([], sample[::2]), (sample, sample[1::2])):
            taught += lessons(taken, knowing(archive, Cues.blank()), chance)
    return Cues.blank().taught(taught, by_wording=False)


def practise(knowledge: Knowledge, asked: Corpus, chance: Generator) -> list[SolvedCase]:
    people = knowledge.people.names
    return solve((trial for each in asked for trial in trials(each.recording, people, chance)), knowledge)


def large_archives(corpus: Corpus, cues: Cues, chance: Generator) -> Iterator[SolvedCase]:
    """Ever smaller archives, each with cues of its own, asked about the recordings that came next."""
    for words, labels in ((3e6, 2000), (2e6, 800), (1e6, 400), (5e5, 300)):
        if len(corpus) < FEWEST_RECORDINGS:
            return
        corpus, newest = hold_out(corpus)
        knowledge = knowing(corpus, cues)
        knowledge.cues = cues.taught(lessons(corpus, knowledge, chance))
        yield from practise(knowledge, within_budget(shuffled(newest, chance) * 4, words, labels), chance)
        corpus = corpus[: len(corpus) // 2] if words < 3e6 else corpus


def small_archives(corpus: Corpus, everything: Corpus, cues: Cues, chance: Generator) -> Iterator[SolvedCase]:
    """A few recordings or scraps of them, asked about what came next, other shows and strangers."""
    for size in SMALL_SIZES * 2:
        show = corpus[chance.integers(len(corpus))].show
        episodes = [each for each in corpus if each.show == show]
        first = chance.integers(max(1, len(episodes) - size - 4))
        archive, following = episodes[first : first + size], episodes[first + size :][:12]
        others = [
            each
            for each in shuffled(corpus, chance)[:2] + shuffled(everything, chance)[:1]
            if each not in archive
        ]
        if chance.random() < 0.4:
            archive = [CountedRecording.of(passage(each.recording, chance)) for each in archive]
        asked = within_budget(shuffled(following, chance), 5e4, 20) + within_budget(others, 3e4, 10)
        yield from practise(knowing(archive, cues), asked, chance)


@one_thread()
def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS")
    parser.add_argument("--out", type=Path, default=SHIPPED_WEIGHTS)
    arguments = parser.parse_args()

    chance = np.random.default_rng(0)
    corpora = [hold_out(count_all(read(path)))[0] for path in arguments.corpora]
    everything = [each for corpus in corpora for each in corpus]
    cues = fit_cues(corpora, chance)
    solved = []
    for path, corpus in zip(arguments.corpora, corpora, strict=True):
        solved += [*large_archives(corpus, cues, chance), *small_archives(corpus, everything, cues, chance)]
        print(f"{path}: {sum(len(each.case.lengths) for each in solved):,} labels so far")

    names = dict.fromkeys(name for each in solved for name in each.case.feature_names)
    fusion = Fusion.blank(list(names)).trained(solved, SCHEDULE)
    fitted = Catalogue({}).with_parts(cues=cues, alone=fusion.alone, together=fusion.together)
    np.savez_compressed(arguments.out, allow_pickle=False, **fitted.arrays)


if __name__ == "__main__":
    main()
