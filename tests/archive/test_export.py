import json
from dataclasses import replace
from datetime import date

import pytest

from tests.faults.stores import connect
from tests.night_desk import confirmed, night_desk, relabelled, traces, weather
from tests.shows import NIGHT_DESK, talk
from wordprint import Archive, Decision, WordprintError, read
from wordprint.archive import Store, articles
from wordprint.archive.articles import Article


@pytest.fixture
def archive(tmp_path):
    archive = night_desk(tmp_path / "archive")
    guessed = replace(talk("Mei Tanaka: Bees again.", "Gus Guess: Again?"), guesses=frozenset({"Gus Guess"}))
    archive.index([guessed], k1=2)
    heard = replace(weather(), voices={"test/4": {"SPEAKER_03": (0, 1, 0, 0)}})
    archive.decisions.confirm(heard, Decision("SPEAKER_00", "Rob Hale"))
    archive.decisions.undo()
    archive.decisions.confirm(
        heard, Decision("SPEAKER_01"), Decision("SPEAKER_02", "Priya Raman", ruled_out=True)
    )
    archive.decisions.confirm(
        heard, Decision("SPEAKER_03", "Mei Tanaka (driver)"), Decision("SPEAKER_00", "Al Day", turn=1)
    )
    archive.people.rename("Ada Okafor", "Adaeze Okafor")
    archive.people.forget("Tomas Lindqvist")
    (tmp_path / "lives.jsonl").write_text(
        json.dumps({"name": "Ines Roy", "text": "She sailed round the world."})
    )
    archive.add_biographies(paths=[tmp_path / "lives.jsonl"])
    with Store.open(archive.folder) as store:
        articles.add(store, [Article("Fog lifts.", date(2024, 3, 1), source, "Fog") for source in "AB"])
    archive.export(tmp_path / "export")
    return archive


def news(archive):
    with Store.open(archive.folder) as store:
        return articles.sources(store), articles.published(store, (), None, None)


def state(archive):
    return (
        archive.status(),
        archive.people.everyone(),
        archive.decisions.history(),
        archive.identify([weather()]),
    )


def test_index_reads_an_export_back_whole_and_only_once(archive, tmp_path, wordprint_command):
    copy = Archive(tmp_path / "copy")
    for expected in ("5 added", "5 unchanged"):
        assert expected in wordprint_command("index", "export", "--archive", "copy").err
        assert state(copy) == state(archive)
    assert news(copy) == news(archive)
    assert len(archive.restore(tmp_path / "export").unchanged) == 5
    assert copy.status().voices == 1
    assert copy.index(read(NIGHT_DESK)).added == []
    assert traces(copy.folder, "bicycle was stolen") == []
    copy.decisions.undo()
    assert confirmed(copy, weather()) == {"SPEAKER_01": None}
    assert "Al Day" not in copy.status().people


@pytest.mark.usefixtures("archive")
def test_the_transcripts_alone_have_the_confirmed_names_and_no_guess(tmp_path):
    plain = Archive(tmp_path / "plain")
    plain.index(read(tmp_path / "export" / "transcripts"))
    assert {"Adaeze Okafor", "Al Day", "Gus Guess"} & set(plain.status().people) == {
        "Adaeze Okafor",
        "Al Day",
    }


@pytest.mark.usefixtures("archive")
def test_an_edit_of_an_exported_transcript_counts(tmp_path):
    [file] = (tmp_path / "export" / "transcripts").glob("*weather*")
    file.write_text(file.read_text().replace("Mei Tanaka (driver)", "Len Dacre"))
    copy = Archive(tmp_path / "copy")
    copy.restore(tmp_path / "export")
    assert {"Len Dacre", "Mei Tanaka (driver)"} & set(copy.status().people) == {"Len Dacre"}
    assert copy.status().voices == 1


def test_an_old_export_does_not_bring_back_someone_since_forgotten(archive, tmp_path):
    for name in ("Mei Tanaka (driver)", "Ines Roy", "Ada Okafor"):
        archive.people.forget(name)
    archive.restore(tmp_path / "export")
    assert (
        traces(
            archive.folder,
            "drive a lorry",
            "sailed round",
            "Adaeze",
            "ought to be asleep. I'm Ada Okafor, and",
        )
        == []
    )


def test_an_export_loses_none_of_the_names_that_the_archive_has(archive, tmp_path):
    other = Archive(tmp_path / "other")
    other.index([relabelled(weather(), SPEAKER_02="Pia Rao"), talk("Tomas Lindqvist: Here.", id="x")])
    other.restore(tmp_path / "export")
    other.index([talk("Tomas Lindqvist: Still here.", id="y")])
    assert (other.people.find("Pia Rao").recordings, other.people.find("Tomas Lindqvist").recordings) == (
        1,
        2,
    )


def draft(word, **details):
    return talk(f"Ann Lee: It was {word}.", id="draft", **details)


