"""An index as a cluster's documents: one to search for each person, and blobs that are fetched by id."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wordprint.archive import Settings
from wordprint.indexer.engines.elasticsearch import blobs
from wordprint.indexer.engines.elasticsearch.blobs import SparseRow
from wordprint.indexer.engines.elasticsearch.connection import Json
from wordprint.indexer.engines.elasticsearch.manifest import (
    Holders,
    PartInfo,
    Shape,
    TermStatistics,
    WeightingInfo,
    route_for,
)
from wordprint.indexer.engines.elasticsearch.routes import TfIdfSimilarity, as_text, key_of, similarities
from wordprint.indexer.engines.protocol import Index, Weighting

Document = tuple[str, Json]


class Documents:
    def __init__(self, index: Index, weightings: Sequence[Weighting]) -> None:
        self._vectors = index.vectors
        self._rows = {field: matrix.tocsr() for field, matrix in index.fields.items()}
        self.people = max(matrix.shape[0] for matrix in index.fields.values())
        metadata = index.metadata.with_parts(
            **{
                f"{field}_holders": Holders(np.flatnonzero(np.diff(rows.indptr)))
                for field, rows in self._rows.items()
            },
            **{
                f"{each.field}_statistics": TermStatistics.of(index.fields[each.field])
                for each in weightings
                if each.name == "bm25"
            },
        )
        self.similarities = similarities(metadata.part("settings", Settings))
        self.fields = {field: _shape(matrix) for field, matrix in index.fields.items()}
        self.vectors = {name: _shape(array) for name, array in index.vectors.items()}

        self.methods: dict[str, WeightingInfo] = {}
        self._routes = []
        for weighting in weightings:
            field = index.fields[weighting.field]
            weighted = weighting.person_vectors(field)
            vectors = self._rows[weighting.field] if weighted is field else weighted.tocsr()
            method = WeightingInfo(
                width=vectors.shape[1],
                longest=int(np.diff(vectors.indptr).max(initial=0)),
                signed=bool((vectors.data < 0).any()),
            )
            self.methods[key_of(weighting)] = method
            self._routes.append((route_for(weighting, method, metadata), vectors))
        self._texts = {route.field for route, _ in self._routes if isinstance(route, TfIdfSimilarity)}

        parts: dict[str, dict[str, NDArray[Any]]] = defaultdict(dict)
        for name, array in metadata.arrays.items():
            parts[name.partition(".")[0]][name] = array
        self._pages = {part: blobs.pack_pages(arrays) for part, arrays in parts.items()}
        self.parts = {
            part: PartInfo(arrays=list(parts[part]), pages=len(self._pages[part])) for part in parts
        }

    def properties(self) -> Json:
        properties: Json = {"person": {"type": "integer"}, "blob": {"type": "binary"}}
        for route, _ in self._routes:
            properties = _merged(properties, route.mapping())
        return properties

    def speaker(self, person: int) -> Document:
        document: Json = {"person": person}
        for field in self._texts:
            document[f"{field}_text"] = as_text(_row(self._rows[field], person))
        for route, vectors in self._routes:
            row = _row(self._rows[route.field], person)
            if len(row.columns):
                document |= route.document(row, _row(vectors, person))
        return f"person:{person}", document

    def blobs_of(self, person: int) -> Iterator[Document]:
        for field, rows in self._rows.items():
            yield blobs.row_id(field, person), {"blob": blobs.pack_row(_row(rows, person))}
        for name, vectors in self._vectors.items():
            if person < len(vectors):
                yield blobs.vector_id(name, person), {"blob": blobs.pack(vectors[person].tobytes())}

    def metadata(self) -> Iterator[Document]:
        for part, pages in self._pages.items():
            for number, page in enumerate(pages):
                yield blobs.page_id(part, number), {"blob": page}


def _row(rows: csr_array, person: int) -> SparseRow:
    first, stop = rows.indptr[person : person + 2]
    return SparseRow(rows.indices[first:stop], rows.data[first:stop])


def _shape(matrix: Any) -> Shape:
    return Shape(width=int(matrix.shape[1]), dtype=matrix.dtype.str)


def _merged(first: Json, second: Json) -> Json:
    return first | {
        name: _merged(first[name], value) if name in first and isinstance(value, dict) else value
        for name, value in second.items()
    }
