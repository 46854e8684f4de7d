"""JSON by a row of the table of tools, or by its plain keys."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordprint.transcripts.formats import documents
from wordprint.transcripts.problems import UnreadableError
from wordprint.transcripts.renaming import Renamer
from wordprint.transcripts.source import Source


def speechmatics(content, speaker, side=None):
    kind = {"type": "punctuation", "attaches_to": side} if side else {"type": "word"}
    return {**kind, "start_time": 1.5, "alternatives": [{"content": content, "speaker": speaker}]}


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (
            {
                "results": [
                    speechmatics("¿", "S1", "next"),
                    speechmatics("Sí", "S1"),
                    speechmatics("?", "S1", "previous"),
                    speechmatics("No", "UU"),
                ]
            },
            [("S1", "¿Sí?"), (None, "No")],
        ),
        (
            {
                "words": [
                    {"text": "Hi", "speaker_id": "a"},
                    {"text": "(laughs)", "type": "audio_event", "speaker_id": "b"},
                ]
            },
            [("a", "Hi")],
        ),
        (
            {"tokens": [{"text": piece, "speaker": "1"} for piece in ("Hel", "lo", " you", ".")]},
            [("1", "Hello you.")],
        ),
        (
            {
                "results": [
                    {"alternatives": [{"words": [{"word": "Hi", "speakerTag": tag}]}]} for tag in (0, 2)
                ]
            },
            [("2", "Hi")],
        ),
        (
            [
                {
                    "participant": {"id": 1, "name": "Ann"},
                    "words": [{"text": word, "start_timestamp": {"relative": 1.5}} for word in ("Hi", "you")],
                }
            ],
            [("Ann", "Hi you")],
        ),
        (
            [{"speaker": {"display_name": name}, "text": "Hi you"} for name in ("Ann", None)],
            [("Ann", "Hi you"), (None, "Hi you")],
        ),
        (
            [{"speaker_name": name, "speaker_id": 7, "text": "Hi you"} for name in ("Ann", "")],
            [("Ann", "Hi you"), ("7", "Hi you")],
        ),
        (
            {
                "quotes": [{"speaker": "A", "text": "so late"}],
                "lines": [{"speaker": "A", "text": "Why are you so late?"}],
            },
            [("A", "Why are you so late?")],
        ),
    ],
)
def test_other_shapes_of_json(said, document, expected):
    assert said("a.json", document) == expected


def test_json_lines_with_plain_keys(said):
    assert said("a.jsonl", '{"speakerId": 1, "sentence": "Hi"}\n' * 2) == [("1", "Hi")] * 2


KEYS = st.sampled_from(
    ["segments", "results", "words", "text", "speaker", "speakers", "id", "name", "start", "type"]
)
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 2000, 1.5, "", "A", "a b", "punctuation"]),
    lambda inner: (
        st.lists(st.dictionaries(KEYS, inner, max_size=4) | inner, max_size=3)
        | st.dictionaries(KEYS, inner, max_size=3)
    ),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=200)
@given(VALUES)
def test_any_json_is_read_or_refused(value):
    source = Source(Path("a.json"), content=json.dumps(value).encode())
    try:
        if documents.recognises(source):
            documents.read(source)
            assert documents.rename(source, Renamer({})) == source.data
    except UnreadableError:
        pass
