import gzip
import io
import os
import zipfile

import pytest

from wordprint.transcripts import limits, read_transcripts
from wordprint.transcripts.labels import fold

TURN = b'{"speaker": "Ann", "text": "hello"}\n'


@pytest.mark.parametrize("opening", [TURN, b"Ann: Hello.\n"])
def test_a_gzip_bomb(refusal, opening):
    assert "unpacks to over" in refusal("a.gz", gzip.compress(opening + (b" " * 4095 + b"\n") * 10_000))


def test_a_zip_bomb(refusal):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 40 * limits.MB)
    assert "unpacks to over" in refusal("a.docx", packed.getvalue())


def test_a_file_that_is_too_large(save):
    path = save("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nAnn: Hello.\n\n" * 30_000)
    os.truncate(path, limits.WHOLE_FILE_BYTES + 1)
    assert "over the limit of 256 MB" in read_transcripts([path]).failures[0].reason


def test_a_line_that_is_too_long(refusal):
    assert "a line is over the limit" in refusal("a.jsonl", TURN * 3 + b"x" * 18 * limits.MB)


def test_deep_json(refusal):
    assert "damaged" in refusal("a.json", '{"segments":' + "[" * 100_000 + "]" * 100_000 + "}")


def test_deep_xml(refusal):
    assert "nested over 100" in refusal("a.trs", "<Trans>" + "<a>" * 100_000)


@pytest.mark.parametrize("entity", ['"ha ha"', 'SYSTEM "secret.txt"'])
def test_xml_entities(save, refusal, entity):
    save("secret.txt", "secret")
    assert "entities" in refusal(
        "a.trs", f"<!DOCTYPE Trans [<!ENTITY e {entity}>]><Trans><Turn>&e;</Turn></Trans>"
    )


def test_an_outside_dtd_is_not_loaded(save):
    dtd = save("outside.dtd", '<!ENTITY e "secret">')
    path = save("a.trs", f'<!DOCTYPE Trans SYSTEM "{dtd}"><Trans><Turn>&e;</Turn></Trans>')
    assert "undefined entity" in read_transcripts([path]).failures[0].reason


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes here")
def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "a.srt")
    assert "not an ordinary file" in read_transcripts([tmp_path / "a.srt"]).failures[0].reason


def test_a_name_with_endless_accents_is_folded_like_any_other():
    assert fold("Zoe" + "\u0301\u0323" * 200_000 + " ROY") == "zoe roy"
