import codecs
import gzip
import hashlib
import shutil
from pathlib import Path

import pytest

from wordprint.errors import WordprintError
from wordprint.transcripts import read_transcripts, write_named_copies, write_transcripts

TALK = (
    "SPEAKER_00: The tide comes in at noon today, SPEAKER_01 tells me, and it will be a high one.\r\n"
    "SPEAKER_01 (guest): Then we had better move the boats up past the old harbour wall.\r\n"
    "SPEAKER_02: I will fetch the ropes from the shed while you two find the trailer.\r\n"
)
NAMES = {"SPEAKER_00": "Ann Lee", "SPEAKER_01": "Zoé Roy"}
NAMED = TALK.replace("SPEAKER_00:", "Ann Lee:").replace("SPEAKER_01 (", "Zoé Roy (")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def name(out):
    def name(*paths, names=NAMES, confirmed=(), to=out):
        recordings = read_transcripts(paths).recordings
        everywhere = lambda value: {recording.id: value for recording in recordings}  # noqa: E731
        return write_named_copies(recordings, everywhere(names), to, confirmed=everywhere(confirmed))

    return name


def guesses(path):
    (recording,) = read_transcripts([path]).recordings
    return recording.guesses


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: (text + "à l'été").encode("cp1252"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: gzip.compress(text.encode(), 6, mtime=0),
    ],
)
def test_only_the_labels_change(save, name, encode):
    original = save("ep.txt", encode(TALK))
    (copy,) = name(original)
    assert (copy.read_bytes(), original.read_bytes()) == (encode(NAMED), encode(TALK))


def test_a_name_outside_the_code_page_makes_the_copy_utf8(save, name):
    text = "La rivière a débordé à la fin de l'été."
    (copy,) = name(save("ep.txt", f"SPEAKER_00: {text}", "cp1252"), names={"SPEAKER_00": "Łukasz"})
    assert copy.read_text(encoding="utf-8") == f"Łukasz: {text}"


def test_a_name_stays_text_in_every_format(save, name):
    names = {"S1": '=Ann "A" <b>; Lee'}
    (table,) = name(save("a.csv", 'text;speaker\r\n"S1;\r\nS1";S1\r\n'), names=names)
    assert table.read_bytes() == b'text;speaker\r\n"S1;\r\nS1";"\'=Ann ""A"" <b>; Lee"\r\n'
    (cues,) = name(save("b.vtt", "WEBVTT\n\n0.0 --> 1.0\n<v S1>S1</v>\n"), names=names)
    assert '<v =Ann "A" &lt;b&gt;; Lee>S1</v>' in cues.read_text()


def test_each_recording_in_a_file_has_its_own_names(save, out):
    lines = '{"recording":"a",  "speaker":"S1","text":"S1"}\n\n'
    lines += '{"recording":"b","speaker":"S1","text":"y","n":1.50}'
    recordings = read_transcripts([save("all.jsonl", lines)]).recordings
    (copy,) = write_named_copies(
        recordings, {"a": {"S1": "Ann"}, "b": {"S1": "Bob"}}, out, confirmed={"b": ["S1"]}
    )
    assert copy.read_text() == lines.replace("S1", "Ann", 1).replace('"S1","text":"y"', '"Bob","text":"y"')
    assert [recording.guesses for recording in read_transcripts([out]).recordings] == [{"Ann"}, set()]


def test_guesses_are_known_and_decisions_are_not_guesses(save, name, out):
    name(save("ep.txt", TALK), confirmed=["SPEAKER_00"])
    assert guesses(out) == {"Zoé Roy"}
    assert read_transcripts([out]).skipped == []


def test_a_name_is_a_guess_if_any_of_its_labels_was(save, name, out):
    name(save("ep.txt", TALK), names={"SPEAKER_00": "Ann", "SPEAKER_02": "Ann"}, confirmed=["SPEAKER_00"])
    assert guesses(out) == {"Ann"}


def test_guesses_survive_editing_moving_and_converting(save, name, out):
    (copy,) = name(save("ep.txt", TALK))
    edited = NAMED.replace("noon", "one").replace("Ann Lee", "ANN LEE").replace("Zoé Roy", "Sam Fox")
    assert guesses(save("out/checked/final.txt", edited)) == {"ANN LEE"}
    as_table = save("out/table.csv", write_transcripts(read_transcripts([copy]).recordings, "csv"))
    assert guesses(as_table) == {"Ann Lee", "Zoé Roy"}
    assert guesses(save("out/ep.txt", "Ann Lee: Rewritten from scratch.")) == {"Ann Lee"}
    assert guesses(save("out/unrelated.txt", "Ann Lee: Another episode, typed by hand.")) == set()


def test_a_guess_stays_one_when_copied_again(save, name, tmp_path):
    (copy,) = name(save("ep.txt", TALK))
    (second,) = name(copy, names={"SPEAKER_02": "Sam Fox"}, confirmed=["Ann Lee"], to=tmp_path / "again")
    assert guesses(second) == {"Zoé Roy", "Sam Fox"}


def test_writing_twice(save, name, out):
    original = save("ep.txt", TALK)
    (copy,) = name(original)
    kept = save("out/first try.txt", copy.read_bytes())
    assert name(original, confirmed=NAMES) == [copy]
    assert (guesses(copy), guesses(kept)) == (set(), {"Ann Lee", "Zoé Roy"})


def test_nothing_of_the_users_is_overwritten(save, name, tmp_path):
    original = save("ep.txt", TALK)
    with pytest.raises(WordprintError, match="is an original"):
        name(original, to=tmp_path)
    save("busy/ep.txt", "mine")
    with pytest.raises(WordprintError, match="there already"):
        name(original, to=tmp_path / "busy")
    with pytest.raises(WordprintError, match="folder that you may write to"):
        name(original, to=original)
    (copy,) = name(original)
    copy.write_text("corrected")
    with pytest.raises(WordprintError, match="was edited"):
        name(original)
    assert (original.read_bytes().decode(), copy.read_text()) == (TALK, "corrected")


