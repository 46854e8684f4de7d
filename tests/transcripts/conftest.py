import json
from pathlib import Path

import pytest

from wordprint.transcripts import ReadOptions, read_transcripts

REAL_FILES = Path(__file__).resolve().parents[3] / "shared" / "data" / "formats"


@pytest.fixture
def save(tmp_path):
    """Save text, bytes or a JSON value under a name, and give its path."""

    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict | list):
            content = json.dumps(content, indent=1, ensure_ascii=False)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def read(save):
    """The one recording in a file with this content."""

    def read(name, content, encoding="utf-8", options=ReadOptions(need_speakers=False)):  # noqa: B008
        batch = read_transcripts([save(name, content, encoding)], options)
        assert not batch.failures
        (recording,) = batch.recordings
        return recording

    return read


@pytest.fixture
def said(read):
    """Who says what in a file with this content."""
    return lambda *args, **kwargs: [(turn.speaker, turn.text) for turn in read(*args, **kwargs).turns]


@pytest.fixture
def refusal(save):
    """The message with which a file with this content is refused."""

    def refusal(name, content):
        batch = read_transcripts([save(name, content)])
        assert not batch.recordings
        (failure,) = batch.failures
        assert name in str(failure)
        return failure.reason

    return refusal


@pytest.fixture
def real_files():
    if not REAL_FILES.is_dir():
        pytest.skip("the real files are not here")
    return REAL_FILES
