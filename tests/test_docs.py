"""The manual is true: its examples run, and its commands, options and links exist."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
import typer

from wordprint.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def test_the_python_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, attempted = doctest.testfile(
        str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8"
    )
    assert attempted and not failed  # noqa: PT018


def test_the_readme_shows_real_output(wordprint_command, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    [session] = re.findall(r"```console\n(.*?)```", text_of(ROOT / "README.md"), re.DOTALL)
    for step in session.split("$ wordprint ")[1:]:
        command, _, shown = step.partition("\n")
        done = wordprint_command(*shlex.split(command))
        assert (done.err + done.out).split() == shown.split()


def test_every_command_is_listed():
    listed = set(re.findall(r"^\| `wordprint (\w+)", text_of(ROOT / "docs/commands.md"), re.MULTILINE))
    assert listed == set(typer.main.get_command(app).commands)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in {
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            }
