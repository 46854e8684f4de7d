"""Files that could crash or stall a reader. Each long one would take minutes if the work were quadratic."""

import json

import pytest

from wordprint import WordprintError
from wordprint.transcripts import ReadOptions, read_transcripts, write_named_copies
from wordprint.transcripts.labels import person_key

LONG = 300_000
DEEP = "[" * 1010 + "]" * 1010


@pytest.fixture
def renamed(save, tmp_path):
    """The text of a file's named copy, in which A is Ann Lee."""

    def renamed(name, content):
        [recording] = read_transcripts([save(name, content)]).recordings
        [copy] = write_named_copies([recording], {recording.id: {"A": "Ann Lee"}}, tmp_path / "out")
        return copy.read_text()

    return renamed


def test_a_long_gap_in_a_name():
    assert person_key("Lee, Ann" + "_" * LONG + "(") == "lee ann"
    assert person_key("Lee, Ann" + "_" * LONG) == "ann lee"


@pytest.mark.parametrize("accents", ["\u0301\u0316", "\u0f73"])
def test_a_letter_keeps_its_first_hundred_accents(said, accents):
    [(speaker, text)] = said("a.jsonl", json.dumps({"speaker": "A" + accents * LONG, "text": "e\u0301" * 2}))
    assert 100 <= len(speaker) <= 201
    assert text == "éé"


def test_a_long_run_of_other_signs_stays(said):
    signs = "😀-" * 200
    assert said("a.txt", f"[A]: e\u0301{signs}e\u0301") == [("A", f"é{signs}é")]


def test_a_name_loses_what_xml_cannot_hold(said):
    assert said("a.jsonl", json.dumps({"speaker": "Ann\ufffe\uffff\x01", "text": "Hi"})) == [("Ann", "Hi")]


@pytest.mark.parametrize("encoding", ["utf-7", "unicode_escape", "idna"])
def test_an_escaping_is_no_encoding(save, encoding):
    with pytest.raises(WordprintError, match="no encoding called"):
        read_transcripts([save("a.txt", "Ann: +2AA- \\ud800")], ReadOptions(encoding=encoding))


@pytest.mark.parametrize(
    "content",
    [
        '{"segments": [{"speaker": "A", "text": "Hi"}], "speaker_embedding_model": DEEP}',
        '{"segments": [{"speaker": DEEP, "text": "Hi"}]}',
        '[{"speaker": "A", "text": "Hi", "date": DEEP}]',
    ],
)
def test_a_deep_value_where_a_name_should_be(refusal, content):
    assert "[...] stands where a name should" in refusal("a.json", content.replace("DEEP", DEEP))


def test_a_deep_channel(renamed):
    channel = '{"alternatives": [{"words": [{"word": "Hi", "speaker": 0}]}]}'
    content = f'"channels": [{channel}, {{}}], "utterances": [{{"speaker": 0, "channel": {DEEP}}}]'
    with pytest.raises(WordprintError, match="stands where a name should"):
        renamed("a.json", f'{{"results": {{{content}}}}}')


def test_a_deep_name_in_a_manifest(save, refusal):
    guess = f'{{"file": null, "recording": null, "names": [{DEEP}], "sketch": ""}}'
    save("wordprint-guesses.json", f'{{"copies": {{}}, "guesses": [{guess}]}}')
    assert "guessed names" in refusal("a.txt", "[A]: Hello.")


def test_what_lies_far_below_the_segments_is_no_label(renamed):
    rest = '"x": ' + "[" * 1000 + '{"speaker": "A"}' + "]" * 1000 + "}"
    segments = '{"segments": [{"speaker": "A", "body": "Hi"}], '
    assert renamed("a.json", segments + rest) == segments.replace("A", "Ann Lee") + rest


@pytest.mark.parametrize(
    "prologue",
    ["<?a " + "<!--" * LONG + "?>", "<?a " + "<![CDATA[" * LONG + "?>", '<!DOCTYPE Trans SYSTEM "<!--">'],
    ids=["comments", "sections", "doctype"],
)
def test_only_real_xml_markup_hides_a_speaker(renamed, prologue):
    before, after = (prologue, "") if "DOCTYPE" in prologue else ("", prologue)
    xml = f'{before}<Trans>{after}<Speakers><Speaker id="s" name="A"/></Speakers><Turn speaker="s">Hi</Turn>'
    assert 'name="Ann Lee"' in renamed("a.trs", xml + "<!-- --></Trans>")


def test_a_name_is_read_by_the_rules_of_xml(renamed):
    speaker = f'<Speakers><Speaker id="s" name="&#{"0" * 5000}65;"/></Speakers>'
    assert 'name="Ann Lee"' in renamed("a.trs", f'<Trans>{speaker}<Turn speaker="s">Hi</Turn></Trans>')


def words_and_segments(count):
    words = "".join(f"a 1 {at} 0.5 hi\n" for at in range(count))
    return words, "".join(f"SPEAKER a 1 {at} 1 <NA> <NA> S{at % 2} <NA> <NA>\n" for at in range(count))


def test_one_word_that_spans_the_recording(save, said):
    words, segments = words_and_segments(1000)
    save("a.rttm", segments)
    assert said("a.ctm", words.replace("0 0.5", "0 9999", 1))[-2:] == [("S0", "hi"), ("S1", "hi")]


def test_segments_that_all_overlap(save, refusal):
    words, segments = words_and_segments(1000)
    save("a.rttm", segments.replace(" 1 <NA>", " 9999 <NA>"))
    assert "overlap over 100 segments" in refusal("a.ctm", words)
