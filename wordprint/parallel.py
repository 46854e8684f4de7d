"""Work on all the cores. A job must change nothing in memory, and use no open file or connection.

Threads would wait for each other's Python, and new processes would each have to be sent an index. So the
workers are forked, which is safe only on Linux and from a program with one thread. Elsewhere there are none.
What a worker fails to deliver is done by the caller, so an error is raised just as it would be without them.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection, Pipe, wait
from typing import TypeVar

from wordprint.progress import Item, Progress

Result = TypeVar("Result")

_MOST_WORKERS = 8
_ITEMS_WORTH_A_WORKER = 12


def in_parallel(
    job: Callable[[Item], Result], items: Sequence[Item], progress: Progress, description: str
) -> list[Result]:
    """The job's result for each item."""
    count = min(_spare_cores(), _MOST_WORKERS, len(items) // _ITEMS_WORTH_A_WORKER)
    if count < 2:
        return list(map(job, progress(items, description)))
    results = {0: job(items[0])}  # what the job prepares on first use, the workers then share
    with ExitStack() as stack:
        pipes: list[Connection] = []
        with suppress(OSError):
            for first in range(1, count + 1):
                share = ((place, job(items[place])) for place in range(first, len(items), count))
                pipes.append(stack.enter_context(_worker(share, pipes)))
        for place in progress(range(len(items)), description):
            while place not in results and pipes:
                results.update(_received(pipes))
            if place not in results:
                results[place] = job(items[place])
    return [results[place] for place in range(len(items))]


@contextmanager
def meanwhile(job: Callable[[], Result], *, is_worthwhile: bool = True) -> Iterator[Callable[[], Result]]:
    """Start a job beside the caller's own work. What is yielded waits for its result."""
    with ExitStack() as stack:
        pipes: list[Connection] = []
        if is_worthwhile and _spare_cores() > 1:
            with suppress(OSError):
                pipes.append(stack.enter_context(_worker(((0, each()) for each in [job]), [])))

        def result() -> Result:
            delivered: dict[int, Result] = dict(_received(pipes)) if pipes else {}
            return delivered[0] if delivered else job()

        yield result


def _spare_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" and threading.active_count() == 1 else 0


@contextmanager
def _worker(share: Iterator[object], other_pipes: Sequence[Connection]) -> Iterator[Connection]:
    """A process that sends back its share. If this one is killed, it ends when it next tries to."""
    receiver, sender = Pipe(duplex=False)
    with receiver:
        with sender:
            if not (process := os.fork()):
                try:
                    for pipe in (receiver, *other_pipes):
                        pipe.close()
                    for result in share:
                        sender.send(result)
                finally:
                    os._exit(0)
        try:
            yield receiver
        finally:
            with suppress(ProcessLookupError, ChildProcessError):  # a host program may reap its children
                os.kill(process, signal.SIGKILL)
                os.waitpid(process, 0)


def _received(pipes: list[Connection]) -> Iterator[tuple[int, Result]]:
    """What has come through some pipes. Those that have ended are dropped from the list."""
    ready = wait(pipes)
    for pipe in [each for each in pipes if each in ready]:
        try:
            yield pipe.recv()
        except (EOFError, OSError):
            pipes.remove(pipe)
