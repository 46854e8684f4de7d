"""The default method: a name is likely where its story is told, in the words that surround it in the news.

    score = (story ** 0.55 + 0.0003 * articles ** 0.3) * (context + 0.02) ** 1.8 * (1 + company) ** 0.8

`story` sums over the articles that hold the name, by how like the recording they are and how near its date.
Beside it stands the chance that the name comes up in another story, which grows with its `articles`.
`context` is the cosine between the recording and the words around the name. `company` is how much the
recording says of what is usually right beside the name, such as a first name or a town's region.
"""

import datetime
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from wordprint.crossmedia.news.corpus import Corpus
from wordprint.indexer.bags import Bag, Floats
from wordprint.indexer.lookup import locate
from wordprint.indexer.words import Indices, Words

_STORY_IDF_POWER = 1.3
_LIKENESS_POWER = 5
_SAME_DAY_BONUS, _BONUS_DAYS = 5, 3
_STORY_POWER = 0.55
_OTHER_STORY, _ARTICLES_POWER = 0.0003, 0.3
_CONTEXT_WORDS, _CONTEXT_FLOOR, _CONTEXT_POWER = 20, 0.02, 1.8
_COMPANY_WORDS, _COMPANY_POWER = 5, 0.8


class ByContext:
    """Its matrices have a row for each word, so that a recording touches only the rows of its own."""

    def __init__(self, corpus: Corpus, names: Indices) -> None:
        self._corpus = corpus
        counts = _counted(corpus.columns, corpus.rows, (len(corpus.terms), len(corpus.days)))
        self._idf = np.log((len(corpus.days) + 1) / (np.diff(counts.indptr) + 0.5)).astype(np.float32)
        counts.data = 1 + np.log(counts.data)
        self._mentions = counts[names]
        self._other_story = _OTHER_STORY * np.diff(self._mentions.indptr) ** _ARTICLES_POWER
        self._articles = _unit_columns(diags_array(self._idf**_STORY_IDF_POWER) @ counts)

        around = _Surroundings(corpus, names)
        nearness = {distance: distance**-2.0 for distance in range(1, _CONTEXT_WORDS + 1)}
        self._contexts = _unit_columns(diags_array(self._idf) @ around.words(nearness).sqrt())
        near = around.words(dict.fromkeys(range(1, _COMPANY_WORDS + 1), 1.0))
        company = diags_array(corpus.is_name.astype(np.float32)) @ near + around.words({0: 1.0, 1: 1.0})
        self._company = diags_array(self._idf) @ company @ diags_array(1 / around.mentions)

    def scores(self, words: Words, date: datetime.date | None) -> Floats:
        bag = Bag.of(words.terms).damped()
        columns, found = locate(bag.terms, self._corpus.terms)
        columns, counts = columns[found], bag.counts[found]
        if not len(columns):
            return np.zeros(len(self._other_story))
        idf = self._idf[columns]
        likeness = _unit(counts * idf**_STORY_IDF_POWER) @ self._articles[columns]
        story = self._mentions @ (likeness.astype(np.float64) ** _LIKENESS_POWER * self._timeliness(date))
        context = _unit(counts * idf) @ self._contexts[columns]
        company = self._company[columns].sum(axis=0)
        return (
            (story**_STORY_POWER + self._other_story)
            * (context + _CONTEXT_FLOOR) ** _CONTEXT_POWER
            * (1 + company) ** _COMPANY_POWER
        )

    def _timeliness(self, date: datetime.date | None) -> Floats:
        """A bonus and not a decay, as stories come back months later."""
        gaps = np.abs(self._corpus.days - (date.toordinal() if date else np.nan))
        return 1 + _SAME_DAY_BONUS * np.nan_to_num(np.exp(-gaps / _BONUS_DAYS))


class _Surroundings:
    """The words on either side of every mention of some names."""

    def __init__(self, corpus: Corpus, names: Indices) -> None:
        self._corpus, self._shape = corpus, (len(corpus.terms), len(names))
        self._places = np.flatnonzero(np.isin(corpus.columns, names))
        self._names = np.searchsorted(names, corpus.columns[self._places])
        self.mentions = np.bincount(self._names, minlength=len(names)).astype(np.float32)

    def words(self, weights: Mapping[int, float]) -> csr_array:
        """Words by names, where a word counts by the weight of its distance."""
        columns, rows = self._corpus.columns, self._corpus.rows
        total = csr_array(self._shape, dtype=np.float32)
        for distance, weight in weights.items():
            for offset in {-distance, distance}:
                wanted = self._places + offset
                places = wanted.clip(0, len(columns) - 1)
                inside = (places == wanted) & (rows[places] == rows[self._places])
                total += weight * _counted(columns[places[inside]], self._names[inside], self._shape)
        return total


def _counted(rows: NDArray[np.integer], columns: NDArray[np.integer], shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def _unit(vector: Floats) -> Floats:
    return vector / np.linalg.norm(vector)


def _unit_columns(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=0))
    return csr_array(matrix @ diags_array(1 / np.where(lengths > 0, lengths, 1)))
