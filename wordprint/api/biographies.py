"""Adding biographies to an archive."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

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
        _listed(names), list(map(Path, _listed(paths))), everyone, language, contact, api_url, encoding
    )
    ledger = Ledger(archive.folder, replace=replace)
    gather(request, ledger, archive.progress)
    if ledger.report.changes:
        with archive.changing():
            pass  # the ledger has stored them; the index and the clusters now follow
    return ledger.report


def _listed(values: Iterable[Path | str] | Path) -> list[str]:
    """One name or path is not a list of its letters."""
    return [str(values)] if isinstance(values, str | Path) else list(map(str, values))
