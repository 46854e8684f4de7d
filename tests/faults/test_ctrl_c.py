import random
import shutil
import signal
import subprocess
import sys
import time
import tomllib
import weakref
from functools import partial
from pathlib import Path

import pytest

from tests.faults.jobs import files_in, saved
from tests.faults.processes import Command, Ending, run
from tests.shows import anonymous, episode

ROOT = Path(__file__).parents[2]
PRESSES = 3


def is_interrupted(ending):
    *_, last = ending.err.splitlines()
    return ending.code == 130 and last.startswith("Interrupted.") and "Traceback" not in ending.err


def interrupted(start, seconds):
    """The endings of commands that were interrupted early, late and in between."""
    rng = random.Random(0)
    for stretch in range(PRESSES):
        moment = seconds * (stretch + 0.1 + 0.9 * rng.random()) / PRESSES
        while (ending := start().send(signal.SIGINT, after=moment).end()).code == 0:
            moment *= 0.8
        assert is_interrupted(ending), ending
        yield ending


def test_work_on_the_archive(job, tmp_path, wordprint_command):
    def start():
        return Command(*job.arguments, "--archive", job.archive_in(tmp_path / "archive"))

    for ending in interrupted(start, job.seconds):
        job.check_nothing_is_lost(tmp_path / "archive", ending, wordprint_command)


@pytest.mark.parametrize("command", ["export", "identify"])
def test_work_that_writes_elsewhere(command, archive, tmp_path, wordprint_command):
    out = tmp_path / "out"
    new = saved(tmp_path / "new.jsonl", *(anonymous(episode(number))[0] for number in range(90, 95)))
    arguments = [command, *([out] if command == "export" else [new, "--out", out]), "--archive", archive]

    def start():
        shutil.rmtree(out, ignore_errors=True)
        return Command(*arguments)

    unbroken = start()
    assert unbroken.end().code == 0
    seconds, written, kept = unbroken.seconds, files_in(out), files_in(archive)
    for _ in interrupted(start, seconds):
        assert files_in(archive) == kept
        assert not list(tmp_path.glob(".*"))
        if files_in(out) != written:
            assert wordprint_command(*arguments).code == 0
            assert files_in(out) == written


def test_while_the_installed_command_loads():
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["scripts"]
    module, function = scripts["wordprint"].split(":")
    program = f"""
import signal, sys
sys.addaudithook(lambda event, it: event == "import" and it[0] == "numpy" and signal.raise_signal(2))
signal.signal(2, signal.default_int_handler)
from {module} import {function}
{function}()
"""
    done = subprocess.run([sys.executable, "-c", program, "status"], cwd=ROOT, capture_output=True, text=True)
    assert is_interrupted(Ending(done.returncode, done.stdout, done.stderr)), done.stderr


def in_a_finaliser():
    weakref.finalize(set(), signal.raise_signal, signal.SIGINT)
    for _ in range(1000):
        time.sleep(0.01)


def in_an_import():
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        raise ImportError("the library is broken") from None


def press_on_opening_the_store(press):
    sys.addaudithook(lambda event, _: event == "sqlite3.connect" and press())


@pytest.mark.parametrize("press", [in_a_finaliser, in_an_import])
def test_where_python_would_drop_it_or_a_library_disguise_it(press, archive):
    ending = run("status", "--archive", archive, first=partial(press_on_opening_the_store, press))
    assert is_interrupted(ending), ending
    assert len(ending.err.splitlines()) == 1
