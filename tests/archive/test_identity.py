"""Only a later version of the same speech replaces a recording, whatever its file is called."""

import shutil
from dataclasses import replace

import pytest

from tests.night_desk import INPUTS, confirmed, saved, speech, weather, words_of
from tests.shows import NEW_EPISODE, NIGHT_DESK
from wordprint import Archive, Decision, ReadOptions, read, write_transcripts
from wordprint.indexer.engines.embedded import EmbeddedEngine
from wordprint.query.index_reader import IndexReader

BEES = (NIGHT_DESK / "2024-03-01-bees.txt").read_text(encoding="utf-8")
TRAMS = "Cy Oy: Nothing but trams.\nDi Wu: Or buses."


@pytest.fixture
def empty(tmp_path):
    return Archive(tmp_path / "empty")


@pytest.mark.parametrize("name", ["job.txt", "job.md"])
def test_a_reused_file_name_replaces_nothing(empty, tmp_path, name):
    empty.index(saved(tmp_path / "job.txt", BEES))
    assert empty.index(saved(tmp_path / name, TRAMS)).added == ["job-2"]
    assert empty.index(saved(tmp_path / name, TRAMS + " And ferries.")).replaced == ["job-2"]
    assert empty.index(saved(tmp_path / "job.txt", BEES)).unchanged == ["job"]
    assert (words_of(empty, "Mei Tanaka"), words_of(empty, "Di Wu")) == (191, 4)


def test_a_show_s_opening_does_not_make_two_episodes_one(empty, tmp_path):
    opening = "\n".join(BEES.splitlines()[:3]) + "\n"
    empty.index(saved(tmp_path / "job.txt", BEES))
    other = "\n".join(f"Cy Oy: Tram number {n} runs from depot {n * 7} to stop {n * 3}." for n in range(30))
    assert empty.index(saved(tmp_path / "job.txt", opening + other)).added == ["job-2"]


@pytest.mark.parametrize("together", [False, True])
def test_two_shows_may_state_one_id(empty, together):
    files = [INPUTS / "same-id" / name for name in ("garden.jsonl", "city.jsonl")]
    for _ in range(2):
        for batch in [files] if together else [[file] for file in files]:
            empty.index(read(*batch))
        assert (empty.status().recordings, len(empty.status().people)) == (["1", "City Talk/1"], 4)


@pytest.mark.parametrize("is_indexed", [False, True])
def test_a_decision_about_a_reused_file_name_costs_no_recording(empty, tmp_path, is_indexed):
    [first] = saved(tmp_path / "job.txt", "Ann Lee: All about bees.\nS2: And their hives.")
    if is_indexed:
        empty.index([first])
    else:
        empty.decisions.confirm(first, Decision("Ann Lee", "Ann Lee"))
    [second] = saved(tmp_path / "job.txt", "S1: Nothing but trams.\nS2: Or buses.")
    empty.decisions.confirm(second, Decision("S1", "Cy Oy"))
    assert speech(empty) == {"Ann Lee": {"job": 3}, "Cy Oy": {"job-2": 3}}
    assert confirmed(empty, second) == {"S1": "Cy Oy"}


@pytest.mark.parametrize("text", [BEES, BEES.replace("forty", "fifty")])
def test_a_renamed_file_is_the_same_recording_and_keeps_its_decisions(empty, tmp_path, text):
    [first] = saved(tmp_path / "draft.txt", BEES)
    empty.index([first])
    empty.decisions.confirm(first, Decision("Mei Tanaka", "Mei Ito"))
    first.source.unlink()
    [renamed] = saved(tmp_path / "final.txt", text)
    assert confirmed(empty, renamed)["Mei Tanaka"] == "Mei Ito"
    assert empty.index([renamed]).added == []
    assert (empty.status().recordings, speech(empty)["Mei Ito"]) == (["final"], {"final": 191})


