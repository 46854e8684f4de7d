"""Who may read or write an archive, and when."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wordprint.archive import schema
from wordprint.archive.store import STORE_FILE, Store
from wordprint.archive.waiting import ATTEMPT_SECONDS, attempts
from wordprint.errors import cannot_write


@contextmanager
def reading(folder: Path) -> Iterator[Store]:
    """One state of the store, for several queries. Nobody can commit meanwhile."""
    with Store.open(folder) as store, store.sql.transaction("DEFERRED"):
        yield store


@contextmanager
def writing(folder: Path, *, create: bool = False) -> Iterator[Store]:
    """The store, for one writer at a time."""
    try:
        if create:
            _create(folder)
        with Store.open(folder):
            pass  # a store that is refused gets no lock file
        with _lock(folder), Store.open(folder) as store:
            yield store
    except OSError as error:
        raise cannot_write(folder, error) from error


@contextmanager
def beside_the_writer(folder: Path, *, create: bool = False) -> Iterator[Store]:
    """The store, for a quick change that must not wait for a rebuild. The writer will notice it."""
    if create and not Store.exists(folder):
        with writing(folder, create=True):
            pass
    with Store.open(folder) as store:
        yield store


def _create(folder: Path) -> None:
    if not Store.exists(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with _lock(folder):
            if not Store.exists(folder):
                schema.create(folder / STORE_FILE)


@contextmanager
def _lock(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(folder / "writer.lock", timeout=ATTEMPT_SECONDS)
    for _ in attempts(folder):
        with suppress(Timeout):
            held = lock.acquire()
            break
    with held:
        yield
