import json
from dataclasses import replace

import numpy as np
import pytest

from tests.night_desk import night_desk, weather
from wordprint import Archive, Decision, WordprintError


@pytest.fixture
def export(tmp_path):
    archive = night_desk(tmp_path / "archive")
    heard = replace(weather(), voices={"test/4": {"SPEAKER_03": (0, 1, 0, 0)}})
    archive.decisions.confirm(heard, Decision("SPEAKER_03", "Al Day"))
    archive.export(tmp_path / "export")
    return tmp_path / "export"


def refusal(export):
    copy = Archive(export.with_name("copy"))
    with pytest.raises(WordprintError, match="is damaged or incomplete") as refused:
        copy.restore(export)
    assert not copy.folder.exists() or copy.people.everyone() == []
    return str(refused.value)


def test_a_value_of_the_wrong_kind_is_named(export):
    file = export / "wordprint-export.json"
    sound = file.read_text()
    for part, key, value in [
        (None, "id", None),
        (None, "show", ["Night Desk"]),
        ("decisions", "turn", 2**63),
        ("decisions", "name", 7),
        ("decisions", "made", "0001-01-01T00:00+23:00"),
        ("decisions", "made", "9999-12-31T23:59:59.999999+00:00"),
        ("voices", "seconds", "long"),
    ]:
        contents = json.loads(sound)
        recording = contents["recordings"][-1]
        (recording[part][0] if part else recording)[key] = value
        file.write_text(json.dumps(contents))
        place = f"$.recordings[{len(contents['recordings']) - 1}]" + (f".{part}[0]" if part else "")
        assert f"{place}.{key}`" in refusal(export)


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("articles.jsonl", {"text": 1, "title": "", "date": None, "source": None}),
        ("biographies.jsonl", {"name": "Al Day", "text": 1}),
    ],
)
def test_a_row_with_no_text(export, name, row):
    (export / name).write_text(json.dumps(row))
    assert f"{name}: Expected `str`, got `int` - at `$[0].text`" in refusal(export)


def test_a_damaged_voice(export):
    [file] = (export / "voices").iterdir()
    sound = file.read_bytes()
    for old, new in (b"(4,), }" + b" " * 12, b"(4000000000000,), }"), (b"}", b"("), (sound, b""):
        file.write_bytes(sound.replace(old, new))
        refusal(export)
    for array in np.ones(3), np.ones((4, 1)), np.full(4, np.nan), np.full(4, 1e30), np.array(list("1234")):
        np.save(file, array)
        assert "is no voice" in refusal(export)


def test_a_setting_that_does_not_exist(export):
    file = export / "wordprint-export.json"
    file.write_text(file.read_text().replace('"alpha"', '"beta"'))
    assert "beta" in refusal(export)


def test_a_time_too_large_to_store(export):
    [file] = export.glob("transcripts/*weather*")
    file.write_text(file.read_text().replace('"start":1.0', f'"start":{10**19}', 1))
    assert "start" in refusal(export)
