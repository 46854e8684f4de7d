import json
import shutil
from dataclasses import replace
from datetime import date

import pytest

from tests.night_desk import confirmed, night_desk, relabelled, traces, weather, words_of
from tests.shows import NIGHT_DESK, talk
from wordprint import Archive, Decision, WordprintError, read
from wordprint.archive import articles
from wordprint.archive.articles import Article
from wordprint.archive.opening import open_store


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
    with open_store(archive.folder) as store:
        articles.add(store, [Article("Fog lifts.", date(2024, 3, 1), source, "Fog") for source in "AB"])
    archive.export(tmp_path / "export")
    return archive


def news(archive):
    with open_store(archive.folder) as store:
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


def draft(day, **details):
    return talk(
        f"Ann Lee: The trams ran late all week, and the worst day of all was {day}.", id="draft", **details
    )


def edit(export, old, new):
    for file in export.glob("transcripts/*"):
        file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize("corrected", [draft("Tuesday night"), draft("Monday", show="Other")])
@pytest.mark.parametrize("is_edited", [False, True])
def test_an_export_replaces_nothing_however_new_its_files_are(
    tmp_path, wordprint_command, corrected, is_edited
):
    live = Archive(tmp_path / "live")
    live.index([draft("Monday", show="News")])
    live.export(tmp_path / "old")
    edit(tmp_path / "old", "Ann Lee", "Bo Ray" if is_edited else "Ann Lee")
    live.index([corrected])
    expected = live.status()
    shutil.copytree(tmp_path / "old", tmp_path / "copied", copy_function=shutil.copy)
    assert "own version stays: draft" in wordprint_command("index", "copied", "--archive", "live").err
    assert live.status() == expected


def test_an_export_adds_what_is_missing_and_lists_what_is_not_taken(tmp_path):
    ours, theirs = night_desk(tmp_path / "ours"), night_desk(tmp_path / "theirs")
    ours.index([draft("Monday")])
    ours.decisions.confirm(weather(), Decision("SPEAKER_03", "Len Dacre"))
    theirs.index([draft("Monday", show="News"), talk("Bo Ray: Only here.")])
    theirs.decisions.confirm(
        weather(), Decision("SPEAKER_03", "Rob Hale"), Decision("SPEAKER_02", "Priya Raman")
    )
    theirs.people.merge("Mei Tanaka", into="Ada Okafor")
    theirs.people.forget("Rafael Duarte")
    theirs.export(tmp_path / "export")
    report = ours.restore(tmp_path / "export")
    assert (report.added, report.completed) == (["talk"], ["draft", weather().id])
    assert report.conflicts == ["2024-03-08-trams", weather().id, "Mei Tanaka", "Rafael Duarte"]
    assert confirmed(ours, weather()) == {"SPEAKER_02": "Priya Raman", "SPEAKER_03": "Len Dacre"}
    assert {"Mei Tanaka", "Rafael Duarte", "Bo Ray"} < set(ours.status().people)
    assert "News" in [show.name for show in ours.status().shows]
    assert not ours.restore(tmp_path / "export").completed


def test_an_export_does_not_redo_what_was_undone(tmp_path):
    live = Archive(tmp_path / "live")
    live.decisions.confirm(weather(), Decision("SPEAKER_03", "Len Dacre"))
    live.export(tmp_path / "old")
    live.decisions.undo()
    assert (live.restore(tmp_path / "old").conflicts, live.status().people) == ([weather().id], [])


def test_lines_may_be_edited_added_and_deleted_in_an_export(tmp_path):
    live, copy = Archive(tmp_path / "live"), Archive(tmp_path / "copy")
    live.decisions.confirm(
        weather(), Decision("SPEAKER_00", "Ada Okafor"), Decision("SPEAKER_03", "Len Dacre")
    )
    live.export(tmp_path / "export")
    [file] = (tmp_path / "export").glob("transcripts/*")
    first, _, *rest = file.read_text().splitlines()
    lines = [
        '{"speaker": "Al Day", "text": "One moment."}',
        first.replace("Ada Okafor", "Rob Hale", 1),
        *rest,
    ]
    file.write_text("\r\n".join(lines), encoding="utf-8-sig")
    copy.restore(tmp_path / "export")
    assert [words_of(copy, name) for name in ("Al Day", "Len Dacre")] == [2, 30]
    assert words_of(copy, "Rob Hale") == len(weather().turns[0].text.split())


def test_an_export_holds_no_path(archive, tmp_path):
    assert traces(archive.folder, str(NIGHT_DESK))
    assert traces(tmp_path / "export", str(NIGHT_DESK.parent), str(tmp_path)) == []


@pytest.mark.usefixtures("archive")
def test_an_export_is_not_taken_for_transcripts(tmp_path):
    with pytest.raises(WordprintError, match="that export's own folder"):
        read(tmp_path / "export")


def test_a_folder_in_use_or_a_damaged_export_changes_nothing(archive, tmp_path):
    with pytest.raises(WordprintError, match="new or empty folder"):
        archive.export(tmp_path / "export")
    next((tmp_path / "export" / "transcripts").glob("*weather*")).unlink()
    with pytest.raises(WordprintError, match="damaged or incomplete"):
        Archive(tmp_path / "copy").restore(tmp_path / "export")
    assert Archive(tmp_path / "copy").people.everyone() == []
