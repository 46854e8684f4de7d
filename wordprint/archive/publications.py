"""The clusters to which an archive has been published. No secret is kept."""

from dataclasses import asdict, dataclass

from wordprint.archive.store import Store


@dataclass(frozen=True)
class Publication:
    folder: str
    """Where the archive was at the time. A copy of it elsewhere must not act on the cluster unasked."""
    revision: str | None
    """The store's revision that the cluster serves, or None if that is in doubt."""
    contents: list[str]
    """Digests of what this archive may have put there, by which it knows its own index."""


def publications(store: Store) -> dict[str, Publication]:
    return {url: Publication(**kept) for url, kept in store.document("publications").items()}


def note(store: Store, url: str, publication: Publication | None) -> None:
    """Keep or forget one."""
    kept = {each: asdict(was) for each, was in (publications(store) | {url: publication}).items() if was}
    with store.transaction(outdating=False):
        store.keep_document("publications", kept)
