"""SIGKILL at random moments of the work. WORDPRINT_TEST_KILLS says how many, for each command."""

import math
import os
import random
from signal import SIGKILL

import pytest

from tests.faults.jobs import contents
from tests.faults.processes import Command
from tests.faults.stores import connect

KILLS = int(os.environ.get("WORDPRINT_TEST_KILLS", 3))


@pytest.mark.parametrize(
    ("name", "share", "earliness"),
    [
        ("first_index", 1 / 3, 2),  # the store is written first, and building the index takes longer
        ("later_index", 1 / 3, 3),
        ("calibrating_index", 1 / 3, 4),
        ("confirm", 1, 1),
        ("wikipedia", 1, 1),
    ],
)
def test_a_kill_loses_nothing_and_a_rerun_finishes(
    name, share, earliness, job_called, tmp_path, wordprint_command
):
    job, rng, count = job_called(name), random.Random(name), math.ceil(KILLS * share)
    for stretch in range(count):
        moment = job.seconds * ((stretch + rng.random()) / count) ** earliness
        while True:
            archive = job.archive_in(tmp_path / "archive")
            ending = Command(*job.arguments, "--archive", archive).send(SIGKILL, after=moment).end()
            if ending.code != 0:
                break
            moment *= 0.9  # it was over before the kill
        assert ending.code == -SIGKILL, ending
        job.check_nothing_is_lost(archive, ending, wordprint_command)


def test_one_undo_takes_back_a_confirm_that_was_run_twice(archive, question, wordprint_command):
    for _ in range(2):
        assert (
            "Saved" in wordprint_command("confirm", question, "SPEAKER_01=Ann Lee", "--archive", archive).err
        )
    wordprint_command("undo", "--archive", archive)
    assert "Ann Lee" not in wordprint_command("people", "list", "--archive", archive).out


def test_the_journal_of_a_killed_write_is_not_played_into_a_new_store(archive, job_called, wordprint_command):
    job = job_called("first_index")
    with connect(archive) as sql:
        sql.execute("BEGIN")
        sql.execute("PRAGMA cache_size = 1")
        sql.execute("UPDATE turns SET text = text || text")
        journal = (archive / "archive.sqlite-journal").read_bytes()
    (archive / "archive.sqlite-journal").write_bytes(journal)
    (archive / "archive.sqlite").unlink()
    assert "12 added" in wordprint_command(*job.arguments, "--archive", archive).err
    assert contents(archive) == job.after