@pytest.mark.parametrize("corrected", [draft("Tuesday and cold"), draft("Monday", show="Other")])
@pytest.mark.parametrize("has_decisions", [False, True])
def test_of_two_exports_the_later_wins_in_any_order(tmp_path, corrected, has_decisions):
    live, forwards, backwards = (Archive(tmp_path / name) for name in ("live", "forwards", "backwards"))
    live.index([draft("Monday", show="News")])
    if has_decisions:
        live.decisions.confirm(draft("Monday"), Decision("Ann Lee", "Bo Ray", ruled_out=True))
        live.decisions.undo()
    live.export(old := tmp_path / "old")
    live.index([corrected])
    live.export(new := tmp_path / "new")
    expected = live.status()

    assert live.restore(old).superseded == ["draft"]
    assert forwards.index([], exports=[old, new]).replaced == ["draft"]
    assert backwards.index([], exports=[new, old]).superseded == ["draft"]
    assert live.status() == forwards.status() == backwards.status() == expected


def test_an_export_s_time_counts_though_it_changes_nothing(tmp_path):
    live = Archive(tmp_path / "live")
    for number, word in enumerate(["Monday", "Tuesday and cold", "Monday"]):
        live.index([draft(word)])
        live.export(tmp_path / str(number))
    copy = Archive(tmp_path / "copy")
    copy.index([], exports=[tmp_path / number for number in "021"])
    assert copy.status() == live.status()


def test_an_older_export_gives_a_show_that_the_archive_lacks(tmp_path):
    first, second = Archive(tmp_path / "first"), Archive(tmp_path / "second")
    first.index([draft("Monday", show="News")])
    first.export(tmp_path / "export")
    second.index([draft("Tuesday and cold")])
    second.restore(tmp_path / "export")
    assert [(show.name, show.words) for show in second.status().shows] == [("News", 5)]


def test_a_later_export_brings_its_undo(tmp_path):
    live, copy = Archive(tmp_path / "live"), Archive(tmp_path / "copy")
    live.decisions.confirm(weather(), Decision("SPEAKER_03", "Len Dacre"))
    live.export(tmp_path / "old")
    live.decisions.undo()
    live.export(tmp_path / "new")
    copy.index([], exports=[tmp_path / "old", tmp_path / "new"])
    assert (copy.status().people, copy.decisions.history()) == ([], live.decisions.history())


def test_an_edit_that_is_not_taken_decides_nothing(tmp_path):
    live, named = Archive(tmp_path / "live"), relabelled(weather(), SPEAKER_00="Ada Okafor")
    live.index([named])
    live.decisions.confirm(named, Decision("SPEAKER_02", "Priya Raman"))
    live.export(tmp_path / "old")
    [file] = (tmp_path / "old").glob("transcripts/*")
    file.write_text(file.read_text().replace("Good evening", "Evening"))
    live.index([replace(named, turns=named.turns[:-1])])
    assert live.restore(tmp_path / "old").superseded
    assert live.status().people == ["Ada Okafor", "Priya Raman"]


def test_an_edit_dates_from_when_it_was_saved(tmp_path):
    live = Archive(tmp_path / "live")
    live.index([draft("Monday")])
    live.export(tmp_path / "old")
    [file] = (tmp_path / "old").glob("transcripts/*")
    file.write_text(file.read_text().replace("Monday", "a Monday"))
    assert live.restore(tmp_path / "old").replaced == ["draft"]
    live.index([draft("Tuesday and cold")])
    assert live.restore(tmp_path / "old").superseded == ["draft"]


@pytest.mark.usefixtures("archive")
def test_an_export_is_not_taken_for_transcripts(tmp_path):
    with pytest.raises(WordprintError, match="that export's own folder"):
        read(tmp_path / "export")


def test_other_line_ends_are_no_edit(tmp_path):
    live = Archive(tmp_path / "live")
    live.index([draft("Monday")])
    live.export(tmp_path / "old")
    [file] = (tmp_path / "old").glob("transcripts/*")
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    live.index([draft("Tuesday and cold")])
    assert live.restore(tmp_path / "old").superseded == ["draft"]


def test_where_neither_has_a_time_of_change_the_archive_wins(tmp_path, wordprint_command):
    live = Archive(tmp_path / "live")
    live.index([draft("Monday")])
    live.export(tmp_path / "old")
    contents = json.loads((file := tmp_path / "old" / "wordprint-export.json").read_text())
    del contents["recordings"][0]["changed"]
    file.write_text(json.dumps(contents))
    live.index([draft("Tuesday and cold")])
    with connect(live.folder) as sql:
        sql.executescript("ALTER TABLE recordings DROP COLUMN changed; PRAGMA user_version = 5")
    assert "is no newer: draft" in wordprint_command("index", "old", "--archive", "live").err
    assert live.status().words == 5
    wordprint_command("index", "old/transcripts", "--archive", "live")
    assert live.status().words == 3


def test_a_folder_in_use_or_a_damaged_export_changes_nothing(archive, tmp_path):
    with pytest.raises(WordprintError, match="new or empty folder"):
        archive.export(tmp_path / "export")
    next((tmp_path / "export" / "transcripts").glob("*weather*")).unlink()
    with pytest.raises(WordprintError, match="damaged or incomplete"):
        Archive(tmp_path / "copy").restore(tmp_path / "export")
    assert Archive(tmp_path / "copy").people.everyone() == []
