"""Searching one version of an index on a server, which shortlists people who are then rescored exactly."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import islice
from typing import Any

import numpy as np
import orjson
from cachetools import LRUCache
from numpy.typing import NDArray

from wordprint.errors import WordprintError
from wordprint.indexer.arrays import Floats, Indices, batches, stack
from wordprint.indexer.engines.elasticsearch import schema, text
from wordprint.indexer.engines.elasticsearch.connection import ServerConnection
from wordprint.indexer.engines.elasticsearch.retrievers import Retriever, key_of, retriever_for
from wordprint.indexer.engines.elasticsearch.schema import IndexManifest, SparseRow
from wordprint.indexer.engines.protocol import AsStored, Hits, Query, Weighting
from wordprint.indexer.metadata import IndexMetadata

_MOST_HITS = 10_000
"""A server with stock settings returns no more."""
_SPARE_HITS = 40
_WIDENING = 4
_ROUNDING = 0.005
_SEARCHES_AT_ONCE = 16
_PEOPLE_AT_ONCE = 200
_PAGES_AT_ONCE = 8
_CACHE_BYTES = 200 << 20
_ENTRY_BYTES = 500

_Fetch = Callable[[list[int]], list[Any]]


class ServerEngine:
    def __init__(self, connection: ServerConnection, manifest: IndexManifest) -> None:
        self._connection, self._manifest = connection, manifest
        self._blobs = _Blobs(connection, manifest)
        self.searcher = (
            partial(text.search, connection, manifest["index"]) if manifest.get("has_text") else None
        )
        self.metadata = IndexMetadata(self._blobs)
        # The regulars have the longest rows, and are on every shortlist.
        self._recent = LRUCache[Hashable, Any](_CACHE_BYTES, lambda kept: kept.nbytes + _ENTRY_BYTES)

    def search(self, weighting: Weighting, queries: Sequence[Query], depth: int) -> list[Hits]:
        if not (method := self._manifest["methods"].get(key_of(weighting))):
            raise WordprintError(
                f"{self._connection.address} cannot search {weighting.field} by {weighting.name}: "
                "publish it again with `wordprint index --engine URL`."
            )
        retriever = retriever_for(weighting, method, self.metadata)
        holders = self.metadata.arrays[f"{weighting.field}_holders.people"]
        if min(depth, len(holders)) > _MOST_HITS:
            raise WordprintError(f"A cluster lists at most {_MOST_HITS:,} people: ask for fewer.")

        parts = [retriever.parts(query) for query in queries]
        found: dict[int, Hits] = {}
        size = min(depth + _SPARE_HITS, _MOST_HITS)
        while waiting := [number for number in range(len(queries)) if number not in found]:
            asked = [part for each in waiting for part in parts[each]]
            answers = self._shortlists(retriever, asked, size)
            for number in waiting:
                query = queries[number]
                lists = list(islice(answers, len(parts[number])))
                people = reduce(np.union1d, [each.people for each in lists], np.empty(0, np.intp))
                products = self._products(weighting, query, people)
                if np.count_nonzero(products > 0) < depth:
                    # Those who share no term with the query tie, and the lowest numbers come first.
                    people = np.union1d(people, holders[: depth + len(people)])
                    products = self._products(weighting, query, people)
                is_widest = size >= min(len(holders), _MOST_HITS)
                if is_widest or _is_enough(lists, size, people, products, depth):
                    found[number] = Hits.best(people, products + query.offset, depth)
            size = min(size * _WIDENING, _MOST_HITS)
        return [found[number] for number in range(len(queries))]

    def scores(self, weighting: Weighting, queries: Sequence[Query], people: Indices) -> Floats:
        asked = np.concatenate([np.empty(0, np.int32), *(each.columns for each in queries)], dtype=np.int32)
        columns = np.unique(asked)
        rows = [(np.searchsorted(columns, query.columns), query.weights) for query in queries]
        weights = stack(rows, len(columns), np.float64)
        vectors = self._person_vectors(weighting, people)
        products = np.array([weights @ vector.at(columns) for vector in vectors])
        offsets = [query.offset for query in queries]
        return (products.reshape(len(people), len(queries)) + offsets).T

    def values(self, field: str, people: Indices, columns: Indices) -> Floats:
        wanted = columns.astype(np.int32)
        dtype = self._manifest["fields"][field]["dtype"]
        rows = self._person_vectors(AsStored(field), people)
        return np.array([row.at(wanted) for row in rows], dtype).reshape(len(people), len(columns))

    def vectors(self, name: str, people: Indices) -> NDArray[np.int8]:
        shape = self._manifest["vectors"][name]

        def fetch(missing: list[int]) -> list[NDArray[Any]]:
            blobs = self._blobs.fetch(f"vector:{name}", missing)
            return [np.frombuffer(schema.unpack(blob), shape["dtype"]) for blob in blobs]

        found = list(self._cached(name, people, fetch))
        return np.array(found, shape["dtype"]).reshape(len(people), shape["width"])

    def _products(self, weighting: Weighting, query: Query, people: Indices) -> Floats:
        return self.scores(weighting, [Query(query.columns, query.weights)], people)[0]

    def _shortlists(self, retriever: Retriever, parts: Sequence[Query], size: int) -> Iterator[Hits]:
        path = f"/{self._manifest['index']}/_msearch"
        header = orjson.dumps({"search_type": retriever.search_type})
        how = {
            "size": size,
            "sort": [{"_score": "desc"}, {"person": "asc"}],
            "stored_fields": "_none_",
            # Skipping hopeless documents costs more than it saves when a query has hundreds of terms.
            "track_total_hits": True,
        }
        for some in batches(parts, _SEARCHES_AT_ONCE):
            bodies = [orjson.dumps({"query": retriever.clause(part), **how}) for part in some]
            answers = self._connection.batch(path, [header + b"\n" + body for body in bodies])
            for part, answer in zip(some, answers, strict=True):
                ranked = [hit["sort"] for hit in answer["hits"]["hits"]]
                scores, people = np.array(ranked).reshape(-1, 2).T
                yield Hits(people.astype(np.intp), retriever.products(scores, part))

    def _person_vectors(self, weighting: Weighting, people: Indices) -> Iterator[SparseRow]:
        shape = self._manifest["fields"][weighting.field]

        def fetch(missing: list[int]) -> list[SparseRow]:
            blobs = self._blobs.fetch(f"row:{weighting.field}", missing)
            rows = [schema.unpack_row(blob, shape["dtype"]) for blob in blobs]
            if isinstance(weighting, AsStored):
                return rows
            documents = stack(rows, shape["width"], shape["dtype"]).tocsc()
            vectors = weighting.person_vectors(documents).tocsr()
            # Copies, so that one row in the cache does not keep the whole matrix alive.
            views = (SparseRow.of(vectors, row) for row in range(len(rows)))
            return [SparseRow(columns.astype(np.int32), values.copy()) for columns, values in views]

        return self._cached(weighting, people, fetch)

    def _cached(self, kind: object, people: Indices, fetch: _Fetch) -> Iterator[Any]:
        for some in batches(people.tolist(), _PEOPLE_AT_ONCE):
            found = {person: self._recent.get((kind, person)) for person in some}
            if missing := [person for person, kept in found.items() if kept is None]:
                for person, fetched in zip(missing, fetch(missing), strict=True):
                    found[person] = self._recent[kind, person] = fetched
            yield from (found[person] for person in some)


class _Blobs(Mapping[str, NDArray[Any]]):
    """As a mapping, the metadata's arrays. A part is downloaded when it is first read."""

    def __init__(self, connection: ServerConnection, manifest: IndexManifest) -> None:
        self._connection, self._manifest = connection, manifest
        self._part_of = {name: part for part, held in manifest["parts"].items() for name in held["arrays"]}
        self._arrays: dict[str, NDArray[Any]] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._part_of)

    def __len__(self) -> int:
        return len(self._part_of)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._arrays:
            part = self._part_of[name]
            pages = batches(range(self._manifest["parts"][part]["pages"]), _PAGES_AT_ONCE)
            blobs = (blob for some in pages for blob in self.fetch(f"metadata:{part}", some))
            self._arrays |= schema.unpack_pages(blobs)
        return self._arrays[name]

    def fetch(self, kind: str, numbers: Sequence[int]) -> list[str]:
        ids = [f"{kind}:{number}" for number in numbers]
        found = self._connection.batch(f"/{self._manifest['index']}/_mget", ids)
        return [document["_source"]["blob"] for document in found]


def _is_enough(lists: Sequence[Hits], size: int, people: Indices, products: Floats, depth: int) -> bool:
    """Whether nobody outside the shortlists of a query's parts can be among its best `depth`.

    This is the stopping rule of Fagin's threshold algorithm: such a person's score on the server is at most
    the sum of the full lists' last scores. Those who are on every list show how that converts to an exact
    score. Here nobody else can score more than 2, which rules them out of first place, but not of second:

    >>> people, scores = np.array([3, 7]), np.array([9.0, 2.0])
    >>> [_is_enough([Hits(people, scores)], 2, people, scores, depth) for depth in (1, 2)]
    [True, False]
    """
    full = [each for each in lists if len(each.people) == size]
    if not full:
        return True
    rough = np.zeros(len(people))
    listings = np.zeros(len(people))
    for each in lists:
        places = np.searchsorted(people, each.people)
        rough[places] += each.scores
        listings[places] += len(each.people) == size
    known = (listings == len(full)) & (rough != 0)
    if not known.any():
        return False
    scale = (products[known] / rough[known]).max()
    ceiling = sum(each.scores[-1] for each in full) * scale
    return bool(np.sort(products)[-depth] > ceiling + _ROUNDING * abs(ceiling))
