"""A name that wordprint wrote into a copy is no fact, wherever the copy goes."""

import shutil

import pytest

from tests.night_desk import confirmed, relabelled, saved, speech, weather, words_of
from tests.shows import NEW_EPISODE
from wordprint import Archive, Decision, Recording, read, write_copies, write_transcripts


@pytest.fixture
def copy(archive, tmp_path):
    """With one name confirmed and three guessed, and far from its manifest."""
    archive.decisions.confirm(weather(), Decision("SPEAKER_03", "Len Dacre"))
    [file] = write_copies([weather()], archive.identify([weather()]), tmp_path / "out")
    [recording] = read(shutil.move(file, tmp_path / "final.srt"))
    assert ("Priya Raman" in recording.labels, recording.guesses) == (True, set())
    return recording


@pytest.mark.parametrize("to", ["srt", "txt", "csv", "stm", "jsonl"])
def test_a_moved_renamed_and_converted_copy_teaches_no_guess(archive, copy, tmp_path, to):
    [converted] = saved(tmp_path / f"sent.{to}", write_transcripts([copy], to))
    report = archive.index([converted])
    assert (len(report.guesses), words_of(archive, "Ada Okafor")) == (3, 292)
    assert ("Priya Raman" in archive.status().people, words_of(archive, "Len Dacre")) == (False, 30)
    assert [*confirmed(archive, converted).values()] == ["Len Dacre"]


def test_a_copy_of_the_copy_has_them_in_its_manifest(archive, copy, tmp_path):
    [again] = read(*write_copies([copy], archive.identify([copy]), tmp_path / "again"))
    assert again.guesses == {"Ada Okafor", "Tomas Lindqvist", "Priya Raman"}


def test_a_restored_archive_remembers_them(archive, copy, tmp_path):
    archive.export(tmp_path / "export")
    (restored := Archive(tmp_path / "restored")).index([copy], exports=[tmp_path / "export"])
    assert "Priya Raman" not in restored.status().people


def test_they_are_learned_with_trust_and_stay_learned(archive, copy):
    archive.index([copy], trust=True)
    learned = speech(archive)
    archive.index([copy])
    assert ("Priya Raman" in learned, speech(archive)) == (True, learned)


def test_a_guess_that_was_corrected_by_hand_is_learned(archive, copy):
    archive.index([relabelled(copy, **{"Ada Okafor": "Priya Raman", "Priya Raman": "Pia Rao"})])
    assert {"Priya Raman", "Pia Rao"} < set(archive.status().people)


def test_a_copy_takes_away_no_name_that_was_indexed(archive, copy):
    archive.index([relabelled(weather(), SPEAKER_02="Pia Rao")])
    before = speech(archive)
    archive.index([copy])
    assert speech(archive) == before


def test_guesses_made_with_no_archive_are_remembered_too(wordprint_command, tmp_path):
    assert "noted in wordprint-archive" in wordprint_command("identify", NEW_EPISODE, "--out", "out").err
    outcome = wordprint_command("index", shutil.move(tmp_path / "out" / NEW_EPISODE.name, tmp_path / "x.srt"))
    assert (outcome.code, "--trust learns them" in outcome.err) == (1, True)


def test_a_few_lines_of_a_copy_teach_no_guess(archive, copy):
    before, turns = speech(archive), copy.whole_turns()
    archive.index(Recording(f"clip-{first}", tuple(turns[first : first + 2])) for first in range(6))
    assert speech(archive) == before


def test_a_guess_is_still_one_under_the_person_s_new_name(archive, copy):
    archive.people.rename("Ada Okafor", "Adaeze Nwosu")
    archive.index([relabelled(copy, **{"Ada Okafor": "Adaeze Nwosu"})])
    assert words_of(archive, "Adaeze Nwosu") == 292
