"""Everyday slips lose nothing, and are answered with their cause."""

import shutil

import pytest

from tests.shows import NEW_EPISODE, NIGHT_DESK, talk
from wordprint import Archive, Decision, IdentifyOptions, ReadOptions, WordprintError, read, read_transcripts


@pytest.fixture
def archive(tmp_path):
    archive = Archive(tmp_path / "wordprint-archive")
    archive.index(read(NIGHT_DESK))
    return archive


def test_one_id_is_not_a_list_of_its_digits(tmp_path):
    archive = Archive(tmp_path)
    archive.index(talk(f"Ann Lee: talk {'on ' * int(id)}", id=id) for id in ("1", "2", "12"))
    assert archive.remove("12") == ["12"]
    assert archive.status().recordings == ["1", "2"]


def test_one_value_stands_for_a_list_of_one(archive):
    [episode] = read_transcripts(str(NEW_EPISODE)).recordings
    assert archive.identify(episode, IdentifyOptions(cast={episode.id: "Len Dacre"})) == archive.identify(
        [episode], IdentifyOptions(cast={episode.id: ["Len Dacre"]})
    )
    [made] = archive.decisions.confirm(episode, Decision("SPEAKER_03", "Len Dacre"))
    assert [each.number for each in archive.decisions.undo(made.number)] == [made.number]


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda archive: archive.index("named"), "wordprint.read"),
        (lambda archive: archive.identify([NEW_EPISODE]), "wordprint.read"),
        (lambda archive: archive.decisions.confirm(read(NEW_EPISODE), Decision("A")), "one recording"),
        (lambda archive: read(NEW_EPISODE, options=ReadOptions(date="2024-01-01")), "datetime.date"),
        (lambda archive: Archive(archive.folder / "archive.sqlite").status(), "give its folder"),
        (lambda archive: ((archive.folder / "archive.sqlite").unlink(), archive.status()), "from a backup"),
    ],
)
def test_the_error_gives_the_fix(archive, slip, advice):
    with pytest.raises(WordprintError, match=advice):
        slip(archive)


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert Archive("~/archive").folder == tmp_path / "archive"


def test_recordings_that_someone_returns_to_are_replaced_not_added(archive):
    archive.people.forget("Mei Tanaka")
    archive.people.allow("Mei Tanaka")
    report = archive.index(read(NIGHT_DESK))
    assert (len(report.added), len(report.replaced)) == (0, 2)


def test_commands_say_what_may_not_have_been_meant(archive, tmp_path, wordprint_command):
    misspelt = "confirm", NEW_EPISODE, "SPEAKER_01=Tomas Lindquist"
    assert "If Tomas Lindquist is Tomas Lindqvist" in wordprint_command(*misspelt).err
    assert "one was made" in wordprint_command(*misspelt, "--archive", "typo").err
    assert "with 1 decision." in wordprint_command("remove", NEW_EPISODE.stem).err

    copy = shutil.copytree(NIGHT_DESK, tmp_path / "copy")
    with (copy / "2024-03-01-bees.txt").open("a") as file:
        file.write("Ada Okafor: One more thing.\n")
    assert "Replaced: 2024-03-01-bees." in wordprint_command("index", copy).err
