import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import datetime

import pytest

from tests.night_desk import saved
from tests.shows import NIGHT_DESK, episode, talk
from wordprint import Archive, Decision, IdentifyOptions, WordprintError, read


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path / "archive")


def best(archive, text):
    return archive.identify([talk(f"A: {text}")], IdentifyOptions("mtw"))[0].name


def test_the_same_recording_again_changes_nothing(archive):
    assert len(archive.index(read(NIGHT_DESK)).added) == 3
    before = (archive.folder / "archive.sqlite").read_bytes()
    assert len(archive.index(read(NIGHT_DESK)).unchanged) == 3
    assert (archive.folder / "archive.sqlite").read_bytes() == before


def test_a_changed_recording_replaces_the_old_one(archive):
    archive.index([talk("Ann Lee: bees", "Bo Ek: trams")])
    assert archive.index([talk("Cy Oy: bees", "Bo Ek: trams")]).replaced == ["talk"]
    assert archive.status().people == ["Bo Ek", "Cy Oy"]
    assert best(archive, "bees") == "Cy Oy"


def test_a_show_and_date_given_earlier_are_kept(archive):
    archive.index([episode(1)])
    assert archive.index([replace(episode(1), show=None, date=None)]).unchanged
    assert archive.index([replace(episode(1), show="Other")]).replaced
    assert [(show.name, show.first_date) for show in archive.status().shows] == [("Other", "2024-01-02")]


def test_variants_of_a_name_are_one_person_in_their_best_spelling(archive):
    archive.index([talk("eric_LEGOFF: one", "ERIC LEGOFF: two"), talk("Éric Legoff: three", id="later")])
    assert archive.status().people == ["Éric Legoff"]


def test_placeholders_are_reported_and_never_learned(archive):
    report = archive.index(
        [talk("Ann Lee: bees", "SPEAKER_01: trams"), talk("Guest 2: trams", id="nameless")]
    )
    assert set(report.placeholders) == {"SPEAKER_01", "Guest 2"}
    assert report.unnamed == ["nameless"]
    assert archive.status().people == ["Ann Lee"]
    assert best(archive, "trams") is None


def test_the_anonymous_original_does_not_replace_its_named_version(archive):
    archive.index([talk("Ann Lee: bees")])
    archive.index([talk("SPEAKER_00: bees")])
    assert archive.status().people == ["Ann Lee"]


def test_a_moved_file_is_the_same_recording_even_if_it_was_corrected(archive, tmp_path):
    text = (NIGHT_DESK / "2024-03-01-bees.txt").read_text(encoding="utf-8")
    archive.index(saved(tmp_path / "old" / "ep1.txt", text))
    assert archive.index(saved(tmp_path / "new" / "ep1.txt", text)).unchanged
    assert archive.index(saved(tmp_path / "newer" / "ep1.txt", text.replace("forty", "fifty"))).replaced
    assert archive.status().recordings == ["ep1"]


def test_a_namesake_from_another_folder_replaces_nothing(archive, tmp_path):
    for _ in range(2):
        archive.index(saved(tmp_path / "2023" / "ep1.txt", "Ann Lee: All about bees.\nBo Ek: And hives."))
        archive.index(saved(tmp_path / "2024" / "ep1.txt", "Cy Oy: Nothing but trams.\nBo Ek: Or buses."))
    assert archive.status().recordings == ["2023/ep1", "2024/ep1"]
    with pytest.raises(WordprintError, match="could be 2023/ep1 or 2024/ep1"):
        archive.remove(["ep1"])


def test_remove_takes_a_recording_and_its_people_out_or_does_nothing(archive):
    archive.index([talk("Ann Lee: bees", id="first"), talk("Bo Ek: trams bees", id="second")])
    with pytest.raises(WordprintError, match="did you mean “second”"):
        archive.remove(["first", "secnod"])
    assert best(archive, "bees") == "Ann Lee"
    archive.remove(["first"])
    assert (archive.status().people, best(archive, "bees")) == (["Bo Ek"], "Bo Ek")
    archive.remove(["second"])
    assert archive.identify([talk("A: bees")])[0].status == "unknown"


def test_the_spellings_of_a_show_are_one_show(archive):
    spellings = ["PANEL", "Panel", "Panel", "panel "] * 2
    recordings = [replace(episode(number), show=show) for number, show in enumerate(spellings)]
    archive.index(recordings)
    [show] = archive.status().shows
    assert (show.name, show.recordings, show.last_date) == ("Panel", 8, "2024-01-08")
    [by_show] = [t for t in archive.evaluate(recordings, ["mtw"]).tables if "Open-set" in t.title]
    assert list(by_show.rows) == ["Panel", "All together"]


def test_a_date_may_come_with_a_time(archive):
    archive.index([talk("Ann Lee: bees", date=datetime(2024, 1, 2, 10))])
    assert (best(archive, "bees"), archive.status().shows[0].last_date) == ("Ann Lee", "2024-01-02")


def test_a_transcript_that_has_grown_is_the_same_recording(archive):
    whole = episode(1)
    archive.decisions.confirm(replace(whole, turns=whole.turns[:1]), Decision(whole.labels[0], "Ann Lee"))
    archive.decisions.confirm(whole, Decision(whole.labels[1], "Bo Ek"))
    assert "Bo Ek" in archive.status().people


def test_the_floor_on_training_speech_is_off_until_asked_for(archive):
    archive.index([talk("Ann Lee: bees", "Bo Ek: bees " + "trams " * 40)])
    assert best(archive, "bees") == "Ann Lee"
    archive.index([], min_seconds=10)
    assert best(archive, "bees") == "Bo Ek"


@pytest.mark.parametrize(
    ("statement", "cause"),
    [("PRAGMA user_version = 999", "newer wordprint"), ("PRAGMA application_id = 1", "another program")],
)
def test_a_store_that_is_not_for_this_version_is_refused_untouched(archive, statement, cause):
    archive.index([talk("Ann Lee: bees")])
    store = archive.folder / "archive.sqlite"
    with closing(sqlite3.connect(store)) as connection:
        connection.execute(statement)
    before = store.read_bytes()
    with pytest.raises(WordprintError, match=cause):
        archive.index([episode(1)])
    assert store.read_bytes() == before


def test_a_damaged_store_is_refused_untouched(archive):
    archive.folder.mkdir()
    (archive.folder / "archive.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(WordprintError, match="restore it from a backup"):
        archive.index([episode(1)])
    assert (archive.folder / "archive.sqlite").read_bytes() == b"not a database" * 100
