"""A server as a `Backend`.

Each version is an index of its own. It is filled under a draft alias, and nobody reads it until the alias
that is served moves to it.
"""

import hashlib
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain
from typing import Any, cast

import numpy as np
import orjson
from scipy.sparse import csr_array

from wordprint.archive import Settings
from wordprint.archive.passages import Excerpt
from wordprint.errors import WordprintError
from wordprint.indexer.cache import release
from wordprint.indexer.engines.elasticsearch import schema, text
from wordprint.indexer.engines.elasticsearch.connection import Address, Json, ServerConnection, ServerError
from wordprint.indexer.engines.elasticsearch.engine import ServerEngine
from wordprint.indexer.engines.elasticsearch.retrievers import Retriever, retriever_for, similarities
from wordprint.indexer.engines.elasticsearch.schema import FORMAT, IndexManifest, ShardLayout, SparseRow
from wordprint.indexer.engines.protocol import AsStored, Index, Weighting
from wordprint.parallel import Result
from wordprint.progress import Progress, silent, step

Weightings = Callable[[Index], Sequence[Weighting]]
"""The ways in which an index will be searched, which a server must know in advance."""

_RESTARTS = 3
_BULK_BYTES = 4 << 20
_MERGE_SECONDS = 3600


class _Upload:
    """An index as a server's documents, prepared to be searched by `weightings`."""

    def __init__(self, index: Index, weightings: Sequence[Weighting]) -> None:
        self._vectors = index.vectors
        self._rows = {field: matrix.tocsr() for field, matrix in index.fields.items()}

        self.retrievers: dict[Retriever, csr_array] = {}
        for weighting in weightings:
            if isinstance(weighting, AsStored):
                vectors = self._rows[weighting.field]
            else:
                vectors = weighting.person_vectors(index.fields[weighting.field]).tocsr()
            info = schema.WeightingInfo(
                width=vectors.shape[1],
                longest=int(np.diff(vectors.indptr).max(initial=0)),
                signed=bool((vectors.data < 0).any()),
            )
            self.retrievers[retriever_for(weighting, info, index.metadata)] = vectors

        parts: dict[str, dict[str, Any]] = defaultdict(dict)
        for name, array in index.metadata.arrays.items():
            parts[name.partition(".")[0]][name] = array
        for name, rows in self._rows.items():
            # The people whose row is not empty, whom a search must list even if they match nothing.
            parts[f"{name}_holders"][f"{name}_holders.people"] = np.flatnonzero(np.diff(rows.indptr))
        self._pages = {part: schema.pack_pages(arrays) for part, arrays in parts.items()}
        self.parts = {
            part: schema.PartInfo(arrays=list(parts[part]), pages=len(pages))
            for part, pages in self._pages.items()
        }

    def documents(self, progress: Progress) -> Iterator[tuple[str, Json]]:
        """People come before blobs, so that the documents that a search reads lie together."""
        people = range(max(rows.shape[0] for rows in self._rows.values()))
        for person in progress(people, "Publishing speakers"):
            document: Json = {"person": person}
            for retriever, vectors in self.retrievers.items():
                row = SparseRow.of(self._rows[retriever.field], person)
                if len(row.columns):
                    retriever.add_to(document, row, SparseRow.of(vectors, person))
            yield f"person:{person}", document
        for person in progress(people, "Publishing their counts"):
            for field, rows in self._rows.items():
                yield f"row:{field}:{person}", {"blob": schema.pack_row(SparseRow.of(rows, person))}
            for name, dense in self._vectors.items():
                if person < len(dense):
                    yield f"vector:{name}:{person}", {"blob": schema.pack(dense[person].tobytes())}
        for part, pages in self._pages.items():
            for number, page in enumerate(pages):
                yield f"metadata:{part}:{number}", {"blob": page}


