"""The commands with --engine, as a user runs them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.engines.corpus import NAMES, anonymous, episodes


@pytest.fixture
def run(tmp_path):
    for name, recordings in (("named", episodes(3)), ("new", [anonymous(1, length=2000)])):
        turns = [
            {"recording": r.id, "speaker": t.speaker, "text": t.text} for r in recordings for t in r.turns
        ]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, turns)))

    def run(line, code=0, **variables):
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "WORDPRINT_ENGINE": ""}
        command = [sys.executable, "-m", "wordprint", *line.split()]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment | variables, capture_output=True, text=True
        )
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    return run


def test_an_archive_is_published_asked_changed_and_withdrawn(run, server, alias, url, tmp_path):
    ask = "identify new.jsonl --method mtw --format jsonl"
    run("index named.jsonl --archive kept")
    assert "serves the archive as it is now" in run(f"index --archive kept --engine {url} --shards 2 --k1 3")
    assert server.settings(alias)["number_of_shards"] == "2"
    assert json.loads(run(ask, WORDPRINT_ENGINE=url))["name"] == NAMES[1]
    assert not (tmp_path / "wordprint-archive").exists()

    assert "still serves an older state" in run("index --archive kept --b 0.5")
    run("remove ep-0 --archive kept")
    assert NAMES[1] not in run(f"{ask} --engine {url}")
    run(f"remove --unpublish --archive kept --engine {url}")
    assert "Nothing is published" in run(f"{ask} --engine {url}", code=1)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("index named.jsonl --shards 3", "name it with --engine"),
        ("index named.jsonl --engine localhost:9200", "must give a server and an index"),
        ("remove", "either the recordings to remove, or --unpublish"),
    ],
)
def test_a_slip_gets_advice_and_changes_nothing(run, tmp_path, line, advice):
    assert advice in run(line, code=1)
    assert not (tmp_path / "wordprint-archive").exists()
