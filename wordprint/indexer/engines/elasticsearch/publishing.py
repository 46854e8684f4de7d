"""Keeping clusters in step with an archive, and reading from them."""

import hashlib
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from wordprint.archive import Store
from wordprint.archive.publications import Publication, note, publications
from wordprint.errors import WordprintError
from wordprint.indexer.builder import IndexBuilder
from wordprint.indexer.cache import release
from wordprint.indexer.engines.elasticsearch import versions
from wordprint.indexer.engines.elasticsearch.address import Address
from wordprint.indexer.engines.elasticsearch.connection import Connection, ServerError
from wordprint.indexer.engines.elasticsearch.engine import ClusterEngine, Result, on_one_version
from wordprint.indexer.engines.elasticsearch.manifest import FORMAT, Edition, IndexManifest, ShardLayout
from wordprint.indexer.engines.elasticsearch.upload import upload
from wordprint.indexer.engines.protocol import Index, Weighting
from wordprint.progress import Progress

_MOST_SHARDS = 1024


@dataclass(frozen=True)
class PublishOptions:
    """What is not given stays as the cluster has it."""

    shards: int | None = None
    replicas: int | None = None
    topics: bool = False
    """Whether to train and publish the topic model that the `lda` method needs."""
    overwrite: bool = False
    """Whether to replace what another archive, or a newer copy of this one, has published."""

    def __post_init__(self) -> None:
        if self.shards is not None and not 1 <= self.shards <= _MOST_SHARDS:
            raise WordprintError(f"shards is {self.shards}, but must be from 1 to {_MOST_SHARDS}.")
        if self.replicas is not None and self.replicas < 0:
            raise WordprintError(f"replicas is {self.replicas}, but must be 0 or more.")


def check_reach(address: Address) -> None:
    """Fail before any long work if the cluster is down, or the index's name is taken."""
    with closing(Connection(address)) as connection:
        versions.served(connection)


def consult(address: Address, work: Callable[[ClusterEngine], Result]) -> Result:
    """Do some work on the index that a cluster serves."""

    def find() -> IndexManifest:
        manifest = versions.served(connection)
        if not manifest:
            raise WordprintError(
                f"Nothing is published at {address}: check the index's name, "
                f"or publish an archive with `wordprint index --engine {address}`."
            )
        if (manifest["format"], manifest["edition"]["release"]) != (FORMAT, release()):
            raise WordprintError(
                f"{address} was published by another version of wordprint: use that version, "
                f"or publish the archive again with `wordprint index --engine {address}`."
            )
        return manifest

    with closing(Connection(address)) as connection:
        return on_one_version(connection, find, work)