class ServerBackend:
    def __init__(self, connection: ServerConnection, weightings: Weightings, progress: Progress) -> None:
        self._connection, self._weightings, self._progress = connection, weightings, progress
        self.address = connection.address
        self.served = self.served_now()
        """The version that was found or last written. A write fails if someone else has replaced it."""
        self.layout = self.served["layout"] if self.served else ShardLayout(shards=1, replicas=None)
        """That of the next write."""
        self.excerpts: Iterable[Excerpt] | None = None
        """The text that the next write is to send, if any."""

    def write(self, index: Index, revision: str) -> None:
        upload = _Upload(index, self._weightings(index))
        alias = self.address.alias
        name = f"{alias}-wordprint-{uuid.uuid4().hex[:12]}"
        manifest = IndexManifest(
            format=FORMAT,
            index=name,
            alias=alias,
            edition=_edition(index, revision),
            layout=self.layout,
            parts=upload.parts,
            fields=_shapes(index.fields),
            vectors=_shapes(index.vectors),
            methods={each.key: each.info for each in upload.retrievers},
            has_text=self.excerpts is not None,
        )
        try:
            self._create(manifest, upload, index.metadata.part("settings", Settings))
            self._fill(name, upload)
        except BaseException:
            # A new connection gives up sooner. If this fails too, the next publication deletes the draft.
            with suppress(WordprintError), closing(ServerConnection(self.address)) as fresh:
                fresh.request("DELETE", f"/{name}")
            raise
        self._swap(manifest)

    def latest(self) -> tuple[ServerEngine, str] | None:
        if not self.served:
            return None
        if (self.served["format"], self.served["edition"]["release"]) != (FORMAT, release()):
            raise WordprintError(
                f"{self.address} was published by another version of wordprint: use that version, "
                f"or publish the archive again with `wordprint index --engine {self.address}`."
            )
        return ServerEngine(self._connection, self.served), self.served["edition"]["revision"]

    def clear(self) -> None:
        for version in self._own(self._mappings(f"{self.address.alias}-wordprint-*")):
            self._connection.request("DELETE", f"/{version['index']}")
        self.served = None

    def serves(self, index: Index, revision: str) -> bool:
        """Whether a write would change nothing."""
        if not (it := self.served):
            return False
        wanted = FORMAT, _edition(index, revision), self.layout, set(index.fields), self.excerpts is not None
        return (
            it["format"],
            it["edition"],
            it["layout"],
            set(it["fields"]),
            bool(it.get("has_text")),
        ) == wanted

    def served_now(self) -> IndexManifest | None:
        """The version that readers get, if there is one. A name that is someone else's is an error."""
        own = self._own(mappings := self._mappings(self.address.alias))
        if len(own) != len(mappings) or len(own) > 1:
            raise WordprintError(
                f"{self.address} is an index that wordprint did not publish there, and it was left alone: "
                "end the URL with another name."
            )
        return own[0] if own else None

    def _create(self, manifest: IndexManifest, upload: _Upload, scoring: Settings) -> None:
        name, replicas = manifest["index"], self.layout["replicas"]
        settings = {
            "number_of_shards": self.layout["shards"],
            "refresh_interval": "-1",
            "similarity": similarities(scoring),
        }
        if replicas is None:
            settings["auto_expand_replicas"] = "0-1"
        else:
            settings["number_of_replicas"] = replicas
        properties: Json = {"person": {"type": "integer"}, "blob": {"type": "binary"}}
        properties |= text.MAPPING if self.excerpts is not None else {}
        for retriever in upload.retrievers:
            properties |= retriever.mapping()
        body = {
            "settings": {"index": settings},
            "mappings": {"dynamic": "strict", "_meta": {"wordprint": manifest}, "properties": properties},
            "aliases": {f"{name}-draft": {}},
        }
        try:
            self._connection.request("PUT", f"/{name}", body)
        except ServerError as error:
            # The name is new, so only an attempt whose answer was lost can have taken it.
            if "resource_already_exists" not in str(error):
                raise

    def _fill(self, name: str, upload: _Upload) -> None:
        sent, request = 0, self._connection.request
        # Through an alias, a draft that someone deleted is not silently made anew.
        path = f"/{name}-draft/_bulk"
        wanted = "items.create.status,items.create.error"
        for items in _bulks(chain(upload.documents(self._progress), text.documents(self.excerpts or ()))):
            sent += len(self._connection.batch(path, items, require_alias="true", filter_path=wanted))
        with step(self._progress, "Finishing"):
            # A search looks up each of its thousand terms in every segment.
            request("POST", f"/{name}/_refresh")
            request("POST", f"/{name}/_forcemerge", seconds=_MERGE_SECONDS, max_num_segments="1")
            request("POST", f"/{name}/_refresh")
        if (held := request("GET", f"/{name}/_count")["count"]) != sent:
            raise ServerError(
                f"{self.address} holds {held:,} of the {sent:,} documents sent to it: "
                "check the cluster's health, and try again."
            )

    def _swap(self, new: IndexManifest) -> None:
        """In one step, serve `new` and delete every other version, unless `served` has gone meanwhile."""
        alias, index = new["alias"], new["index"]
        actions: list[Json] = [
            # Only one index can be an alias's write index, so only one of two first publishers succeeds.
            {"add": {"index": index, "alias": alias, "is_write_index": True}},
            {"remove": {"index": index, "alias": f"{index}-draft"}},
        ]
        drafts = self._own(self._mappings(f"{alias}-wordprint-*-draft"))
        others = {each["index"] for each in [*drafts, self.served] if each} - {index}
        actions += [{"remove_index": {"index": other}} for other in sorted(others)]
        try:
            self._connection.request("POST", "/_aliases", {"actions": actions})
        except ServerError:
            if (now := self.served_now()) == self.served:
                raise
            # An attempt whose answer was lost may have succeeded.
            if not now or now["index"] != index:
                raise WordprintError(
                    f"Someone else published to {self.address} at the same time: try again."
                ) from None
        self.served = new

    def _mappings(self, pattern: str) -> Json:
        try:
            return self._connection.request("GET", f"/{pattern}/_mapping")
        except ServerError as error:
            if error.status == 404:
                return {}
            raise

    def _own(self, mappings: Json) -> list[IndexManifest]:
        own = []
        for name, index in mappings.items():
            match index:
                case {"mappings": {"_meta": {"wordprint": {"index": itself, "alias": alias} as manifest}}}:
                    if (itself, alias) == (name, self.address.alias):
                        own.append(cast(IndexManifest, manifest))
        return own


