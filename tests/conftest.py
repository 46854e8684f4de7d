import json
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from wordprint.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def wordprint_command(tmp_path, monkeypatch, capsys):
    """Runs the command as its entry point does, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    for variable in ("WORDPRINT_ARCHIVE", "WORDPRINT_ENGINE"):
        monkeypatch.delenv(variable, raising=False)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["wordprint", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]
