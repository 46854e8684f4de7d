"""`--encoding` reaches every list that a command reads, and the command says which code pages it took."""

from pathlib import Path

import pytest

from tests.shows import NEW_EPISODE
from tests.transcripts.test_encodings import POLISH, SPEECH

HINT = "If that is wrong, name the encoding with --encoding, or save the files as UTF-8."


def test_the_summary_has_a_line_for_each_code_page(wordprint_command):
    Path("in").mkdir()
    for number, (encoding, text) in enumerate([*[SPEECH[0]] * 5, SPEECH[2], ("utf-8", POLISH)]):
        Path(f"in/{number}.csv").write_text(f'speaker,text\nSPEAKER_00,"{text}"\n', encoding)
    done = wordprint_command("identify", "in", "--out", "named")
    assert [line for line in done.err.splitlines() if "Read as" in line or line == HINT] == [
        "Read as cp1250: in/0.csv, in/1.csv, in/2.csv and 2 more.",
        "Read as cp1251: in/5.csv.",
        HINT,
    ]


def test_unicode_needs_no_summary(wordprint_command):
    assert "Read as" not in wordprint_command("identify", NEW_EPISODE, "--encoding", "cp1250").err


def test_a_guest_list_in_a_code_page_goes_with_a_transcript_in_utf8(wordprint_command):
    Path("a.txt").write_text("SPEAKER_00: My name is Łucja Żak.\nSPEAKER_01: Hello.\n", "utf-8")
    Path("cast.csv").write_text("recording,name\na,Łucja Żak\na,Jan Bąk\n", "cp1250")
    done = wordprint_command(
        "identify", "a.txt", "--cast", "cast.csv", "--encoding", "cp1250", "--format", "jsonl"
    )
    assert {each["name"] for row in done.rows for each in row["candidates"]} == {"Łucja Żak", "Jan Bąk"}


@pytest.mark.parametrize(
    "command",
    [
        ("vocabulary", NEW_EPISODE, "--lexicon", "list.csv"),
        ("vocabulary", NEW_EPISODE, "--metadata", "list.csv"),
        ("vocabulary", NEW_EPISODE, "--evaluate", "--expected", "list.csv"),
        ("wikipedia", "--names", "list.csv", "--from", "pages"),
        ("news", "list.csv"),
        ("evaluate", "--automatic-diarization", "list.rttm"),
        ("evaluate", "--uem", "list.uem"),
        ("transcribe", "a.wav", "--cast", "list.csv"),
        ("transcribe", "a.wav", "--lexicon", "list.csv"),
        ("transcribe", "a.wav", "--metadata", "list.csv"),
    ],
)
def test_the_option_reaches_each_list(wordprint_command, command):
    """Nothing would detect this code page in these few letters."""
    Path("pages").mkdir()
    Path("list.csv").write_text("recording,name,date,text\na,Jan Bąk,2024-03-01,Bąk\n", "cp775")
    Path("list.rttm").write_text("SPEAKER a 1 1.0 8.0 <NA> <NA> Bąk <NA> <NA>\n", "cp775")
    Path("list.uem").write_text("Bąk 1 0.0 9.0\n", "cp775")
    assert "Read as cp775" not in wordprint_command(*command).err
    assert "Read as cp775: list." in wordprint_command(*command, "--encoding", "cp775").err
