from dataclasses import replace

import pytest

from tests.shows import HOST, anonymous, episode, talk
from wordprint import Archive, IdentifyOptions, Recording, Turn, WordprintError, write_transcripts
from wordprint.evaluation.configurations import FrontEnd


@pytest.fixture
def archive(tmp_path):
    archive = Archive(tmp_path / "wordprint-archive")
    archive.index(map(episode, range(10)))
    return archive


def table(evaluation, title):
    [found] = [table for table in evaluation.tables if table.title == title]
    return {name: dict(zip(found.headings[1:], row, strict=True)) for name, row in found.rows.items()}


def test_the_tables_can_be_checked_by_eye(tmp_path):
    archive = Archive(tmp_path)
    archive.index(
        [Recording("old", (Turn("Ann Lee", "bees bees bees", 0, 500), Turn("Bo Ek", "more trams", 500, 510)))]
    )
    turns = (
        Turn("ann_LEE", "bees", 0, 6, "anchor"),
        Turn("Bo Ek", "bees", 6, 8, "guest"),
        Turn("Cy Oy", "trams", 8, 10),
    )
    evaluation = archive.evaluate([Recording("new", turns, "News")], ["mtw"])
    assert table(evaluation, "Closed-set IER by show (mmMM)")["News"] == {"mtw": 25}
    assert table(evaluation, "Open-set IER by show (mmMM)")["News"] == {"oracle": 20, "mtw": 40}
    by_role = table(evaluation, "Closed-set IER by role (mmMM)")
    assert (by_role["anchor"], by_role["guest"]) == ({"mtw": 0}, {"mtw": 100})
    by_speech = table(evaluation, "Closed-set IER by training speech (mmMM)")
    assert [row["mtw"] for row in by_speech.values()] == [100, None, 0, 25]


@pytest.mark.parametrize("renamed", [False, True])
def test_a_recording_is_never_matched_against_itself(archive, renamed):
    only_here = episode(50, guests=["Heard Once"])
    archive.index([only_here])
    evaluation = archive.evaluate([replace(only_here, id="copy") if renamed else only_here], ["mtw"])
    total = table(evaluation, "Open-set IER by show (mmMM)")["All together"]
    assert total["mtw"] >= total["oracle"] > 50


def test_the_whole_archive_is_evaluated_in_folds_and_no_path_means_its_newest(archive):
    assert archive.evaluate(list(map(episode, range(10))), ["mtw"]).notes == ["Recordings in mmMM: 10."]
    assert archive.evaluate(methods=["mtw"]).notes == ["Recordings in mmMM: 2."]


def test_an_archive_of_one_recording_is_too_small(tmp_path):
    archive = Archive(tmp_path)
    archive.index([episode(0)])
    with pytest.raises(WordprintError, match="too little"):
        archive.evaluate()


def test_the_report_says_when_words_stand_in_for_seconds(archive):
    assert "words stand in for seconds" in archive.evaluate([talk(f"{HOST}: kakaka")], ["mtw"]).notes[-1]


def test_the_five_configurations(archive):
    def recognised(recording):
        return replace(
            recording,
            turns=tuple(replace(turn, speaker=None, text=turn.text.lower()) for turn in recording.turns),
        )

    reference = episode(20)
    everything_in_one_label = [Turn("spk0", "", 0, reference.turns[-1].end)]
    front_end = FrontEnd(
        {each.id: recognised(each) for each in [*map(episode, range(10)), reference]},
        {"ep-20": everything_in_one_label},
    )
    rates = table(archive.evaluate([reference], ["mtw"], front_end), "Closed-set IER by configuration")
    assert list(rates) == ["mmMM", "mmAM", "mmMA", "mmAA", "amAA"]
    assert rates["mmMM"] == rates["mmAM"] == {"mtw": 0}
    assert rates["mmMA"] == rates["mmAA"] == rates["amAA"]
    assert rates["mmMA"]["mtw"] > 40


def test_a_diarized_automatic_transcript_brings_its_own_labels(archive):
    front_end = FrontEnd({"ep-20": anonymous(episode(20))[0]})
    rates = table(archive.evaluate([episode(20)], ["mtw"], front_end), "Closed-set IER by configuration")
    assert rates == {configuration: {"mtw": 0} for configuration in ("mmMM", "mmAM", "mmMA", "mmAA")}


def test_tune_keeps_better_settings_which_identify_then_uses(tmp_path):
    archive = Archive(tmp_path)
    archive.index([talk("Ann Lee: " + "the " * 50 + "bees", "Bo Ek: the trams trams bees")])
    held_out = talk("Ann Lee: the the the the the the the the trams", id="held out")
    query, mtw = [anonymous(held_out)[0]], IdentifyOptions("mtw")
    archive.index([], alpha=0.05)
    assert archive.identify(query, mtw)[0].name == "Bo Ek"
    tuned = archive.tune([held_out])
    assert (tuned.before["mtw"], tuned.after["mtw"]) == (100, 0)
    assert archive.status().settings == tuned.settings
    assert archive.identify(query, mtw)[0].name == "Ann Lee"


def test_the_commands_and_a_report_in_which_markup_is_text(archive, wordprint_command, tmp_path):
    recording = replace(episode(30), show="<script>alert(1)</script>")
    (tmp_path / "new.jsonl").write_text(write_transcripts([recording], "jsonl"), encoding="utf-8")
    done = wordprint_command("evaluate", "new.jsonl", "--report", "report.html", "--format", "jsonl")
    assert {"tfidf", "bm25", "mtw", "lda", "default", "oracle"} <= {row["column"] for row in done.rows}
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert report.count("<svg") == 2
    assert "&lt;script&gt;" in report
    assert "<script" not in report
    assert "alpha" in wordprint_command("tune").out