def test_namesakes_do_not_collide(save, name, out, tmp_path):
    first, second = save("s1/ep.txt", TALK), save("s2/ep.txt", "SPEAKER_00: Something else.")
    assert name(first, second) == [out / "s1/ep.txt", out / "s2/ep.txt"]
    later = tmp_path / "one at a time"
    assert name(first, to=later) + name(second, to=later) == [later / "ep.txt", later / "s2/ep.txt"]


def test_a_failure_leaves_no_half_done_output(save, out):
    recordings = read_transcripts([save("a.txt", TALK), save("b.txt", TALK)]).recordings
    recordings[1].source.unlink()
    with pytest.raises(WordprintError, match=r"b\.txt"):
        write_named_copies(recordings, {"a": NAMES}, out)
    assert list(out.iterdir()) == []


def test_a_damaged_manifest_does_not_turn_guesses_into_facts(save, name, out):
    name(save("ep.txt", TALK))
    save("out/wordprint-guesses.json", "{")
    batch = read_transcripts([out])
    assert not batch.recordings
    assert "guessed names" in batch.failures[0].reason


def manifests(folder):
    return list(folder.glob("wordprint-guesses*"))


def test_folders_copied_into_one_keep_their_guesses(save, name, out, tmp_path):
    first, second = save("a.txt", TALK), save("b.txt", "SPEAKER_00: Something else.")
    for original in (first, second):
        name(original, to=tmp_path / original.stem)
        shutil.copytree(tmp_path / original.stem, out, dirs_exist_ok=True)
    manifests(out)[0].rename(out / "wordprint-guesses (1).json")
    batch = read_transcripts([out])
    assert [one.guesses for one in batch.recordings] == [{"Ann Lee", "Zoé Roy"}, {"Ann Lee"}]
    assert batch.skipped == []

    name(first, confirmed=NAMES)
    assert len(manifests(out)) == 1
    assert (guesses(out / "a.txt"), guesses(out / "b.txt")) == (set(), {"Ann Lee"})
    assert name(second) == [out / "b.txt"]


@pytest.mark.parametrize("order", [("Ann Lee", "Sam Fox"), ("Sam Fox", "Ann Lee")])
def test_a_copy_that_overwrote_another_is_not_taken_for_edited(save, name, out, tmp_path, order):
    original = save("ep.txt", TALK)
    for person in order:
        name(original, names={"SPEAKER_00": person}, to=tmp_path / person)
        shutil.copytree(tmp_path / person, out, dirs_exist_ok=True)
    assert guesses(out) == {order[-1]}
    assert name(original) == [out / "ep.txt"]


def test_writing_the_same_again_keeps_the_manifest(save, name, out):
    name(save("ep.txt", TALK))
    before = manifests(out)
    name(save("ep.txt", TALK))
    assert manifests(out) == before != []


def test_manifests_that_are_merged_while_being_read_are_not_missed(save, name, out, monkeypatch):
    (copy,) = name(save("ep.txt", TALK))
    (listed,) = manifests(out)
    read_bytes = Path.read_bytes

    def too_late(path):
        if path == listed:
            path.rename(out / "wordprint-guesses-merged.json")
        return read_bytes(path)

    monkeypatch.setattr(Path, "read_bytes", too_late)
    assert guesses(copy) == {"Ann Lee", "Zoé Roy"}


def test_a_manifest_without_a_digest_in_its_name_is_read_and_merged(save, name, out):
    original = save("ep.txt", "SPEAKER_00: The tide comes in at noon today.\n")
    copy = save("out/ep.txt", "Ann Lee: The tide comes in at noon today.\n")
    kept = save("out/first try.txt", copy.read_bytes())
    entry = {"file": "ep.txt", "recording": None, "names": ["Ann Lee"]}
    written, source = (hashlib.sha256(file.read_bytes()).hexdigest() for file in (copy, original))
    manifest = {
        "about": "Names that wordprint guessed.",
        "guesses": [entry | {"sketch": "c2004ea f016f34 314e25ab 912ddbf2 e95a0f92"}],
        "copies": {"ep.txt": {"written": written, "original": source, "original_path": "0" * 64}},
    }
    old = save("out/wordprint-guesses.json", manifest)
    assert guesses(copy) == {"Ann Lee"}
    assert name(original, names={"SPEAKER_00": "Sam Fox"}) == [copy]
    assert (guesses(copy), guesses(kept), old.exists()) == ({"Sam Fox"}, {"Ann Lee"}, False)


def test_a_key_with_no_name_is_no_field(save, name):
    turns = [{"speaker": "SPEAKER_00", "words": "Hi."}, {"": "SPEAKER_01", "words": "Hello."}]
    [copy] = name(save("ep.json", [{"session_id": "ep", **turn} for turn in turns]))
    assert [turn.speaker for turn in read_transcripts([copy]).recordings[0].turns] == ["Ann Lee", None]


@pytest.mark.parametrize("text", ['"Well, ""no"""', 'Well, "no"'])
def test_quotes_in_a_name_leave_the_speech_of_a_tsv_alone(save, name, text):
    copies = name(save("a.tsv", f"speaker\ttext\nS1\t{text}\n"), names={"S1": 'Ann "Red" Lee'})
    (turn,) = read_transcripts(copies).recordings[0].turns
    assert (turn.speaker, turn.text) == ('Ann "Red" Lee', 'Well, "no"')
