"""Putting an index into a cluster as a new version, which is served only once it is whole."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress

import orjson

from wordprint.errors import WordprintError
from wordprint.indexer.engines.elasticsearch import versions
from wordprint.indexer.engines.elasticsearch.connection import Connection, Failure, Json, ServerError
from wordprint.indexer.engines.elasticsearch.documents import Document, Documents
from wordprint.indexer.engines.elasticsearch.manifest import FORMAT, Edition, IndexManifest, ShardLayout
from wordprint.indexer.engines.protocol import Index, Weighting
from wordprint.progress import Progress, silent, step

_BULK_BYTES = 4 << 20
_MERGE_SECONDS = 3600


def upload(
    connection: Connection,
    index: Index,
    weightings: Sequence[Weighting],
    edition: Edition,
    layout: ShardLayout,
    *,
    replacing: IndexManifest | None,
    progress: Progress = silent,
) -> None:
    """Publish an index that can be searched by `weightings`, in place of the version now served."""
    documents = Documents(index, weightings)
    alias = connection.address.alias
    name = versions.name_of(alias, uuid.uuid4().hex[:12])
    manifest = IndexManifest(
        format=FORMAT,
        index=name,
        alias=alias,
        edition=edition,
        layout=layout,
        parts=documents.parts,
        fields=documents.fields,
        vectors=documents.vectors,
        methods=documents.methods,
    )
    try:
        _create(connection, manifest, documents)
        sent = sum(_send(connection, name, batch) for batch in _batches(_everything(documents, progress)))
        with step(progress, "Finishing"):
            _finish(connection, name, sent)
    except BaseException:
        # If this fails too, the next swap clears the draft away.
        with suppress(WordprintError), closing(Connection(connection.address)) as impatient:
            impatient.request("DELETE", f"/{name}")
        raise
    versions.swap(connection, replacing, manifest)


def _create(connection: Connection, manifest: IndexManifest, documents: Documents) -> None:
    name, replicas = manifest["index"], manifest["layout"]["replicas"]
    settings = {
        "number_of_shards": manifest["layout"]["shards"],
        **({"auto_expand_replicas": "0-1"} if replicas is None else {"number_of_replicas": replicas}),
        "refresh_interval": "-1",
        "similarity": documents.similarities,
    }
    mappings = {"dynamic": "strict", "_meta": {"wordprint": manifest}, "properties": documents.properties()}
    body = {
        "settings": {"index": settings},
        "mappings": mappings,
        "aliases": {versions.draft_alias(name): {}},
    }
    try:
        connection.request("PUT", f"/{name}", body)
    except ServerError as error:
        # The name is new, so only an attempt whose answer was lost can have taken it.
        if "resource_already_exists" not in str(error):
            raise


def _everything(documents: Documents, progress: Progress) -> Iterator[Document]:
    """People come before blobs, so that the documents that a search reads lie together."""
    people = range(documents.people)
    yield from map(documents.speaker, progress(people, "Publishing speakers"))
    for person in progress(people, "Publishing their counts"):
        yield from documents.blobs_of(person)
    yield from documents.metadata()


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


def _send(connection: Connection, index: str, batch: list[bytes]) -> int:
    def send(items: list[bytes]) -> list[Json]:
        # Through an alias, a draft that someone deleted is not silently made anew.
        answer = connection.request(
            "POST",
            f"/{versions.draft_alias(index)}/_bulk",
            items,
            require_alias="true",
            filter_path="items.create.status,items.create.error",
        )
        return [item["create"] for item in answer["items"]]

    def fault(item: Json) -> Failure | None:
        return None if item["status"] in (201, 409) else Failure(item["status"], item)

    return len(connection.batch(batch, send, fault))


def _finish(connection: Connection, index: str, sent: int) -> None:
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