class Publisher:
    """Its methods are called inside `writing`, which holds the archive's lock."""

    def __init__(
        self,
        folder: Path,
        builder: IndexBuilder,
        progress: Progress,
        weightings: Callable[[Index], list[Weighting]],
    ) -> None:
        self._weightings = weightings
        self._folder, self._builder, self._progress = folder, builder, progress

    def claim(self, store: Store, address: Address) -> None:
        """Before a change, make sure that the cluster will take it."""
        with closing(Connection(address)) as connection:
            served = versions.served(connection)
        if served:
            _require_own(served, address, store, self._builder.refresh(store))
            note(
                store,
                address.url,
                Publication(self._place, served["edition"]["revision"], [served["edition"]["contents"]]),
            )

    def publish(self, store: Store, address: Address, options: PublishOptions) -> None:
        with closing(Connection(address)) as connection:
            self._publish(store, connection, versions.served(connection), options)

    def follow(self, store: Store, named: Address | None, *, erasing: bool = False) -> None:
        """Carry a change to the named cluster, and to every other that this folder was published to."""
        addresses, failures = {named.url: named} if named else {}, []
        for url, publication in publications(store).items():
            if publication.folder == self._place and url not in addresses:
                addresses[url] = _remembered(url, named)
            elif erasing and url not in addresses:
                failures.append(
                    f"The archive was changed, but {url} still serves what was erased, as it was published "
                    f"from {publication.folder}. If the archive has moved here, run "
                    f"`wordprint index --engine {url}`. If this is a copy, erase in the original too."
                )
        for address in addresses.values():
            try:
                with closing(Connection(address)) as connection:
                    if (served := versions.served(connection)) or address is named:
                        self._publish(store, connection, served, PublishOptions())
                    else:
                        note(store, address.url, None)
            except WordprintError as error:
                failures.append(
                    f"The archive was changed, but {address} still serves what it held before. {error} "
                    f"Then run `wordprint index --engine {address}`."
                )
        if failures:
            raise WordprintError("\n".join(failures))

    def withdraw(self, store: Store, address: Address) -> None:
        """Delete the archive's index from a cluster. A cluster that has gone for good is forgotten too."""
        try:
            with closing(Connection(address)) as connection:
                served = versions.served(connection)
                if served and not _is_own(served, store, self._builder.refresh(store)):
                    note(store, address.url, None)
                    raise WordprintError(f"{address} serves another archive, so it was left alone.")
                versions.delete_all(connection)
        except ServerError as error:
            if error.status is not None:
                raise
            note(store, address.url, None)
            raise WordprintError(
                f"{error} The archive has forgotten that cluster: if it comes back, run this again."
            ) from None
        note(store, address.url, None)

    def _publish(
        self,
        store: Store,
        connection: Connection,
        served: IndexManifest | None,
        options: PublishOptions,
    ) -> None:
        url = connection.address.url
        index = self._builder.refresh(store)
        if served and not options.overwrite:
            _require_own(served, connection.address, store, index)
        if options.topics or (served and "topics" in served["fields"]):
            index = self._builder.refresh(store, topics=True)
        edition = Edition(release=release(), revision=store.revision, contents=_contents(index))
        was = served["layout"] if served else ShardLayout(shards=1, replicas=None)
        layout = ShardLayout(
            shards=options.shards or was["shards"],
            replicas=was["replicas"] if options.replicas is None else options.replicas,
        )
        wanted = FORMAT, edition, layout, set(index.fields)
        if options.overwrite or not served or _state(served) != wanted:
            # Noted first: a run that dies just after the swap must still know its own index.
            either = [edition["contents"], *([served["edition"]["contents"]] if served else [])]
            note(store, url, Publication(self._place, None, either[:1] if options.overwrite else either))
            upload(
                connection,
                index,
                self._weightings(index),
                edition,
                layout,
                replacing=served,
                progress=self._progress,
            )
        note(store, url, Publication(self._place, store.revision, [edition["contents"]]))

    @property
    def _place(self) -> str:
        return str(self._folder.resolve())


def clusters(store: Store) -> dict[str, bool]:
    """Where the archive has been published, and whether that is up to date."""
    return {url: each.revision == store.revision for url, each in publications(store).items()}


def _remembered(url: str, named: Address | None) -> Address:
    """A login that was given for the named cluster goes to no other server."""
    address = Address.parse(url)
    if not named:
        return address
    return replace(address, authorization=named.authorization if address.nodes == named.nodes else None)


def _require_own(served: IndexManifest, address: Address, store: Store, index: Index) -> None:
    if not _is_own(served, store, index):
        raise WordprintError(
            f"{address} serves another archive, or a newer copy of this one: end the URL with another "
            f"name, or replace what it serves with `wordprint index --engine {address} --overwrite`."
        )


def _is_own(served: IndexManifest, store: Store, index: Index) -> bool:
    known = {digest for each in publications(store).values() for digest in each.contents}
    return served["edition"]["contents"] in {*known, _contents(index)}


def _contents(index: Index) -> str:
    """The same for any archive made from the same recordings and biographies."""
    digest = hashlib.sha256()
    for name, array in sorted(index.metadata.arrays.items()):
        if name.startswith(("people.", "words.", "biographies.names", "biography_words.")):
            digest.update(array.tobytes())
    return digest.hexdigest()[:32]


def _state(served: IndexManifest) -> tuple[int, Edition, ShardLayout, set[str]]:
    return served["format"], served["edition"], served["layout"], set(served["fields"])