def test_a_second_copy_of_a_file_counts_once_in_every_run(empty, tmp_path):
    for name in ("bees.txt", "bees (copy).txt"):
        saved(tmp_path / "in" / name, BEES)
    reports = [empty.index(read(tmp_path / "in")) for _ in range(2)]
    assert [(len(each.repeated), each.replaced) for each in reports] == [(1, [])] * 2
    assert words_of(empty, "Mei Tanaka") == 191


def test_a_few_equal_words_do_not_make_two_files_one_recording(empty, tmp_path):
    old, new = (
        saved(tmp_path / name, "A: Good evening.\nB: Good evening.") for name in ("old.txt", "new.txt")
    )
    empty.decisions.confirm(*old, Decision("A", "Ann Lee"))
    assert confirmed(empty, *new) == {}


def test_two_people_who_read_one_script_are_two_recordings(empty, tmp_path):
    script = " ".join(weather().turns[n].text for n in range(6))
    for name in ("Ann Lee", "Bo Ek"):
        empty.index(saved(tmp_path / f"{name}.txt", f"{name}: {script}\n{name}: The end."))
    assert empty.status().people == ["Ann Lee", "Bo Ek"]


def test_a_decision_is_found_under_a_new_name_without_the_store_too(archive, tmp_path):
    archive.decisions.confirm(weather(), Decision("SPEAKER_03", "Len Dacre"))
    published = IndexReader(EmbeddedEngine(archive.builder.current())).decisions
    [moved] = read(shutil.copy(NEW_EPISODE, tmp_path / "other.srt"))
    for each in (moved, replace(moved, turns=tuple(moved.whole_turns()))):
        version = published.version_of(each)
        assert {
            turn.speaker
            for turn, name in zip(each.turns, version.names(published.directory), strict=True)
            if name
        } == {"SPEAKER_03"}


CONSENT = (
    "Ann Lee: This is a recording for the county oral history project, made in the library on a weekday. Do "
    "you agree that it may be kept, copied and played to anyone who asks for it? Please state your name.\n"
)
PLEDGE = "I have read the form, and I agree that the recording may be kept and played to the public. "


@pytest.mark.parametrize("second_file", ["bob.txt", "cy.txt"])
@pytest.mark.parametrize("script", ["", PLEDGE])
def test_two_people_who_answer_one_script_are_two_recordings(empty, tmp_path, second_file, script):
    empty.index(saved(tmp_path / "bob.txt", f"{CONSENT}Bob Ray: {script}I agree. Bob Ray, born in Truro."))
    empty.index(saved(tmp_path / second_file, f"{CONSENT}Cy Dow: {script}I agree. Cy Dow, born in Leeds."))
    assert (empty.status().people, len(empty.status().recordings)) == (["Ann Lee", "Bob Ray", "Cy Dow"], 2)


@pytest.mark.parametrize("script", ["", PLEDGE])
def test_a_decision_about_one_of_them_does_not_reach_the_other(empty, tmp_path, script):
    [bob] = saved(tmp_path / "b.txt", f"{CONSENT}S2: {script}I agree. Bob Ray, born in Truro.")
    [cy] = saved(tmp_path / "c.txt", f"{CONSENT}S2: {script}I agree. Cy Dow, born in Leeds.")
    empty.decisions.confirm(bob, Decision("S2", "Bob Ray"))
    assert "S2" not in confirmed(empty, cy)


@pytest.mark.parametrize(("before", "after"), [("Mei Tanka", "Mei Tanaka"), ("Mei", "Mei Tanaka")])
def test_a_renamed_file_with_a_corrected_name_is_the_same_recording(empty, tmp_path, before, after):
    talk = " ".join(turn.text for turn in weather().turns)
    for file, name in (("talk.txt", before), ("talk-v2.txt", after)):
        report = empty.index(saved(tmp_path / file, f"{name}: {talk}\n{name}: The end."))
    assert (empty.status().people, report.dropped) == ([after], {"talk": [before]})


def test_a_converted_file_is_the_same_recording_whatever_id_it_states(empty, tmp_path):
    for stem in ("draft", "final"):
        table = write_transcripts(saved(tmp_path / f"{stem}.txt", BEES), "csv")
        empty.index(saved(tmp_path / f"{stem}.csv", table))
    assert empty.status().recordings == ["draft"]


