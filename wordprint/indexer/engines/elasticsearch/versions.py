"""The versions of an index in a cluster, and the alias that points to the one being served."""

from typing import cast

from wordprint.errors import WordprintError
from wordprint.indexer.engines.elasticsearch.connection import Connection, Json, ServerError
from wordprint.indexer.engines.elasticsearch.manifest import IndexManifest


def name_of(alias: str, version: str) -> str:
    return f"{alias}-wordprint-{version}"


def served(connection: Connection) -> IndexManifest | None:
    """The version that readers get, if there is one. A name that is someone else's is an error."""
    alias = connection.address.alias
    mappings = _mappings(connection, alias)
    own = _own(mappings, alias)
    if len(own) != len(mappings) or len(own) > 1:
        raise WordprintError(
            f"{connection.address} is an index that wordprint did not publish there, and it was left alone: "
            "end the URL with another name."
        )
    return own[0] if own else None


def swap(connection: Connection, old: IndexManifest | None, new: IndexManifest) -> None:
    """In one step, serve `new` and delete every other version. If `old` has gone meanwhile, do nothing."""
    alias, index = new["alias"], new["index"]
    actions: list[Json] = [
        # Only one index can be an alias's write index, so only one of two first publishers succeeds.
        {"add": {"index": index, "alias": alias, "is_write_index": True}},
        {"remove": {"index": index, "alias": draft_alias(index)}},
    ]
    others = {*_drafts(connection), *([old["index"]] if old else [])} - {index}
    actions += [{"remove_index": {"index": other}} for other in sorted(others)]
    try:
        connection.request("POST", "/_aliases", {"actions": actions})
    except ServerError:
        now = served(connection)
        if now == old:
            raise
        # An attempt whose answer was lost may have succeeded.
        if not now or now["index"] != index:
            raise WordprintError(
                f"Someone else published to {connection.address} at the same time: try again."
            ) from None


def delete_all(connection: Connection) -> None:
    alias = connection.address.alias
    for version in _own(_mappings(connection, name_of(alias, "*")), alias):
        connection.request("DELETE", f"/{version['index']}")


def draft_alias(index: str) -> str:
    """A version has this second name until it is served."""
    return f"{index}-draft"


def _drafts(connection: Connection) -> list[str]:
    alias = connection.address.alias
    return [each["index"] for each in _own(_mappings(connection, draft_alias(name_of(alias, "*"))), alias)]


def _mappings(connection: Connection, pattern: str) -> Json:
    try:
        return connection.request("GET", f"/{pattern}/_mapping")
    except ServerError as error:
        if error.status == 404:
            return {}
        raise


def _own(mappings: Json, alias: str) -> list[IndexManifest]:
    own = []
    for name, index in mappings.items():
        match index:
            case {"mappings": {"_meta": {"wordprint": {"index": itself, "alias": served_as} as manifest}}}:
                if (itself, served_as) == (name, alias):
                    own.append(cast(IndexManifest, manifest))
    return own
