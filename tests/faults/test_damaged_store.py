import os
import random
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest

from tests.faults.jobs import answers, files_in
from tests.faults.processes import run
from tests.faults.stores import connect
from tests.shows import HOST, episode
from wordprint import Archive, WordprintError
from wordprint.archive.connection import Connection

PAGE = 4096
NOISE = random.Random(0).randbytes(PAGE)


def overwritten(store, place, new):
    return store[:place] + new + store[place + len(new) :]


def in_a_turn(store):
    return store.index(episode(3).turns[5].text.encode())


def page_of_turns(store):
    return in_a_turn(store) // PAGE * PAGE


HARMS = {
    "empty": lambda store: b"",
    "one byte left": lambda store: store[:1],
    "cut in half": lambda store: store[: len(store) // 2],
    "a byte short": lambda store: store[:-1],
    "header": lambda store: overwritten(store, 0, NOISE[:100]),
    "no version": lambda store: overwritten(store, 60, bytes(4)),
    "noise in the schema": lambda store: overwritten(store, store.index(b"TABLE turns"), b"\xff\xfe"),
    "a page of noise": lambda store: overwritten(store, page_of_turns(store), NOISE),
    "a page of zeros": lambda store: overwritten(store, page_of_turns(store), bytes(PAGE)),
    "not UTF-8": lambda store: overwritten(store, in_a_turn(store), b"\xff\xfe"),
    "a key that its index lacks": lambda store: store.replace(b"ep-3", b"ep-X", 1),
}


@pytest.fixture
def commands(question, job_called, tmp_path):
    return [
        *(job_called(name).arguments for name in ("later_index", "confirm", "wikipedia")),
        ["identify", question],
        ["status"],
        ["export", tmp_path / "out"],
    ]


@pytest.fixture
def check_refused(commands, archive, wordprint_command):
    def check(cause):
        (archive / "writer.lock").unlink(missing_ok=True)
        before = files_in(archive)
        for command in commands:
            code, out, err = wordprint_command(*command, "--archive", archive)
            assert (code, out, len(err.splitlines())) == (1, "", 1), (command, err)
            assert cause in err
            assert files_in(archive) == before

    return check


def harm(archive, name):
    store = archive / "archive.sqlite"
    store.write_bytes(HARMS[name](store.read_bytes()))


@pytest.mark.parametrize("name", HARMS)
def test_a_damaged_store_is_refused_untouched(name, archive, check_refused):
    answers(archive)
    harm(archive, name)
    check_refused("restore it from a backup")


def test_a_newer_store_is_refused_untouched(archive, check_refused):
    with connect(archive) as sql:
        sql.execute("PRAGMA user_version = 999")
    check_refused("upgrade wordprint")


def test_a_failing_disk_that_leaves_the_time_alone_is_not_written_on(archive, commands):
    status = (archive / "archive.sqlite").stat()
    harm(archive, "a page of zeros")
    os.utime(archive / "archive.sqlite", ns=(status.st_atime_ns, status.st_mtime_ns))
    before = files_in(archive)
    for command in commands[:3]:
        assert "is damaged" in run(*command, "--archive", archive).complaint
        assert files_in(archive) == before


def test_noise_on_any_page_is_refused_or_harmless(archive):
    sound, expected, rng = (archive / "archive.sqlite").read_bytes(), answers(archive), random.Random(0)
    refusals = 0
    for start in range(0, len(sound), PAGE):
        shutil.rmtree(archive)
        archive.mkdir()
        place = start + PAGE - rng.randrange(64, 1024)  # a page fills from its end
        (archive / "archive.sqlite").write_bytes(overwritten(sound, place, rng.randbytes(64)))
        try:
            assert answers(archive) == expected
        except WordprintError as error:
            refusals += "is damaged" in str(error)
    assert refusals > 5


def test_a_backup_put_in_its_place_works(archive):
    backup, expected = (archive / "archive.sqlite").read_bytes(), answers(archive)
    Archive(archive).index([episode(7)])
    (archive / "archive.sqlite").write_bytes(backup)
    assert answers(archive) == expected


def test_a_sound_store_with_forgotten_speech_is_not_refused(archive, tmp_path):
    Archive(archive).people.forget(HOST)
    copy = shutil.copytree(archive, tmp_path / "copy", copy_function=shutil.copyfile)
    assert answers(copy) == answers(archive)


def test_damaged_fitted_parts_are_fitted_again(job_called, tmp_path):
    archive = job_called("calibrating_index").archive_in(tmp_path / "archive")
    expected = answers(archive)
    with connect(archive) as sql:
        [(arrays,)] = sql.execute("SELECT arrays FROM fitted")
        sql.execute("UPDATE fitted SET arrays = ?", [overwritten(arrays, len(arrays) // 2, NOISE[:50])])
    assert not Archive(archive).status().calibrated
    shutil.rmtree(archive / "archive.index")
    assert answers(archive) == expected
    assert Archive(archive).status().calibrated


@pytest.mark.parametrize(
    "statement", ["UPDATE voices SET array = x'0001'", "REPLACE INTO properties VALUES ('settings', '{\"k')"]
)
def test_a_value_that_cannot_be_read_is_called_damage(statement, archive):
    Archive(archive).index([replace(episode(7), voices={"model": {HOST: np.ones(4)}})])
    with connect(archive) as sql:
        sql.execute(statement)
    with pytest.raises(WordprintError, match="is damaged"):
        Archive(archive).status()


def count_examinations():
    """Prints a line each time that SQLite is asked to check a whole store."""
    execute = Connection.execute

    def counting(self, statement, *values):
        if "_check(" in statement:
            print("examined", file=sys.stderr)
        return execute(self, statement, *values)

    Connection.execute = counting


def test_a_store_is_examined_once_by_a_writer_and_by_a_reader_only_if_it_changed(archive, commands):
    def examinations(command):
        return (
            run(*command, "--archive", archive, first=count_examinations).err.splitlines().count("examined")
        )

    assert list(map(examinations, commands)) == [1, 1, 1, 0, 0, 0]
    (archive / "archive.sqlite").touch()
    assert [examinations(["status"]) for _ in range(2)] == [1, 0]