def test_a_file_that_was_read_in_the_wrong_code_page_is_replaced(empty, tmp_path):
    (file := tmp_path / "ru.txt").write_bytes(
        "Иван Петров: Добрый вечер, мы начинаем нашу передачу о пчёлах.".encode("cp1251")
    )
    for encoding in ("cp1252", "cp1251"):
        empty.index(read(file, options=ReadOptions(encoding=encoding)))
    assert empty.status().people == ["Иван Петров"]


def test_only_an_edit_of_the_file_itself_takes_a_name_away(empty, tmp_path):
    unnamed = BEES.replace("Mei Tanaka:", "SPEAKER_01:")
    empty.index(saved(tmp_path / "a" / "bees.txt", BEES))
    empty.index(saved(tmp_path / "b" / "bees.txt", unnamed))
    assert words_of(empty, "Mei Tanaka") == 191
    report = empty.index(saved(tmp_path / "b" / "bees.txt", unnamed + "Ada Okafor: Bye."))
    assert report.dropped == {"bees": ["Mei Tanaka"]}


def test_a_decision_that_a_cut_takes_away_is_reported(empty, tmp_path, wordprint_command):
    [whole] = saved(tmp_path / "ep.txt", BEES)
    empty.index([whole])
    last = whole.whole_turns()
    empty.decisions.confirm(whole, Decision(last[-1].speaker, "Cy Dow", turn=len(last)))
    saved(tmp_path / "ep.txt", BEES[: BEES.index("\n", len(BEES) // 2)])
    assert "is Cy Dow no longer fits" in wordprint_command("index", "ep.txt", "--archive", empty.folder).err


def test_a_restored_recording_keeps_its_id_when_its_own_file_comes_back(empty, tmp_path):
    original = saved(tmp_path / "bees.txt", BEES)
    empty.index(original)
    empty.index(saved(tmp_path / "copy.txt", BEES))
    empty.export(tmp_path / "export")
    (restored := Archive(tmp_path / "restored")).index(original, exports=[tmp_path / "export"])
    assert restored.status().recordings == ["bees"]


def test_a_renamed_copy_in_which_everyone_has_a_new_name_is_the_same_recording(empty, tmp_path):
    text = BEES
    empty.index(saved(tmp_path / "bees.txt", text))
    for name, new in zip(empty.status().people, ["Ann Lee", "Bo Ek", "Cy Oy"], strict=True):
        empty.people.rename(name, new)
        text = text.replace(f"{name}:", f"{new}:")
    assert empty.index(saved(tmp_path / "final.txt", text)).replaced == ["bees"]


@pytest.mark.parametrize(
    "decision", [Decision("SPEAKER_03", "Len Dacre"), Decision("SPEAKER_03", "Al Day", True)]
)
def test_a_decided_file_that_is_then_named_and_renamed_is_the_same_recording(empty, tmp_path, decision):
    text = write_transcripts([weather()], "txt")
    empty.decisions.confirm(*saved(tmp_path / "job.txt", text), decision)
    assert empty.index(saved(tmp_path / "final.txt", text.replace("SPEAKER_00", "Ada Okafor"))).replaced == [
        "job"
    ]


def test_brief_hearings_that_follow_one_formula_are_two_recordings(tmp_path):
    formula = """\
A: Please state your name for the record, and tell the court whether you understand the charge.
B: My name is {}, and I understand the charge that has been read to me this morning.
A: Then the matter is adjourned until the first day of the next term, and bail is continued.
"""
    archive = Archive(tmp_path / "archive")
    names = {"one": "Hugo Brandt", "two": "Lena Ortiz", "one-corrected": "Hugo Brand"}
    one, two, corrected = (saved(tmp_path / f"{id}.txt", formula.format(it))[0] for id, it in names.items())
    archive.decisions.confirm(one, Decision("A", "Ann Lee"))
    assert [confirmed(archive, each) for each in (two, corrected)] == [{}, {"A": "Ann Lee"}]
