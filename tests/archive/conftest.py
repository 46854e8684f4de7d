import pytest

from tests.night_desk import night_desk


@pytest.fixture
def archive(tmp_path):
    return night_desk(tmp_path / "archive")
