import os
import signal
import sys
import threading

import pytest

from tests.shows import anonymous, episode
from wordprint import Archive
from wordprint.indexer import builder, documents
from wordprint.parallel import in_parallel, meanwhile
from wordprint.progress import silent

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks workers")
ITEMS = range(60)


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2})
    monkeypatch.setattr(threading, "active_count", lambda: 1)  # other tests leave idle servers behind


def run(job):
    return in_parallel(job, ITEMS, silent, "")


def test_results_come_in_order_from_workers_that_are_then_gone():
    items, processes = zip(*run(lambda item: (item, os.getpid())), strict=True)
    assert list(items) == list(ITEMS)
    workers = set(processes) - {os.getpid()}
    assert len(workers) == 3
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)


def test_an_error_is_raised_as_it_would_be_without_workers():
    with pytest.raises(ZeroDivisionError):
        run(lambda item: 1 / (item - 30))


def test_the_share_of_a_worker_that_is_killed_is_still_done():
    parent = os.getpid()

    def job(item):
        if item == 30 and os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGKILL)
        return item

    assert run(job) == list(ITEMS)


def test_a_program_with_threads_is_not_forked(monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: 2)
    assert set(run(lambda _: os.getpid())) == {os.getpid()}


def test_a_job_is_done_meanwhile_or_else_when_it_is_wanted():
    with meanwhile(os.getpid) as beside, meanwhile(os.getpid, is_worthwhile=False) as here:
        assert beside() != here() == os.getpid()
    with meanwhile(lambda: 1 / 0) as failed, pytest.raises(ZeroDivisionError):
        failed()


def test_the_number_of_cores_changes_no_answer(tmp_path, monkeypatch):
    def answers(folder):
        archive = Archive(tmp_path / folder)
        archive.index(map(episode, range(32)))
        archive.index([episode(32)])
        return archive.identify(anonymous(episode(number))[0] for number in range(40, 70))

    monkeypatch.setattr(builder, "_WORDS_TO_BUILD_BESIDE", range(10**6))
    monkeypatch.setattr(documents, "_RECORDINGS_WORTH_A_WORKER", 0)
    on_three = answers("three")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0})
    assert answers("one") == on_three
