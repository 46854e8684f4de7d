import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest

from tests.faults.jobs import files_in
from tests.faults.processes import Ending, limit_files, run

ROOT = Path(__file__).parents[2]


class SmallDisk:
    advice = "make room on its disk"

    def __init__(self, folder):
        self.folder = folder

    @contextmanager
    def with_room(self, size):
        ballast = self.folder / "ballast"
        ballast.write_bytes(bytes(shutil.disk_usage(self.folder).free - size))
        yield run
        ballast.unlink()


class SmallFiles(SmallDisk):
    """A limit on the size of files, which needs no privilege."""

    advice = "check that it is a folder that you may write to, and that the disk has room"

    @contextmanager
    def with_room(self, size):
        yield partial(run, first=partial(limit_files, size))


@pytest.fixture(params=["tmpfs", "limit"])
def disk(request, tmp_path):
    (folder := tmp_path / "disk").mkdir()
    if request.param == "limit":
        yield SmallFiles(folder)
        return
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder], capture_output=True
    ).returncode:
        pytest.skip("mounting is not allowed")
    yield SmallDisk(folder)
    subprocess.run(["umount", folder], check=True)


def test_work_on_the_archive_wherever_the_room_runs_out(job, disk, wordprint_command):
    for room in (0, 2**14, 2**17, 2**19):
        archive = job.archive_in(disk.folder / "archive")
        with disk.with_room(room) as cramped:
            ending = cramped(*job.arguments, "--archive", archive)
        if room and not ending.code:
            break
        assert f"Cannot write to {archive}" in ending.complaint
        assert disk.advice in ending.complaint
        job.check_nothing_is_lost(archive, ending, wordprint_command)


def test_an_index_that_did_not_fit_takes_no_room(job_called, question, disk):
    archive = job_called("calibrating_index").archive_in(disk.folder / "archive")  # it has nothing to fit
    shutil.rmtree(archive / "archive.index")
    with disk.with_room(2**14) as cramped:
        assert "must be rebuilt" in cramped("identify", question, "--archive", archive).complaint
    assert not any(files_in(archive / "archive.index").values())


def test_questions_need_no_room(archive, question, disk):
    archive = shutil.copytree(archive, disk.folder / "archive", ignore=shutil.ignore_patterns("*.checked"))
    with disk.with_room(0) as cramped:
        ending = cramped("identify", question, "--archive", archive)
    assert ending == (0, run("identify", question, "--archive", archive).out, "")


@pytest.mark.parametrize("exists", [False, True])
def test_an_export_is_whole_or_absent(exists, archive, disk):
    out = disk.folder / "out"
    if exists:
        out.mkdir()
    before = files_in(disk.folder)
    with disk.with_room(2**12) as cramped:
        assert disk.advice in cramped("export", out, "--archive", archive).complaint
    assert files_in(disk.folder) == before
    assert run("export", out, "--archive", archive).code == 0
    assert (out / "wordprint-export.json").exists()
    assert not list(disk.folder.rglob(".*"))


def test_earlier_named_copies_stay(archive, question, disk):
    arguments = "identify", question, "--archive", archive, "--out", disk.folder / "out"
    assert run(*arguments).code == 0
    before = files_in(disk.folder)
    with disk.with_room(2**12) as cramped:
        complaint = cramped(*arguments, "--min-probability", 0.1).complaint
    assert "No space left" in complaint or "File too large" in complaint
    assert disk.advice in complaint
    assert files_in(disk.folder) == before


def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    return writer


def full_device():
    if not Path("/dev/full").exists():
        pytest.skip("there is no /dev/full")
    return os.open("/dev/full", os.O_WRONLY)


@pytest.mark.parametrize(("output", "cause"), [(closed_pipe, "Broken pipe"), (full_device, "No space left")])
@pytest.mark.parametrize("format", ["table", "jsonl", "csv"])
def test_results_that_cannot_be_delivered(output, cause, format, archive, question):
    command = [
        sys.executable,
        "-m",
        "wordprint",
        "identify",
        question,
        "--archive",
        archive,
        "--format",
        format,
    ]
    with os.fdopen(output(), "wb") as out:
        done = subprocess.run(command, cwd=ROOT, stdout=out, stderr=subprocess.PIPE, text=True)
    assert f"Cannot write to standard output ({cause}" in Ending(done.returncode, "", done.stderr).complaint


def test_copies_are_written_even_if_nobody_reads_the_results(archive, question, tmp_path):
    arguments = "identify", question, "--archive", archive, "--out", tmp_path / "out"
    with os.fdopen(closed_pipe(), "w") as output:
        ending = subprocess.run([sys.executable, "-m", "wordprint", *arguments], stdout=output, check=False)
    assert ending.returncode == 1
    assert (tmp_path / "out" / question.name).exists()
