"""The formats of speech corpora: STM, CTM, RTTM, MDTM, UEM and Transcriber."""

from datetime import date

import pytest

from wordprint.errors import WordprintError
from wordprint.transcripts import (
    ReadOptions,
    Turn,
    read_diarization,
    read_transcripts,
    read_uem,
    write_named_copies,
)

CTM = "ep 1 0.1 0.3 hello 0.9\nep 1 0.5 0.3 there\nep 1 1.9 0.5 hi\nep 1 9.0 0.2 noise\n"
RTTM = (
    ";; made by hand\nSPKR-INFO ep 1 <NA> <NA> <NA> unknown NA <NA>\n"
    "SPEAKER ep 1 0.0 2.0 <NA> <NA> NA <NA>\nSPEAKER ep 1 2.0 1.0 <NA> <NA> spk1 <NA> <NA>\n"
)
MDTM = "ep 1 0.0 2.0 speaker NA unknown NA\nep 1 2.0 1.0 speaker NA unknown spk1\n"
JOINED = [("NA", "hello there"), ("spk1", "hi"), (None, "noise")]
TRS = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE Trans SYSTEM "trans-14.dtd">
<Trans><Speakers><Speaker id="s1" name="Zoé"/><Speaker name='L2' id="s2"/></Speakers>
<Episode program="Matin" air_date="980428:0700"><Section>
<Turn speaker="s1 s2" startTime="0" endTime="2">
<Sync time="0"/><Who nb="1"/>sûr<Who nb="2"/>L2 &amp; moi</Turn>
<Turn speaker="s1" startTime="2" endTime="5">
<Sync time="2"/>ah<Event desc="rire"/>bon<Sync time="4"/>non</Turn>
<Turn startTime="5" endTime="6">musique</Turn>
</Section></Episode></Trans>"""


def test_stm(read):
    stm = ";; LABEL\nep 1 NA 2 3 <O,F0> I said <so>\nep 1 inter_segment_gap 3 4 <O>\nep 2 0 0.5 1 first\n"
    assert read("a.stm", stm).turns == (Turn("0", "first", 0.5, 1.0), Turn("NA", "I said <so>", 2.0, 3.0))


def test_a_damaged_row_is_named(refusal):
    assert "line 3" in refusal("a.stm", "ep 1 Ann 0 1 one\nep 1 Bob 1 2 two\nep 1 Ann 2\n")


@pytest.mark.parametrize("content", [RTTM, MDTM])
def test_diarizations(save, content):
    assert read_diarization(save("a.txt", content)) == {
        "ep": [Turn("NA", "", 0.0, 2.0), Turn("spk1", "", 2.0, 3.0)]
    }


def test_uem(save):
    assert read_uem(save("a.uem", ";; scored\nep NA 0 30\nep 1 40.5 50\n")) == {"ep": [(0, 30), (40.5, 50)]}
    with pytest.raises(WordprintError, match=r"b\.uem: on line 1"):
        read_uem(save("b.uem", RTTM.splitlines()[2]))


@pytest.mark.parametrize(("name", "content"), [("a.rttm", RTTM), ("a.mdtm", MDTM), ("all.rttm", RTTM)])
def test_words_take_the_labels_beside_them(save, said, name, content):
    save(name, content)
    assert said("a.ctm", CTM) == JOINED


@pytest.mark.parametrize("given", ["labels", "labels/x.rttm"])
def test_or_those_given(save, said, tmp_path, given):
    save("labels/x.rttm", RTTM)
    assert said("a.ctm", CTM, options=ReadOptions(diarization=tmp_path / given)) == JOINED


def test_undiarized_whisper_is_shared_out_word_by_word(save, said):
    save("a.rttm", RTTM)
    words = [
        {"word": "One", "start": 1.0, "end": 1.5},
        {"word": "2"},
        {"word": "three", "start": 2.2, "end": 2.8},
    ]
    document = {"segments": [{"start": 1, "end": 3, "text": "One 2 three", "words": words}]}
    assert said("a.json", document) == [("NA", "One 2"), ("spk1", "three")]


def test_one_diarization_is_not_spread_over_other_recordings(save):
    cue = "1\n00:00:00,000 --> 00:00:01,000\n{}\n"
    paths = [save("ep.srt", cue.format("One.")), save("other.srt", cue.format("Two."))]
    batch = read_transcripts(paths, ReadOptions(diarization=save("labels/x.rttm", RTTM)))
    assert [recording.id for recording in batch.recordings] == ["ep"]
    assert [failure.path for failure in batch.failures] == paths[1:]


def test_one_diarization_does_not_label_two_episodes_of_one_name(save):
    options = ReadOptions(diarization=save("labels/s1/ep.rttm", RTTM).parents[1])
    first, copy, other = (
        save(f"{folder}/ep.srt", f"1\n00:00:00,100 --> 00:00:01,000\n{words}\n")
        for folder, words in (
            ("s1", "all about bees"),
            ("backup", "all about bees"),
            ("s2", "only trams now"),
        )
    )
    assert len(read_transcripts([first, copy], options).recordings) == 1
    batch = read_transcripts([first, other], options)
    assert (batch.recordings, [failure.path for failure in batch.failures]) == ([], [first, other])
    batch = read_transcripts([first, other], ReadOptions(diarization=save("s1/ep.rttm", RTTM)))
    assert [failure.path for failure in batch.failures] == [other]


def test_two_diarizations_of_one_recording_are_ambiguous(save, refusal):
    save("ref.rttm", RTTM)
    save("hyp.rttm", RTTM.replace("spk1", "spk2"))
    assert "--diarization" in refusal("a.ctm", CTM)


def test_a_diarization_alone_has_no_words(refusal):
    assert "no words" in refusal("a.rttm", RTTM)


def test_names_go_into_a_copy_of_the_diarization(save, tmp_path):
    options = ReadOptions(diarization=save("labels/x.rttm", RTTM))
    recordings = read_transcripts([save("a.ctm", CTM)], options).recordings
    words, labels = write_named_copies(recordings, {"ep": {"spk1": "Ann Lee"}}, tmp_path / "out", options)
    assert (words.read_text(), labels.read_text()) == (CTM, RTTM.replace("spk1", "Ann_Lee"))
    (again,) = read_transcripts([tmp_path / "out"]).recordings
    assert again.guesses == {"Ann_Lee"}


def test_other_rttm_rows_are_renamed_too(save, tmp_path):
    save("a.rttm", RTTM)
    recordings = read_transcripts([save("a.ctm", CTM)]).recordings
    _, labels = write_named_copies(recordings, {"ep": {"NA": "Ann"}}, tmp_path / "out")
    assert labels.read_text() == RTTM.replace(" NA ", " Ann ")


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-16"])
def test_transcriber(read, encoding):
    recording = read("a.trs", TRS, encoding)
    assert (recording.show, recording.date) == ("Matin", date(1998, 4, 28))
    assert recording.turns == (
        Turn("Zoé", "sûr", 0.0, 2.0),
        Turn("L2", "L2 & moi", 0.0, 2.0),
        Turn("Zoé", "ah bon", 2.0, 4.0),
        Turn("Zoé", "non", 4.0, 5.0),
        Turn(None, "musique", 5.0, 6.0),
    )


def test_transcriber_in_the_code_page_it_declares(said):
    assert said("a.trs", TRS.replace("8859-1", "8859-15").replace("sûr", "cœur"), "iso8859-15")[0] == (
        "Zoé",
        "cœur",
    )


def test_transcriber_is_renamed_in_its_own_encoding(read, tmp_path):
    (copy,) = write_named_copies(
        [read("a.trs", TRS, "latin-1")], {"a": {"L2": "Łuk O'Neil"}}, tmp_path / "out"
    )
    assert copy.read_bytes() == TRS.replace("'L2'", "'&#321;uk O&#x27;Neil'").encode("latin-1")


def test_a_named_diarization_holds_guesses_for_the_original_words_too(save, tmp_path):
    save("in/a.rttm", RTTM)
    words = save("in/a.ctm", CTM)
    recordings = read_transcripts([words]).recordings
    _, labels = write_named_copies(recordings, {"ep": {"spk1": "Ann"}}, tmp_path / "out")
    (again,) = read_transcripts([words], ReadOptions(diarization=labels)).recordings
    assert again.guesses == {"Ann"}


def test_an_old_air_date(read):
    assert read("a.trs", TRS.replace("980428", "650428")).date == date(1965, 4, 28)


def test_cues_stay_cues_though_one_is_a_single_word(save, said):
    save("a.rttm", RTTM)
    texts = ["One two.", "Yes.", "Three four."]
    cues = "".join(f"00:00:00,{n}00 --> 00:00:00,{n}99\n{text}\n\n" for n, text in enumerate(texts))
    assert said("a.srt", cues) == [("NA", text) for text in texts]


def test_two_diarizations_with_one_id_are_the_same_only_if_their_segments_are(save):
    first, same, other = (
        save("a.rttm", RTTM),
        save("a.mdtm", MDTM),
        save("b.rttm", RTTM.replace("1.0", "7.0")),
    )
    as_they_are = ReadOptions(need_speakers=False)
    assert len(read_transcripts([first, same], as_they_are).recordings) == 1
    assert len(read_transcripts([first, other], as_they_are).recordings) == 2


def test_a_name_confirmed_in_a_later_copy_of_a_diarization_is_no_guess(save, tmp_path):
    save("in/a.rttm", RTTM)
    recordings = read_transcripts([save("in/a.ctm", CTM)]).recordings
    for confirmed in ({}, {"ep": ["spk1"]}):
        write_named_copies(recordings, {"ep": {"spk1": "Ann"}}, tmp_path / "out", confirmed=confirmed)
    assert read_transcripts([tmp_path / "out"]).recordings[0].guesses == set()