@contextmanager
def connect(
    address: Address, weightings: Weightings = lambda index: [], progress: Progress = silent
) -> Iterator[ServerBackend]:
    """It fails at once if the server is down, or the index's name is someone else's."""
    with closing(ServerConnection(address)) as connection:
        yield ServerBackend(connection, weightings, progress)


def with_engine(address: Address, work: Callable[[ServerEngine], Result]) -> Result:
    """Do some work on the version that is served. If that is replaced meanwhile, start again."""
    for _ in range(_RESTARTS):
        with connect(address) as server:
            if not (latest := server.latest()):
                raise WordprintError(
                    f"Nothing is published at {address}: check the index's name, "
                    f"or publish an archive with `wordprint index --engine {address}`."
                )
            try:
                return work(latest[0])
            except ServerError as error:
                if error.status is None or server.served_now() == server.served:
                    raise
    raise WordprintError(
        f"{address} keeps being published anew: wait until it is quiet, or ask about less at once."
    )


def contents_digest(index: Index) -> str:
    """The same for any archive made from the same recordings and biographies."""
    digest = hashlib.sha256()
    for name, array in sorted(index.metadata.arrays.items()):
        if name.startswith(("people.", "words.", "biographies.names", "biography_words.")):
            digest.update(array.tobytes())
    return digest.hexdigest()[:32]


def _edition(index: Index, revision: str) -> dict[str, str]:
    return {"release": release(), "revision": revision, "contents": contents_digest(index)}


def _shapes(matrices: Mapping[str, Any]) -> dict[str, schema.Shape]:
    return {name: schema.Shape(width=it.shape[1], dtype=it.dtype.str) for name, it in matrices.items()}


def _bulks(documents: Iterable[tuple[str, Json]]) -> Iterator[list[bytes]]:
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
