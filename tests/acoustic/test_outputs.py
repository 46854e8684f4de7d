import pytest

from wordprint import WordprintError
from wordprint.acoustic.outputs import Output

FIRST, SECOND = ({"segments": [{"text": f"Here is {name}, in the café."}]} for name in ("Diane", "Dianne"))


@pytest.fixture
def output(tmp_path):
    (tmp_path / "ep.wav").write_bytes(b"sound")
    return Output(tmp_path / "ep.wav", tmp_path / "ep.json")


def test_an_edit_made_while_the_next_pass_runs_is_not_replaced(output):
    output.write(FIRST, {})
    output.write(SECOND, {})
    output.path.write_bytes(edited := output.path.read_bytes().replace(b"Dianne", b"Diana"))
    with pytest.raises(WordprintError, match="edited since"):
        output.write(SECOND, {})
    assert output.path.read_bytes() == edited


def test_a_file_that_takes_the_place_meanwhile_is_not_replaced(output):
    assert not output.is_done({})
    output.path.write_text("My own.")
    with pytest.raises(WordprintError, match="did not make it"):
        output.write(FIRST, {})
    assert output.path.read_text() == "My own."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_transcript_that_an_editor_saved_in_its_own_way_is_still_done(output, encoding):
    output.write(FIRST, {"model": "tiny"})
    output.path.write_text(output.path.read_text("utf-8"), encoding, newline="\r\n")
    assert output.is_done({"model": "tiny"})
