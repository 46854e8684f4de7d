"""The engine that needs no server: an index as memory-mapped arrays in a folder."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from wordprint.indexer.catalogue import Catalogue
from wordprint.indexer.engine import Hits, Index, Query, Weighting
from wordprint.indexer.vocabulary import stack
from wordprint.indexer.words import Indices

_QUERIES_AT_ONCE = 256
_MATRIX_PARTS = ("data", "indices", "indptr", "shape")
_CONTENTS = "contents.txt"


class EmbeddedEngine:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._weighted: dict[Weighting, tuple[Indices, csc_array]] = {}

    @property
    def catalogue(self) -> Catalogue:
        return self.index.catalogue

    def search(self, weighting: Weighting, queries: Sequence[Query], depth: int) -> list[Hits]:
        if weighting not in self._weighted:
            documents = self.index.fields[weighting.field]
            has_document = np.zeros(documents.shape[0], bool)
            has_document[documents.indices] = True
            self._weighted[weighting] = np.flatnonzero(has_document), weighting.person_vectors(documents)
        people, vectors = self._weighted[weighting]
        hits = []
        for first in range(0, len(queries), _QUERIES_AT_ONCE):
            batch = queries[first : first + _QUERIES_AT_ONCE]
            weights = stack(
                [(query.columns, query.weights) for query in batch], vectors.shape[1], vectors.dtype
            )
            for query, products in zip(batch, (weights @ vectors.T).toarray(), strict=True):
                hits.append(Hits.best(people, products[people] + query.offset, depth))
        return hits

    def values(self, field: str, people: Indices, columns: Indices) -> csc_array:
        return self.index.fields[field][:, columns][people]

    def vectors(self, name: str, people: Indices) -> NDArray[np.int8]:
        return self.index.vectors[name][people]


def save(index: Index, folder: Path) -> None:
    """Write an index, which appears whole or not at all, and delete the versions beside it."""
    arrays = {f"catalogue-{name}": array for name, array in index.catalogue.arrays.items()}
    arrays |= {f"vectors-{name}": array for name, array in index.vectors.items()}
    for name, matrix in index.fields.items():
        arrays |= {f"{part}-{name}": np.asarray(getattr(matrix, part)) for part in _MATRIX_PARTS}

    draft = folder.with_name("draft")
    draft.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        with (draft / f"{name}.npy").open("wb") as file:
            np.save(file, array, allow_pickle=False)
            os.fsync(file.fileno())
    (draft / _CONTENTS).write_text("\n".join(arrays), encoding="utf-8")
    for version in folder.parent.iterdir():
        if version != draft:
            shutil.rmtree(version, ignore_errors=True)
    draft.rename(folder)


def load(folder: Path) -> Index | None:
    """The index in a folder, or None if any of it is missing or cut short."""
    try:
        names = (folder / _CONTENTS).read_text(encoding="utf-8").split("\n")
        arrays = {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in names}
    except (OSError, ValueError, EOFError):
        return None

    def group(kind: str) -> dict[str, NDArray[Any]]:
        return {
            name.partition("-")[2]: array for name, array in arrays.items() if name.startswith(f"{kind}-")
        }

    fields = {
        name: csc_array(tuple(group(part)[name] for part in _MATRIX_PARTS[:3]), shape=tuple(shape))
        for name, shape in group("shape").items()
    }
    return Index(Catalogue(group("catalogue")), fields, group("vectors"))
