"""Files from real tools, against the counts that come with them."""

import json
import re
from collections import Counter

import pytest

from wordprint.transcripts import ReadOptions, read_transcripts, read_uem, write_named_copies

KEEP_THEIR_CUTS = [
    "ctm",
    "deepgram",
    "mdtm",
    "otter-text",
    "rttm",
    "seglst",
    "stm",
    "webvtt-voice",
    "whisperx-json",
    "whisperx-subtitles",
    "zoom-vtt",
]
ARE_RECUT = ["assemblyai", "aws-transcribe", "podcast-json", "srt", "trs"]
AS_THEY_ARE = ReadOptions(need_speakers=False)


def samples(folder):
    for name, expected in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        batch = read_transcripts([folder / name], AS_THEY_ARE)
        assert not batch.failures
        yield folder / name, batch.recordings, expected


def turns_of(recordings):
    return [turn for recording in recordings for turn in recording.turns]


@pytest.mark.parametrize("tool", KEEP_THEIR_CUTS + ARE_RECUT)
def test_speakers_and_counts(real_files, tool):
    for _, recordings, expected in samples(real_files / tool):
        turns = turns_of(recordings)
        labels = Counter(f"{t.speaker} ({t.role})" if t.role else t.speaker for t in turns if t.speaker)
        assert labels.keys() == expected["speakers"].keys()
        assert len(recordings) == expected.get("recordings", 1)
        if tool in KEEP_THEIR_CUTS:
            assert len(turns) == expected["count"]
            assert labels == expected["speakers"] or "naive_prefix_traps" in expected
        if words := expected.get("words") or expected.get("items", {}).get("pronunciation"):
            assert sum(len(turn.text.split()) for turn in turns) == words


def test_no_cue_or_word_of_a_podcast_is_lost(real_files):
    for path, recordings, expected in samples(real_files / "srt"):
        turns = turns_of(recordings)
        assert len({(turn.start, turn.end) for turn in turns}) == expected["count"]
        speech = re.sub(r"(?m)^\d+\n.*-->.*$", "", path.read_text(encoding="utf-8"))
        for label in expected["speakers"]:
            speech = speech.replace(f"{label}:", "")
        assert re.findall(r"\w+", " ".join(turn.text for turn in turns)) == re.findall(r"\w+", speech)


def test_whisperx_says_the_same_in_each_format(real_files):
    paths = sorted(real_files.glob("whisperx-*/youtube_j2DsXOmHzpk.*"))
    assert len(paths) == 3
    assert len({read_transcripts([path]).recordings[0].turns for path in paths}) == 1


def test_uem(real_files):
    assert read_uem(real_files / "uem/uem.uem") == {"recordingA": [(1, 4.5)], "recordingB": [(0, 10)]}


@pytest.mark.parametrize("tool", KEEP_THEIR_CUTS + ARE_RECUT)
def test_renaming_changes_only_labels(real_files, tool, tmp_path):
    for _, recordings, _ in samples(real_files / tool):
        names = {one.id: {label: f"Zoé{'e' * n}" for n, label in enumerate(one.labels)} for one in recordings}
        again = read_transcripts(write_named_copies(recordings, names, tmp_path), AS_THEY_ARE).recordings
        assert [(t.speaker, t.text, t.start, t.end, t.role) for t in turns_of(again)] == [
            (names[one.id].get(t.speaker), t.text, t.start, t.end, t.role)
            for one in recordings
            for t in one.turns
        ]
        assert all(one.guesses == set(one.labels) for one in again)
