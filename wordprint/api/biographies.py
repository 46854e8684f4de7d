"""Adding biographies to an archive."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from wordprint.archive import Store
from wordprint.arguments import several

if TYPE_CHECKING:
    from wordprint.api.archive import Archive
    from wordprint.crossmedia.wikipedia.keeping import Gathered


def add_biographies(
    archive: "Archive",
    names: Iterable[str] = (),
    *,
    paths: Iterable[Path | str] = (),
    everyone: bool = False,
    language: str | None = None,
    contact: str | None = None,
    api_url: str | None = None,
    replace: bool = False,
    encoding: str | None = None,
) -> "Gathered":
    """Add the biographies of `names`, each `NAME` or `NAME=TITLE`, and of `everyone` in the archive.

    They come from the files at `paths` (all of their people, if nobody is named), else from Wikipedia, which
    wants a `contact`. Whatever is found is kept; the report has the doubts and failures.
    """
    from wordprint.crossmedia.wikipedia.gathering import Request, gather
    from wordprint.crossmedia.wikipedia.ledger import Ledger

    request = Request(
        several(names), list(map(Path, several(paths))), everyone, language, contact, api_url, encoding
    )
    ledger = Ledger(archive.folder, replace=replace)
    gather(request, ledger, archive.progress)
    if Store.exists(archive.folder):  # also with nothing new, as an interrupted run may have stored them
        with archive.changing():
            pass  # the ledger has stored them; the index and the clusters now follow
    return ledger.report
