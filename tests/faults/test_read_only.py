from functools import partial

import pytest

from tests.faults.jobs import QUESTION, files_in
from tests.faults.processes import obey_permissions, run
from tests.faults.stores import first_release
from wordprint import Archive, Decision

as_a_user = partial(run, first=obey_permissions)


@pytest.fixture(params=["the folder and its files", "only the folders"])
def protect(request, tmp_path):
    def protect(folder):
        for path in (folder, *folder.rglob("*")):
            if path.is_dir() or request.param != "only the folders":
                path.chmod(0o555)
        return files_in(folder)

    yield protect
    for path in (tmp_path, *tmp_path.rglob("*")):
        path.chmod(0o755)


def test_work_on_the_archive_is_refused(job, protect, tmp_path):
    archive = job.archive_in(tmp_path / "archive")
    before = protect(tmp_path)
    complaint = as_a_user(*job.arguments, "--archive", archive).complaint
    assert f"Cannot write to {archive}" in complaint
    assert "get permission" in complaint
    assert files_in(tmp_path) == before


def test_questions_are_answered(archive, question, protect):
    commands = [
        ("identify", question),
        ("status",),
        ("people", "list"),
        ("history",),
        ("evaluate", "--method", "mtw"),
    ]
    expected = [run(*command, "--archive", archive) for command in commands]
    for file in ("archive.checked", "writer.lock"):
        (archive / file).unlink(missing_ok=True)
    protect(archive)
    assert [as_a_user(*command, "--archive", archive) for command in commands] == expected
    assert all(ending.code == 0 and ending.out for ending in expected)


def test_an_outdated_index_is_given_as_the_reason_to_write(archive, question, protect):
    Archive(archive).decisions.confirm(QUESTION, Decision("SPEAKER_01", "Ann Lee"))
    before = protect(archive)
    complaint = as_a_user("identify", question, "--archive", archive).complaint
    assert "index is outdated" in complaint
    assert f"Cannot write to {archive}" in complaint
    assert files_in(archive) == before


def test_an_older_store_is_given_as_the_reason_to_write(tmp_path, protect):
    archive = first_release(tmp_path / "archive")
    protect(archive)
    assert "from an older wordprint" in as_a_user("status", "--archive", archive).complaint


def test_nothing_can_be_put_in_a_read_only_folder(archive, question, protect, tmp_path):
    before = protect(tmp_path)
    for command in (("export", tmp_path / "out"), ("identify", question, "--out", tmp_path / "out")):
        assert "Permission denied" in as_a_user(*command, "--archive", archive).complaint
    assert files_in(tmp_path) == before


def test_an_export_needs_only_its_own_folder(archive, protect, tmp_path):
    (out := tmp_path / "out").mkdir()
    protect(tmp_path)
    out.chmod(0o755)
    assert as_a_user("export", out, "--archive", archive).code == 0
    assert len(list(out.glob("transcripts/*"))) == 6


def test_a_store_that_may_not_be_read(archive):
    (archive / "archive.sqlite").chmod(0)
    assert "Cannot read" in as_a_user("status", "--archive", archive).complaint
