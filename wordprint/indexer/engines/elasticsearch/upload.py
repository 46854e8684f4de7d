"""Filling a new index on a server, which nobody reads until `backend.py` moves the alias to it."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

import numpy as np
import orjson
from scipy.sparse import csr_array

from wordprint.archive import Settings
from wordprint.errors import WordprintError
from wordprint.indexer.engines.elasticsearch import retrievers, schema
from wordprint.indexer.engines.elasticsearch.connection import Failure, Json, ServerConnection, ServerError
from wordprint.indexer.engines.elasticsearch.schema import IndexManifest, SparseRow, blob_id
from wordprint.indexer.engines.protocol import Index, Weighting
from wordprint.progress import Progress, step

_BULK_BYTES = 4 << 20
_MERGE_SECONDS = 3600

Document = tuple[str, Json]


class Upload:
    """An index, prepared to be searched by `weightings`."""

    def __init__(self, index: Index, weightings: Sequence[Weighting]) -> None:
        self._index = index
        self._rows = {field: matrix.tocsr() for field, matrix in index.fields.items()}

        self._methods: dict[str, schema.WeightingInfo] = {}
        self._retrievers: list[tuple[retrievers.Retriever, csr_array]] = []
        for weighting in weightings:
            field = index.fields[weighting.field]
            weighted = weighting.person_vectors(field)
            vectors = self._rows[weighting.field] if weighted is field else weighted.tocsr()
            method = self._methods[retrievers.key_of(weighting)] = schema.WeightingInfo(
                width=vectors.shape[1],
                longest=int(np.diff(vectors.indptr).max(initial=0)),
                signed=bool((vectors.data < 0).any()),
            )
            self._retrievers.append((retrievers.retriever_for(weighting, method, index.metadata), vectors))

        self._parts: dict[str, dict[str, Any]] = defaultdict(dict)
        for name, array in index.metadata.arrays.items():
            self._parts[name.partition(".")[0]][name] = array
        for name, rows in self._rows.items():
            # The people whose row is not empty, whom a search must list even if they match nothing.
            self._parts[f"{name}_holders"] = {f"{name}_holders.people": np.flatnonzero(np.diff(rows.indptr))}
        self._pages = {part: schema.pack_pages(arrays) for part, arrays in self._parts.items()}

    def send(
        self,
        connection: ServerConnection,
        edition: schema.Edition,
        layout: schema.ShardLayout,
        progress: Progress,
    ) -> IndexManifest:
        alias = connection.address.alias
        name = schema.index_name(alias, uuid.uuid4().hex[:12])
        manifest = IndexManifest(
            format=schema.FORMAT,
            index=name,
            alias=alias,
            edition=edition,
            layout=layout,
            parts={
                part: schema.PartInfo(arrays=list(arrays), pages=len(self._pages[part]))
                for part, arrays in self._parts.items()
            },
            fields={field: _shape(matrix) for field, matrix in self._rows.items()},
            vectors={kind: _shape(array) for kind, array in self._index.vectors.items()},
            methods=self._methods,
        )
        try:
            self._create(connection, manifest)
            sent = sum(_bulk(connection, name, batch) for batch in _batches(self._documents(progress)))
            with step(progress, "Finishing"):
                _finish(connection, name, sent)
        except BaseException:
            # A new connection gives up sooner. If this fails too, the next publication deletes the draft.
            with suppress(WordprintError), closing(ServerConnection(connection.address)) as fresh:
                fresh.request("DELETE", f"/{name}")
            raise
        return manifest

    def _create(self, connection: ServerConnection, manifest: IndexManifest) -> None:
        name, replicas = manifest["index"], manifest["layout"]["replicas"]
        settings = {
            "number_of_shards": manifest["layout"]["shards"],
            **({"auto_expand_replicas": "0-1"} if replicas is None else {"number_of_replicas": replicas}),
            "refresh_interval": "-1",
            "similarity": retrievers.similarities(self._index.metadata.part("settings", Settings)),
        }
        properties: Json = {"person": {"type": "integer"}, "blob": {"type": "binary"}}
        for retriever, _ in self._retrievers:
            properties = _merged(properties, retriever.mapping())
        body = {
            "settings": {"index": settings},
            "mappings": {"dynamic": "strict", "_meta": {"wordprint": manifest}, "properties": properties},
            "aliases": {schema.draft_alias(name): {}},
        }
        try:
            connection.request("PUT", f"/{name}", body)
        except ServerError as error:
            # The name is new, so only an attempt whose answer was lost can have taken it.
            if "resource_already_exists" not in str(error):
                raise

    def _documents(self, progress: Progress) -> Iterator[Document]:
        """People come before blobs, so that the documents that a search reads lie together."""
        people = range(max(rows.shape[0] for rows in self._rows.values()))
        texts = {each.field for each, _ in self._retrievers if isinstance(each, retrievers.TfIdfSimilarity)}
        for person in progress(people, "Publishing speakers"):
            document: Json = {"person": person}
            for field in texts:
                document[f"{field}_text"] = retrievers.as_text(SparseRow.of(self._rows[field], person))
            for retriever, vectors in self._retrievers:
                row = SparseRow.of(self._rows[retriever.field], person)
                if len(row.columns):
                    document |= retriever.document(row, SparseRow.of(vectors, person))
            yield f"person:{person}", document
        for person in progress(people, "Publishing their counts"):
            for field, rows in self._rows.items():
                yield blob_id("row", field, person), {"blob": schema.pack_row(SparseRow.of(rows, person))}
            for name, dense in self._index.vectors.items():
                if person < len(dense):
                    yield blob_id("vector", name, person), {"blob": schema.pack(dense[person].tobytes())}
        for part, pages in self._pages.items():
            for number, page in enumerate(pages):
                yield blob_id("metadata", part, number), {"blob": page}


def _shape(matrix: Any) -> schema.Shape:
    return schema.Shape(width=int(matrix.shape[1]), dtype=matrix.dtype.str)


def _merged(first: Json, second: Json) -> Json:
    return first | {
        name: _merged(first[name], value) if name in first and isinstance(value, dict) else value
        for name, value in second.items()
    }


def _batches(documents: Iterable[Document]) -> Iterator[list[bytes]]:
    batch: list[bytes] = []
    size = 0
    for id, source in documents:
        # A rewritten document would count twice in the term statistics, so a retry only creates.
        action = orjson.dumps({"create": {"_id": id}})
        item = action + b"\n" + orjson.dumps(source, option=orjson.OPT_NON_STR_KEYS)
        if batch and size + len(item) > _BULK_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += len(item)
    yield batch


def _bulk(connection: ServerConnection, index: str, batch: list[bytes]) -> int:
    def send(items: list[bytes]) -> list[Json]:
        # Through an alias, a draft that someone deleted is not silently made anew.
        path, wanted = f"/{schema.draft_alias(index)}/_bulk", "items.create.status,items.create.error"
        answer = connection.request("POST", path, items, require_alias="true", filter_path=wanted)
        return [item["create"] for item in answer["items"]]

    def fault(item: Json) -> Failure | None:
        return None if item["status"] in (201, 409) else Failure(item["status"], item)

    return len(connection.batch(batch, send, fault))


def _finish(connection: ServerConnection, index: str, sent: int) -> None:
    # A search looks up each of its thousand terms in every segment.
    connection.request("POST", f"/{index}/_refresh")
    connection.request("POST", f"/{index}/_forcemerge", seconds=_MERGE_SECONDS, max_num_segments="1")
    connection.request("POST", f"/{index}/_refresh")
    held = connection.request("GET", f"/{index}/_count")["count"]
    if held != sent:
        raise ServerError(
            f"{connection.address} holds {held:,} of the {sent:,} documents sent to it: "
            "check the cluster's health, and try again."
        )
