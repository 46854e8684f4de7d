"""Keeping clusters in step with an archive, and reading from them."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from wordprint.api.shelf import release
from wordprint.api.upkeep import Upkeep
from wordprint.archive import Settings, Store
from wordprint.archive.publications import Publication, note, publications
from wordprint.errors import WordprintError
from wordprint.indexer.cluster import versions
from wordprint.indexer.cluster.address import Address
from wordprint.indexer.cluster.connection import ClusterError, Connection
from wordprint.indexer.cluster.engine import ClusterEngine, Result, on_one_version
from wordprint.indexer.cluster.manifest import FORMAT, Edition, Layout, Manifest
from wordprint.indexer.cluster.upload import upload
from wordprint.indexer.engine import AsStored, Index, Weighting
from wordprint.progress import Progress
from wordprint.query.scorers import SCORERS, scorer_for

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


def weightings(index: Index) -> list[Weighting]:
    """Every way in which a query may search the index. A cluster must know them in advance."""
    settings = index.catalogue.part("settings", Settings)
    methods = [method for method in SCORERS if method != "lda" or "topics" in index.fields]
    scorers = [scorer_for(method, index.catalogue, settings) for method in methods]
    if index.catalogue.has("biographies"):
        scorers += [
            scorer_for(each, index.catalogue, settings, "biography_words")
            for each in SCORERS
            if each != "lda"
        ]
    scored = {scorer.field for scorer in scorers}
    return [*(AsStored(field) for field in index.fields if field not in scored), *scorers]


def check_reach(address: Address) -> None:
    """Fail before any long work if the cluster is down, or the index's name is taken."""
    with Connection(address) as connection:
        versions.served(connection)


def consult(address: Address, work: Callable[[ClusterEngine], Result]) -> Result:
    """Do some work on the index that a cluster serves."""

    def find() -> Manifest:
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

    with Connection(address) as connection:
        return on_one_version(connection, find, work)


class Publisher:
    """Its methods are called inside `writing`, which holds the archive's lock."""

    def __init__(self, folder: Path, upkeep: Upkeep, progress: Progress) -> None:
        self._folder, self._upkeep, self._progress = folder, upkeep, progress

    def claim(self, store: Store, address: Address) -> None:
        """Before a change, make sure that the cluster will take it."""
        with Connection(address) as connection:
            served = versions.served(connection)
        if served:
            _require_own(served, address, store, self._upkeep.refresh(store))
            note(
                store,
                address.url,
                Publication(self._place, served["edition"]["revision"], [served["edition"]["contents"]]),
            )

    def publish(self, store: Store, address: Address, options: PublishOptions) -> None:
        with Connection(address) as connection:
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
                with Connection(address) as connection:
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
            with Connection(address) as connection:
                served = versions.served(connection)
                if served and not _is_own(served, store, self._upkeep.refresh(store)):
                    note(store, address.url, None)
                    raise WordprintError(f"{address} serves another archive, so it was left alone.")
                versions.delete_all(connection)
        except ClusterError as error:
            if error.status is not None:
                raise
            note(store, address.url, None)
            raise WordprintError(
                f"{error} The archive has forgotten that cluster: if it comes back, run this again."
            ) from None
        note(store, address.url, None)

    def _publish(
        self, store: Store, connection: Connection, served: Manifest | None, options: PublishOptions
    ) -> None:
        url = connection.address.url
        index = self._upkeep.refresh(store)
        if served and not options.overwrite:
            _require_own(served, connection.address, store, index)
        if options.topics or (served and "topics" in served["fields"]):
            index = self._upkeep.refresh(store, topics=True)
        edition = Edition(release=release(), revision=store.revision, contents=_contents(index))
        was = served["layout"] if served else Layout(shards=1, replicas=None)
        layout = Layout(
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
                weightings(index),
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


def _require_own(served: Manifest, address: Address, store: Store, index: Index) -> None:
    if not _is_own(served, store, index):
        raise WordprintError(
            f"{address} serves another archive, or a newer copy of this one: end the URL with another "
            f"name, or replace what it serves with `wordprint index --engine {address} --overwrite`."
        )


def _is_own(served: Manifest, store: Store, index: Index) -> bool:
    known = {digest for each in publications(store).values() for digest in each.contents}
    return served["edition"]["contents"] in {*known, _contents(index)}


def _contents(index: Index) -> str:
    """The same for any archive made from the same recordings and biographies."""
    digest = hashlib.sha256()
    for name, array in sorted(index.catalogue.arrays.items()):
        if name.startswith(("people.", "words.", "biographies.names", "biography_words.")):
            digest.update(array.tobytes())
    return digest.hexdigest()[:32]


def _state(served: Manifest) -> tuple[int, Edition, Layout, set[str]]:
    return served["format"], served["edition"], served["layout"], set(served["fields"])
