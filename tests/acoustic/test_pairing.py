from pathlib import Path

import pytest

from wordprint import Recording, WordprintError
from wordprint.acoustic.pairing import pair


def paired(folder, files, *recordings):
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    found = pair([Recording(each, ()) if isinstance(each, str) else each for each in recordings], folder)
    return {name: path.relative_to(folder).as_posix() for name, path in found.items()}


def test_names_match_in_any_case_spelling_and_depth(tmp_path):
    files = ["2024/EP1.MP3", "e\u0301te\u0301.mp4", "ep.2.wav", "ep3.json", "ep4.wav"]
    assert paired(tmp_path, files, "ep1", "été", "ep.2", "ep3", "ep4.wav") == {
        "ep1": files[0],
        "été": files[1],
        "ep.2": files[2],
        "ep4.wav": files[4],
    }


def test_the_better_form_of_one_recording_is_taken(tmp_path):
    assert paired(tmp_path, ["ep1.mp3", "ep1.wav", "ep1.mp4"], "ep1") == {"ep1": "ep1.wav"}


def test_folders_tell_namesakes_apart(tmp_path):
    by_source = Recording("ep1", (), source=Path("texts/noon/ep1.srt"))
    assert paired(tmp_path, ["night/ep1.mp3", "noon/ep1.mp3"], "night/ep1", "dawn/ep2", by_source) == {
        "night/ep1": "night/ep1.mp3",
        "ep1": "noon/ep1.mp3",
    }


def test_a_namesake_with_no_audio_does_not_borrow_any(tmp_path):
    assert paired(tmp_path, ["night/ep1.mp3"], "noon/ep1", "night/ep1") == {"night/ep1": "night/ep1.mp3"}


@pytest.mark.parametrize(
    ("files", "ids"), [(["a/ep1.mp3", "b/ep1.mp3"], ["ep1"]), (["ep1.mp3"], ["a/ep1", "b/ep1"])]
)
def test_doubt_is_an_error(tmp_path, files, ids):
    with pytest.raises(WordprintError, match="could be the audio of"):
        paired(tmp_path, files, *ids)


def test_a_wrong_folder_is_an_error(tmp_path):
    with pytest.raises(WordprintError, match="no such file"):
        pair([], tmp_path / "missing")
    with pytest.raises(WordprintError, match="holds no audio"):
        pair([], tmp_path)
