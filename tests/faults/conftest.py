import shutil
from functools import cache

import pytest

from tests.faults import jobs


@pytest.fixture(scope="session")
def job_called(tmp_path_factory):
    return cache(lambda name: getattr(jobs, name)(tmp_path_factory.mktemp(name)))


@pytest.fixture(params=["first_index", "later_index", "confirm", "wikipedia"])
def job(request, job_called):
    return job_called(request.param)


@pytest.fixture
def archive(job_called, tmp_path):
    """The folder of an archive of six recordings, whose index is current."""
    return shutil.copytree(job_called("later_index").start, tmp_path / "archive")


@pytest.fixture(scope="session")
def question(tmp_path_factory):
    return jobs.saved(tmp_path_factory.mktemp("question") / "question.jsonl", jobs.QUESTION)
