"""Searching one version of a published index: the cluster shortlists, and the hits are rescored exactly."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import islice
from typing import TypeVar

import numpy as np
import orjson
from numpy.typing import NDArray

from wordprint.errors import WordprintError
from wordprint.indexer.bags import Floats
from wordprint.indexer.engines.elasticsearch import versions
from wordprint.indexer.engines.elasticsearch.connection import (
    Connection,
    Json,
    ServerError,
    shard_fault,
)
from wordprint.indexer.engines.elasticsearch.manifest import Holders, IndexManifest, route_for
from wordprint.indexer.engines.elasticsearch.routes import Route, key_of
from wordprint.indexer.engines.elasticsearch.stored import Stored, in_batches
from wordprint.indexer.engines.protocol import Hits, Query, Weighting
from wordprint.indexer.metadata import IndexMetadata
from wordprint.indexer.vocabulary import stack
from wordprint.indexer.words import Indices

Result = TypeVar("Result")

MOST_HITS = 10_000
"""A cluster with stock settings returns no more."""
_SPARE_HITS = 40
_WIDENING = 4
_ROUNDING = 0.005
_SEARCHES_AT_ONCE = 16
_FRESH_STARTS = 3


class ClusterEngine:
    def __init__(self, connection: Connection, manifest: IndexManifest) -> None:
        self._connection, self.manifest = connection, manifest
        self._stored = Stored(connection, manifest)

    @property
    def metadata(self) -> IndexMetadata:
        return IndexMetadata(self._stored)

    def search(self, weighting: Weighting, queries: Sequence[Query], depth: int) -> list[Hits]:
        if not (method := self.manifest["methods"].get(key_of(weighting))):
            raise WordprintError(
                f"{self._connection.address} cannot search {weighting.field} by {weighting.name}: "
                "publish it again with `wordprint index --engine URL`."
            )
        route = route_for(weighting, method, self.metadata)
        holders = self.metadata.part(f"{weighting.field}_holders", Holders).people
        if min(depth, len(holders)) > MOST_HITS:
            raise WordprintError(f"A cluster lists at most {MOST_HITS:,} people: ask for fewer.")

        parts = [route.parts(query) for query in queries]
        found: dict[int, Hits] = {}
        size = min(depth + _SPARE_HITS, MOST_HITS)
        while waiting := [number for number in range(len(queries)) if number not in found]:
            answers = iter(self._shortlists(route, [part for each in waiting for part in parts[each]], size))
            for number in waiting:
                query, lists = queries[number], list(islice(answers, len(parts[number])))
                people = reduce(np.union1d, [each.people for each in lists], np.empty(0, np.intp))
                products = self._products(weighting, query, people)
                if np.count_nonzero(products > 0) < depth:
                    # Those who share no term with the query tie, and the lowest numbers come first.
                    people = np.union1d(people, holders[: depth + len(people)])
                    products = self._products(weighting, query, people)
                if size >= min(len(holders), MOST_HITS) or _is_enough(lists, size, people, products, depth):
                    found[number] = Hits.best(people, products + query.offset, depth)
            size = min(size * _WIDENING, MOST_HITS)
        return [found[number] for number in range(len(queries))]

    def scores(self, weighting: Weighting, queries: Sequence[Query], people: Indices) -> Floats:
        asked = np.concatenate([np.empty(0, np.int32), *(each.columns for each in queries)], dtype=np.int32)
        columns = np.unique(asked)
        rows = [(np.searchsorted(columns, query.columns), query.weights) for query in queries]
        weights = stack(rows, len(columns), np.float64)
        vectors = self._stored.person_vectors(weighting, people.tolist())
        products = np.array([weights @ vector.at(columns) for vector in vectors])
        return (products.reshape(len(people), len(queries)) + [query.offset for query in queries]).T

    def values(self, field: str, people: Indices, columns: Indices) -> Floats:
        wanted = columns.astype(np.int32)
        values = [row.at(wanted) for row in self._stored.rows(field, people.tolist())]
        return np.array(values, self.manifest["fields"][field]["dtype"]).reshape(len(people), len(columns))

    def vectors(self, name: str, people: Indices) -> NDArray[np.int8]:
        shape = self.manifest["vectors"][name]
        found = list(self._stored.vectors(name, people.tolist()))
        return np.array(found, shape["dtype"]).reshape(len(people), shape["width"])

    def _products(self, weighting: Weighting, query: Query, people: Indices) -> Floats:
        columns, weights = query.columns.astype(np.int32), query.weights.astype(np.float64)
        vectors = self._stored.person_vectors(weighting, people.tolist())
        return np.array([vector.at(columns) @ weights for vector in vectors], np.float64)

    def _shortlists(self, route: Route, parts: Sequence[Query], size: int) -> list[Hits]:
        header = orjson.dumps({"search_type": route.search_type})
        how = {
            "size": size,
            "sort": [{"_score": "desc"}, {"person": "asc"}],
            "stored_fields": "_none_",
            # Skipping hopeless documents costs more than it saves when a query has hundreds of terms.
            "track_total_hits": True,
        }

        def send(some: list[Query]) -> list[Json]:
            bodies = [orjson.dumps({"query": route.clause(part), **how}) for part in some]
            lines = [line for body in bodies for line in (header, body)]
            return self._connection.request("POST", f"/{self.manifest['index']}/_msearch", lines)["responses"]

        lists = []
        for some in in_batches(parts, _SEARCHES_AT_ONCE):
            for part, answer in zip(some, self._connection.batch(some, send, shard_fault), strict=True):
                scores, people = np.array([hit["sort"] for hit in answer["hits"]["hits"]]).reshape(-1, 2).T
                lists.append(Hits(people.astype(np.intp), route.products(scores, part)))
        return lists


def _is_enough(lists: Sequence[Hits], size: int, people: Indices, products: Floats, depth: int) -> bool:
    """Whether nobody outside the shortlists of a query's parts can be among its best `depth`.

    Such a person's score in the cluster is at most the sum of the full lists' last scores. Those who are
    on every list show how much exact score a point of the cluster's can be worth.
    """
    full = [each for each in lists if len(each.people) == size]
    if not full:
        return True
    rough, listings = np.zeros(len(people)), np.zeros(len(people))
    for each in lists:
        places = np.searchsorted(people, each.people)
        rough[places] += each.scores
        listings[places] += len(each.people) == size
    known = (listings == len(full)) & (rough != 0)
    if not known.any():
        return False
    ceiling = sum(each.scores[-1] for each in full) * (products[known] / rough[known]).max()
    return bool(np.sort(products)[-depth] > ceiling + _ROUNDING * abs(ceiling))


def on_one_version(
    connection: Connection, find: Callable[[], IndexManifest], work: Callable[[ClusterEngine], Result]
) -> Result:
    """Do some work on the version that `find` gives. If that is replaced meanwhile, start afresh."""
    for _ in range(_FRESH_STARTS):
        manifest = find()
        try:
            return work(ClusterEngine(connection, manifest))
        except ServerError as error:
            if error.status is None or versions.served(connection) == manifest:
                raise
    raise WordprintError(
        f"{connection.address} keeps being published anew: wait until it is quiet, or ask about less at once."
    )
