"""What a published index says of itself, in its mapping's `_meta`."""

from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from wordprint.archive import Settings
from wordprint.indexer.engines.elasticsearch import routes
from wordprint.indexer.engines.protocol import Weighting
from wordprint.indexer.metadata import IndexMetadata

FORMAT = 1


class Edition(TypedDict):
    """Which index this is, in the publisher's terms."""

    release: str
    revision: str
    contents: str


class ShardLayout(TypedDict):
    shards: int
    replicas: int | None
    """None for one replica if there is a second node."""


class Shape(TypedDict):
    width: int
    dtype: str


class PartInfo(TypedDict):
    arrays: list[str]
    pages: int


class WeightingInfo(TypedDict):
    width: int
    longest: int
    """The most values in one person's vector."""
    signed: bool


class IndexManifest(TypedDict):
    format: int
    index: str
    """A copy of the index under another name is someone else's."""
    alias: str
    edition: Edition
    layout: ShardLayout
    parts: dict[str, PartInfo]
    fields: dict[str, Shape]
    vectors: dict[str, Shape]
    methods: dict[str, WeightingInfo]


@dataclass(frozen=True)
class Holders:
    """The people whose row of a field is not empty: a part of the metadata that only this engine reads."""

    people: NDArray[Any]


@dataclass(frozen=True)
class TermStatistics:
    """What Lucene will have counted in a field of counts."""

    document_counts: NDArray[Any]
    documents: int
    mean_length: float

    @classmethod
    def of(cls, counts: csc_array) -> "TermStatistics":
        documents = int(np.count_nonzero(np.bincount(counts.indices)))
        total = float(counts.data.sum(dtype=np.float64))
        return cls(np.diff(counts.indptr), documents, total / max(documents, 1))


def route_for(weighting: Weighting, method: WeightingInfo, metadata: IndexMetadata) -> routes.Route:
    key, field = routes.key_of(weighting), weighting.field
    if weighting.name == "tfidf":
        return routes.TfIdfSimilarity(key, field)
    if weighting.name == "bm25":
        terms = metadata.part(f"{field}_statistics", TermStatistics)
        return routes.Bm25Similarity(key, field, metadata.part("settings", Settings), **vars(terms))
    if method["signed"]:
        return routes.ScriptedProduct(key, field, method["width"])
    return routes.RankFeatures(key, field, method["longest"])
