"""What is fetched from one version of an index by id: its metadata, and people's rows and vectors."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wordprint.indexer.engines.elasticsearch import blobs
from wordprint.indexer.engines.elasticsearch.blobs import SparseRow
from wordprint.indexer.engines.elasticsearch.connection import Connection, Failure, Json
from wordprint.indexer.engines.elasticsearch.manifest import IndexManifest
from wordprint.indexer.engines.protocol import Weighting

_CACHE_BYTES = 200 << 20
_ENTRY_BYTES = 500
_PEOPLE_AT_ONCE = 200
_PAGES_AT_ONCE = 8


class Stored(Mapping[str, NDArray[Any]]):
    """As a mapping, the metadata's arrays. A part is downloaded when it is first read."""

    def __init__(self, connection: Connection, manifest: IndexManifest) -> None:
        self._connection, self._manifest = connection, manifest
        self._part_of = {name: part for part, held in manifest["parts"].items() for name in held["arrays"]}
        self._arrays: dict[str, NDArray[Any]] = {}
        # The regulars have the longest rows, and are on every shortlist.
        self._recent: LRUCache[Hashable, Any] = LRUCache(
            _CACHE_BYTES, lambda kept: kept.nbytes + _ENTRY_BYTES
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self._part_of)

    def __len__(self) -> int:
        return len(self._part_of)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._arrays:
            part = self._part_of[name]
            ids = [blobs.page_id(part, page) for page in range(self._manifest["parts"][part]["pages"])]
            pages = (page for some in in_batches(ids, _PAGES_AT_ONCE) for page in self._fetch(some))
            self._arrays |= blobs.unpack_pages(pages)
        return self._arrays[name]

    def rows(self, field: str, people: Sequence[int]) -> Iterator[SparseRow]:
        return self._cached(("row", field), people, lambda missing: self._fetch_rows(field, missing))

    def vectors(self, name: str, people: Sequence[int]) -> Iterator[NDArray[Any]]:
        def fetch(missing: list[int]) -> list[NDArray[Any]]:
            found = self._fetch([blobs.vector_id(name, person) for person in missing])
            return [
                np.frombuffer(blobs.unpack(blob), self._manifest["vectors"][name]["dtype"]) for blob in found
            ]

        return self._cached(("vector", name), people, fetch)

    def person_vectors(self, weighting: Weighting, people: Sequence[int]) -> Iterator[SparseRow]:
        def weigh(missing: list[int]) -> list[SparseRow]:
            rows = list(self.rows(weighting.field, missing))
            documents = _stacked(rows, self._manifest["fields"][weighting.field]["width"]).tocsc()
            vectors = weighting.person_vectors(documents)
            return rows if vectors is documents else _split(vectors.tocsr())

        return self._cached(weighting, people, weigh)

    def _cached(
        self, kind: object, people: Sequence[int], make: Callable[[list[int]], list[Any]]
    ) -> Iterator[Any]:
        for some in in_batches(people, _PEOPLE_AT_ONCE):
            found = {person: self._recent.get((kind, person)) for person in some}
            if missing := [person for person, kept in found.items() if kept is None]:
                for person, made in zip(missing, make(missing), strict=True):
                    found[person] = self._recent[kind, person] = made
            yield from (found[person] for person in some)

    def _fetch_rows(self, field: str, people: list[int]) -> list[SparseRow]:
        found = self._fetch([blobs.row_id(field, person) for person in people])
        return [blobs.unpack_row(blob, self._manifest["fields"][field]["dtype"]) for blob in found]

    def _fetch(self, ids: Sequence[str]) -> list[str]:
        def send(wanted: list[str]) -> list[Json]:
            return self._connection.request("POST", f"/{self._manifest['index']}/_mget", {"ids": wanted})[
                "docs"
            ]

        def fault(document: Json) -> Failure | None:
            if "error" in document:
                return Failure(503, document)
            return None if document["found"] else Failure(404, f"{document['_id']} has been deleted")

        return [document["_source"]["blob"] for document in self._connection.batch(ids, send, fault)]


def in_batches(items: Sequence[Any], size: int) -> Iterator[Sequence[Any]]:
    return (items[first : first + size] for first in range(0, len(items), size))


def _stacked(rows: Sequence[SparseRow], width: int) -> csr_array:
    columns, values = (np.concatenate(each) for each in zip(*rows, strict=True))
    bounds = np.cumsum([0, *(len(row.columns) for row in rows)], dtype=np.int32)
    return csr_array((values, columns, bounds), shape=(len(rows), width))


def _split(matrix: csr_array) -> list[SparseRow]:
    """Copies, so that one row in the cache does not keep the whole matrix alive."""
    bounds = matrix.indptr[1:-1]
    return [
        SparseRow(columns.astype(np.int32), values.copy())
        for columns, values in zip(
            np.split(matrix.indices, bounds), np.split(matrix.data, bounds), strict=True
        )
    ]
