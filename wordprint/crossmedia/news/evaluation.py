"""The names study's measures.

Every missing name counts, whether or not the articles hold it: else a smaller corpus would look better.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from wordprint.archive.articles import Article
from wordprint.crossmedia.news.corpus import Corpus, Lexicon, speech_of, words_in
from wordprint.errors import WordprintError
from wordprint.evaluation.html_page import page, plot
from wordprint.evaluation.report import Table
from wordprint.indexer.arrays import Floats, Terms
from wordprint.transcripts import Recording, Turn, entry_for

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DEPTHS = (1, 10, 100, 1000)


def mask_recordings(
    references: Sequence[Recording], lexicon: Lexicon, expected: Mapping[str, Collection[str]] | None
) -> tuple[list[Recording], list[Terms]]:
    """The recordings that miss a name, without the words that the lexicon lacks, and those names.

    A recording's names are those `expected`, or else tagged as in articles.
    """
    if not references:
        raise WordprintError("There is nothing to measure on: give some correct transcripts.")
    if expected is None:
        corpus = Corpus.of([Article(speech_of(recording)) for recording in references])
        runs = np.split(corpus.columns, np.searchsorted(corpus.rows, range(1, len(references))))
        said = [np.unique(corpus.terms[run[corpus.is_name[run]]]) for run in runs]
    else:
        said = [Lexicon.of(entry_for(expected, recording) or ()).terms for recording in references]
    masked, missing = [], []
    for recording, names in zip(references, said, strict=True):
        if not (is_known := lexicon.has(names)).all():
            words = words_in(speech_of(recording))
            kept = np.flatnonzero(lexicon.has(words.terms)).tolist()
            text = " ".join(words.span(at, at + 1) for at in kept)
            masked.append(replace(recording, turns=(Turn(None, text),)))
            missing.append(names[~is_known])
    if not masked:
        raise WordprintError(
            "No recording has a name that the lexicon lacks: "
            "give correct transcripts with their capitals, or list their names with --expected."
        )
    return masked, missing


@dataclass(frozen=True)
class Retrieval:
    """Percentages. `recall[n - 1]` and `map[n - 1]` are those of the best n names."""

    candidates: int
    coverage: float
    """Of the missing names, those that the articles hold."""
    recall: Floats
    map: Floats

    @classmethod
    def of(cls, rankings: Iterable[list[str]], missing: list[Terms], candidates: list[str], top: int) -> Self:
        depth = max(1, min(top, len(candidates)))
        found, precisions = np.zeros(depth), np.zeros(depth)
        for ranking, relevant in zip(rankings, missing, strict=True):
            ranked = words_in(" ".join(ranking)).terms
            hits = np.pad(np.isin(ranked, relevant), (0, depth - len(ranked)))
            found += hits.cumsum()
            precisions += average_precision(hits, len(relevant))
        is_held = Lexicon.of([" ".join(candidates)]).has(np.concatenate(missing))
        return cls(
            candidates=len(candidates),
            coverage=float(100 * is_held.mean()),
            recall=100 * found / len(is_held),
            map=100 * precisions / len(missing),
        )


def average_precision(hits: NDArray[np.bool_], missing: int) -> Floats:
    """For each N: the precision at each hit down to rank N, summed, over the number of missing names."""
    return np.cumsum(hits * np.cumsum(hits) / np.arange(1, len(hits) + 1)) / missing


@dataclass(frozen=True)
class NameEvaluation:
    recordings: int
    missing: int
    top: int
    configurations: dict[str, Retrieval]

    @property
    def note(self) -> str:
        return f"Recordings that miss a name: {self.recordings:,}. Missing names: {self.missing:,}."

    @property
    def tables(self) -> list[Table]:
        depths = [*(depth for depth in _DEPTHS if depth < self.top), self.top]
        headings = [f"{measure}@{depth}" for measure in ("Recall", "MAP") for depth in depths]
        rows: dict[str, list[float | None]] = {}
        for name, own in self.configurations.items():
            figures = (float(curve[:depth][-1]) for curve in (own.recall, own.map) for depth in depths)
            rows[name] = [own.coverage, *figures]
        return [Table("Missing names retrieved", ["Configuration", "Coverage", *headings], rows)]

    def html(self) -> str:
        """The figures and their plots, as one page that loads nothing from anywhere."""
        recall = {name: own.recall for name, own in self.configurations.items()}
        precision = {name: own.map for name, own in self.configurations.items()}
        plots = [plot(partial(_against_depth, *each)) for each in (("Recall", recall), ("MAP", precision))]
        return page("New names from the news", [self.note], plots, self.tables)


def _against_depth(measure: str, curves: Mapping[str, Floats], axes: "Axes") -> None:
    for name, curve in curves.items():
        axes.plot(np.arange(1, len(curve) + 1), curve, label=name.replace("$", r"\$"))
    axes.set(title=f"{measure} against N", xlabel="Names listed (N)", ylabel=f"{measure} (%)", xscale="log")
