"""Who may write to an archive, and when."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wordprint.archive.store import STORE_FILE, Store
from wordprint.errors import WordprintError

_WRITER_WAIT_SECONDS = 600


@contextmanager
def writing(folder: Path, *, create: bool = False) -> Iterator[Store]:
    """The store, for one writer at a time."""
    from filelock import FileLock, Timeout

    try:
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        else:
            Store.require(folder)
        with (
            FileLock(folder / "writer.lock", timeout=_WRITER_WAIT_SECONDS),
            Store.open(folder, create=create) as store,
        ):
            yield store
    except Timeout:
        raise WordprintError(
            f"Another wordprint is still writing to {folder}: try again when it has finished."
        ) from None
    except OSError as error:
        raise WordprintError(
            f"Cannot write to {folder} ({error.strerror or error}): "
            "check that it is a folder that you may write to, and that the disk has room."
        ) from error


@contextmanager
def beside_the_writer(folder: Path, *, create: bool = False) -> Iterator[Store]:
    """The store, for a quick change that must not wait for a rebuild. The writer will notice it."""
    if create and not (folder / STORE_FILE).is_file():
        with writing(folder, create=True):
            pass
    with Store.open(folder) as store:
        yield store
