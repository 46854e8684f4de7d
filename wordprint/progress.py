"""How long work reports its progress."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Progress(Protocol):
    """Yields the items of a job while showing how far it has come, as `tqdm` and `rich.progress.track` do."""

    def __call__(self, items: Sequence[Item], description: str, /) -> Iterable[Item]: ...


def silent(items: Sequence[Item], description: str, /) -> Iterable[Item]:
    return items


@contextmanager
def step(progress: Progress, description: str) -> Iterator[None]:
    """Report a job that has no parts to count."""
    for _ in progress([description], description):
        yield
