"""The manual is true: its examples run, and its commands, options and links exist.

The `console` and `pycon` blocks of a page run in order, in a new folder that holds a copy of examples/.
An `sh` block needs more than that, such as audio or a cluster, so its commands are only parsed.
"""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import redirect_stderr
from pathlib import Path

import pytest
import typer

import wordprint
from wordprint.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PROGRAM = typer.main.get_command(app)


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks_in(page, kinds):
    return re.findall(rf"^```({kinds})\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def each_page_with(kinds):
    pages = [page for page in PAGES if blocks_in(page, kinds)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def is_as_shown(printed, shown):
    """Spacing is free, `...` stands for anything, and a whole percentage may round the other way."""
    pattern, percentages = "", []
    for place, part in enumerate(re.split(r"(\s*\.\.\.\s*|(?<![\d.])>?\d+%)", " ".join(shown.split()))):
        if place % 2 == 0:
            pattern += re.escape(part)
        elif part.endswith("%"):
            pattern += r">?(\d+)%"
            percentages.append(int(part.strip(">%")))
        else:
            pattern += ".*?"
    found = re.fullmatch(pattern, " ".join(printed.split()))
    return bool(found) and list(map(int, found.groups())) == pytest.approx(percentages, abs=1)


@pytest.fixture
def check_session(wordprint_command):
    def run(line):
        program, *arguments = shlex.split(line, comments=True)
        if program != "wordprint":
            done = subprocess.run(line, shell=True, capture_output=True, encoding="utf-8", check=False)
            return done.returncode, done.stdout + done.stderr
        with redirect_stderr(sys.stdout):  # in the order of a terminal
            return wordprint_command(*arguments)[:2]

    def check(session):
        before, *steps = re.split(r"^\$ ", session.replace("\\\n", ""), flags=re.MULTILINE)
        assert not before
        for step in steps:
            line, _, shown = step.partition("\n")
            code, printed = run(line)
            assert is_as_shown(printed, shown), f"$ {line}\n{printed}"
            assert bool(code) == ("Error:" in shown), line

    return check


@each_page_with("console|pycon")
def test_the_examples_print_what_is_shown(page, check_session):
    shutil.copytree(ROOT / "examples", "examples")
    names = {}
    for kind, block in blocks_in(page, "console|pycon"):
        if kind == "console":
            check_session(block)
        else:
            examples, failures = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0), []
            runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
            assert runner.run(examples, out=failures.append, clear_globs=False).attempted
            assert not failures, "".join(failures)
            names = examples.globs


@pytest.mark.parametrize(
    ("printed", "is_right"),
    [("Ann  95%\nsaid so.", True), ("Ann 96% so.", False), ("Bo 94% so.", False), ("Ann 94% so. No.", False)],
)
def test_output_is_compared_closely(printed, is_right):
    assert is_as_shown(printed, "Ann 94% ... so.") == is_right


@each_page_with("sh")
def test_the_commands_that_are_not_run_would_be_understood(page):
    for _, block in blocks_in(page, "sh"):
        for line in re.findall(r"^wordprint ([^>|\n]*)", block.replace("\\\n", ""), re.MULTILINE):
            command, arguments = PROGRAM, shlex.split(line, comments=True)
            while hasattr(command, "commands"):
                command = command.commands[arguments.pop(0)]
            command.make_context(command.name, arguments)


def test_every_command_is_listed():
    listed = set(re.findall(r"^\| `wordprint (\w+)", text_of(ROOT / "docs/commands.md"), re.MULTILINE))
    assert listed == set(PROGRAM.commands)


def test_every_option_is_in_the_manual():
    def options_of(command):
        own = {
            name for each in command.params for name in each.secondary_opts or each.opts if name[:2] == "--"
        }
        return own.union(*map(options_of, getattr(command, "commands", {}).values()))

    assert options_of(PROGRAM) <= set(re.findall(r"--[\w-]+", " ".join(map(text_of, PAGES))))


def test_every_public_name_is_on_the_python_page():
    assert set(wordprint.__all__) <= set(re.findall(r"\w+", text_of(ROOT / "docs/python.md")))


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
