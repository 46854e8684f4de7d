"""The command as users install it, away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.shows import NEW_EPISODE, NIGHT_DESK

ROOT = Path(__file__).parents[1]

pytestmark = pytest.mark.skipif(
    not os.environ.get("WORDPRINT_TEST_PACKAGE"), reason="`make test-package` runs it"
)


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_runs_from_a_wheel_and_from_a_git_url(tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=tmp_path)
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    pip, wordprint = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/wordprint"
    for number, source in enumerate([*tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}"]):
        run(pip, "install", "--no-compile", source, cwd=tmp_path)
        archive = f"--archive=archive{number}"
        run(wordprint, "index", NIGHT_DESK, archive, cwd=tmp_path)
        assert "SPEAKER_02,named,Priya Raman" in run(
            wordprint, "identify", NEW_EPISODE, archive, "--format=csv", cwd=tmp_path
        )
        run(wordprint, "evaluate", "--report=report.html", "--method=default", archive, cwd=tmp_path)
        run(pip, "uninstall", "--yes", "wordprint", cwd=tmp_path)
