"""Work on all the cores. A job must change nothing in memory, and use no open file or connection.

Threads would wait for each other's Python, and new processes would each have to be sent an index. So the
workers are forked, which is safe only on Linux and from a program with one thread. Elsewhere there are none.
A job's error is raised in the caller. If a worker cannot start, or is killed, the caller does its work.
"""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

from wordprint.progress import Item, Progress

Result = TypeVar("Result")

_MOST_WORKERS = 8
_ITEMS_WORTH_A_WORKER = 12
_BATCH = 4
_PR_SET_PDEATHSIG = 1
_job: Callable[..., Any]
"""A worker's job. It is inherited, as a closure cannot be pickled."""


def in_parallel(
    job: Callable[[Item], Result], items: Sequence[Item], progress: Progress, description: str
) -> list[Result]:
    """The job's result for each item."""
    count = min(_spare_cores(), _MOST_WORKERS, len(items) // _ITEMS_WORTH_A_WORKER)
    if count < 2:
        return list(map(job, progress(items, description)))

    def batch(first: int) -> list[Result]:
        return list(map(job, items[first : first + _BATCH]))

    results, futures = [job(items[0])], {}  # what the job prepares on first use, the workers then share
    with ExitStack() as stack:
        with _forking(stack):
            fork = multiprocessing.get_context("fork")
            pool = ProcessPoolExecutor(count, fork, _start_worker, (os.getpid(), batch))
            stack.callback(pool.shutdown, cancel_futures=True)
            futures = {first: pool.submit(_run_job, first) for first in range(1, len(items), _BATCH)}
        for place in progress(range(len(items)), description):
            if place in futures and not isinstance(futures[place].exception(), BrokenExecutor):
                results += futures[place].result()
            elif place == len(results):
                results += batch(place)
    return results


@contextmanager
def meanwhile(job: Callable[[], Result], *, is_worthwhile: bool = True) -> Iterator[Callable[[], Result]]:
    """Start a job beside the caller's own work. What is yielded waits for its result.

    This is no pool, because a pool's threads would keep the caller from forking for its own work.
    """
    if not is_worthwhile or _spare_cores() < 2:
        yield job
        return
    parent, (receiver, sender) = os.getpid(), multiprocessing.Pipe(duplex=False)

    def work() -> None:
        _start_worker(parent, job)
        try:
            sender.send(job())
        except Exception as error:
            error.add_note(traceback.format_exc())
            sender.send(error)

    def result() -> Result:
        try:
            outcome = receiver.recv()
        except (EOFError, OSError):
            return job()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    with receiver, ExitStack() as stack:
        with _forking(stack), sender:
            multiprocessing.get_context("fork").Process(target=work).start()
        yield result


def _spare_cores() -> int:
    may_fork = threading.active_count() == 1 and not multiprocessing.current_process().daemon
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" and may_fork else 0


@contextmanager
def _forking(stack: ExitStack) -> Iterator[None]:
    """Workers started in here leave Ctrl-C to the caller, and end with the stack."""
    others, cleanup = multiprocessing.active_children(), stack.enter_context(ExitStack())
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        with suppress(OSError, NotImplementedError, BrokenExecutor):  # no room for processes or semaphores
            yield
    finally:
        for worker in set(multiprocessing.active_children()).difference(others):
            cleanup.callback(worker.join)
            cleanup.callback(worker.kill)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_worker(parent: int, job: Callable[..., Any]) -> None:
    """Linux is asked to kill the worker when its parent ends, or it would wait for work for ever."""
    global _job
    _job = job
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)


def _run_job(first: int) -> Any:
    return _job(first)
