"""What the first release stored opens whole."""

import json
import shutil
from pathlib import Path

import pytest

from tests.night_desk import confirmed, speech, traces, weather, words_of
from tests.shows import NIGHT_DESK, talk
from wordprint import Archive, ReadOptions, read

RELEASED = Path(__file__).with_name("released")
EXPECTED = json.loads((RELEASED / "expected.json").read_text())


@pytest.fixture(params=["archive", "export"])
def archive(request, tmp_path):
    archive = Archive(tmp_path / "archive")
    if request.param == "archive":
        shutil.copytree(RELEASED / "archive", archive.folder)
    else:
        assert len(archive.restore(RELEASED / "export").added) == 6
    return archive


def test_everyone_keeps_their_speech_names_and_biography(archive):
    status, words = archive.status(), speech(archive)
    assert {
        each.name: {
            "aliases": each.aliases,
            "has_biography": each.has_biography,
            "words": words.get(each.name, {}),
        }
        for each in archive.people.everyone()
    } == EXPECTED["people"]
    for field in ("recordings", "words", "voices", "biographies"):
        assert getattr(status, field) == EXPECTED[field]
    assert (status.settings.k1, bool(traces(archive.folder, "Fog lifts"))) == (2, True)


def test_the_history_gains_only_the_name_that_a_file_had_put_over_a_decision(archive):
    history = [[each.recording, str(each), bool(each.undone)] for each in archive.decisions.history()]
    history.remove(["calls", "SPEAKER_04 is Alan Day", False])
    assert history == EXPECTED["decisions"]


def test_its_decisions_and_merges_hold_and_can_be_taken_back(archive):
    assert confirmed(archive, weather()) == {"SPEAKER_01": "Tomas Lindqvist", "SPEAKER_03": "Len Dacre"}
    archive.people.unmerge("Tom Lindqvist")
    archive.people.unmerge("Tom")
    assert (words_of(archive, "Tom Lindqvist"), words_of(archive, "Tom")) == (30, 10)
    archive.decisions.undo(each.number for each in archive.decisions.history() if not each.undone)
    assert words_of(archive, "Adaeze Okafor") == 300  # the copy that was indexed only repeated a decision
    assert "Len Dacre" not in archive.status().people


def test_its_files_are_known_again_and_the_forgotten_stay_out(archive):
    before = speech(archive)
    assert len(archive.index(read(NIGHT_DESK, options=ReadOptions(show="Night Desk"))).unchanged) == 3
    assert not archive.restore(RELEASED / "export").conflicts
    assert speech(archive) == before
    archive.index([talk("Rafael Duarte: Here I am again.", "Mei Tanaka: So am I.")])
    assert traces(archive.folder, "Here I am again") == []
    archive.people.allow("Rafael Duarte")
    archive.index(read(NIGHT_DESK))
    assert words_of(archive, "Rafael Duarte")


def test_its_named_copies_teach_no_guess(tmp_path):
    copies = read(RELEASED / "named")
    assert {each.id: sorted(each.guesses) for each in copies} == EXPECTED["guesses"]
    (archive := Archive(tmp_path)).index(copies)
    assert "Priya Raman" not in archive.status().people
    assert words_of(archive, "Len Dacre") == 57
