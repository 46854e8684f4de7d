"""What is written reads back the same, renaming changes only labels, and damage never crashes a reader."""

import csv
import io
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordprint.errors import WordprintError
from wordprint.transcripts import (
    WRITABLE_FORMATS,
    ReadOptions,
    Recording,
    Turn,
    read_transcripts,
    write_named_copies,
    write_transcripts,
)

LABELS = ["SPEAKER_00", "Ann Lee", "Zoé d'Arc", "NA", "0", "me011", "Tom & Jo"]
NAMES = ["Sam Fox", "Élise van der Berg", "Ann Lee", "Cher", "reader-19", "Lee, Jo Jr."]
TRICKY = [
    "SPEAKER_00",
    "Note:",
    "Bob:",
    "<i>",
    "<v X>",
    "&amp;",
    "-->",
    "=1+1",
    "'",
    '"',
    ",",
    ";;",
    "42",
    "é",
    "{\\an8}",
    "#",
]
WITH_WORDS = [name for name in WRITABLE_FORMATS if name != "rttm"]

words = st.sampled_from(TRICKY) | st.text("abcé", min_size=1, max_size=6)


@st.composite
def recordings(draw):
    turns, clock = [], 0
    for number in range(draw(st.integers(1, 6))):
        speaker = draw(st.sampled_from(LABELS if number == 0 else [*LABELS, None]))
        text = " ".join(draw(st.lists(words, min_size=1, max_size=5)))
        start = clock + draw(st.integers(0, 4_000_000))
        clock = start + draw(st.integers(1, 9000))
        turns.append(Turn(speaker, text if speaker else f"so {text}", start / 1000, clock / 1000))
    return Recording("ep", tuple(turns))


def as_kept_by(to, turns):
    """The turns less what a format has no room for."""
    if to in ("rttm", "stm"):
        turns = [replace(turn, speaker=turn.speaker and turn.speaker.replace(" ", "_")) for turn in turns]
    if to == "rttm":
        return [replace(turn, text="") for turn in turns if turn.speaker]
    return [replace(turn, start=None, end=None) for turn in turns] if to == "txt" else list(turns)


def read_back(folder, to, content):
    path = Path(folder, f"ep.{to}")
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_transcripts([path], ReadOptions(need_speakers=False))


@pytest.mark.parametrize("to", WRITABLE_FORMATS)
@given(recordings())
def test_what_is_written_reads_back(to, recording):
    with tempfile.TemporaryDirectory() as folder:
        (again,) = read_back(folder, to, write_transcripts([recording], to)).recordings
    assert (again.id, list(again.turns)) == ("ep", as_kept_by(to, recording.turns))


@pytest.mark.parametrize("to", WITH_WORDS)
@given(recordings(), st.data())
def test_renaming_changes_nothing_but_labels(to, recording, data):
    with tempfile.TemporaryDirectory() as folder:
        (before,) = read_back(folder, to, write_transcripts([recording], to)).recordings
        names = data.draw(st.dictionaries(st.sampled_from(before.labels), st.sampled_from(NAMES)))
        (after,) = read_transcripts(
            write_named_copies([before], {"ep": names}, Path(folder, "out"))
        ).recordings
    renamed = [replace(turn, speaker=names.get(turn.speaker, turn.speaker)) for turn in before.turns]
    assert list(after.turns) == as_kept_by(to, renamed)
    assert len(after.guesses) == len({name for label, name in names.items() if name != label})


@pytest.mark.parametrize("to", WRITABLE_FORMATS)
@given(recordings(), st.integers(0, 400), st.integers(0, 40), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused(to, recording, at, cut, noise):
    whole = write_transcripts([recording], to).encode()
    at %= len(whole)
    with tempfile.TemporaryDirectory() as folder:
        batch = read_back(folder, to, whole[:at] + noise + whole[at + cut :])
    assert batch.recordings or batch.failures


@pytest.mark.parametrize("to", ["jsonl", "txt", "srt", "vtt", "seglst", "csv"])
def test_roles_are_kept(tmp_path, to):
    recording = Recording("ep", (Turn("Ann Lee", "Hello.", 0.0, 1.0, "host"),))
    assert read_back(tmp_path, to, write_transcripts([recording], to)).recordings[0].turns[0].role == "host"


def test_no_cell_is_a_formula():
    recording = Recording("@ep", (Turn("=Ann", "+1", role="-x"),), show="=show")
    _, row = csv.reader(io.StringIO(write_transcripts([recording], "csv")))
    assert [cell for cell in row if cell] == ["'@ep", "'=Ann", "'+1", "'-x", "'=show"]


def test_a_missing_end_is_the_next_start():
    recording = Recording("my ep", (Turn("Ann Lee", "a", 1.0), Turn("Bob", "b", 4.0)))
    assert (
        write_transcripts([recording], "stm") == "my_ep 1 Ann_Lee 1.000 4.000 a\nmy_ep 1 Bob 4.000 4.000 b\n"
    )


@pytest.mark.parametrize(
    ("to", "count", "message"),
    [("srt", 1, "no times"), ("txt", 2, "one recording"), ("pdf", 1, "choose from")],
)
def test_what_a_format_cannot_hold_is_refused(to, count, message):
    with pytest.raises(WordprintError, match=message):
        write_transcripts([Recording("ep", (Turn("Ann", "a"),))] * count, to)
