"""The index is harmed from outside, whatever its files are."""

import shutil

import pytest

from tests.faults.jobs import answers


def cut_short(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def overwrite_the_middle(file):
    content = bytearray(file.read_bytes())
    for place in range(len(content) // 3, 2 * len(content) // 3):
        content[place] ^= 0x55
    file.write_bytes(content)


def delete(file):
    file.unlink()


@pytest.mark.parametrize("harm", [delete, cut_short, overwrite_the_middle])
def test_harm_to_any_file_changes_no_answer(harm, archive, tmp_path):
    expected = answers(archive)
    files = [path.relative_to(archive) for path in (archive / "archive.index").rglob("*") if path.is_file()]
    assert files
    for number, file in enumerate(files):
        copy = shutil.copytree(archive, tmp_path / str(number))
        harm(copy / file)
        assert answers(copy) == expected, file
        shutil.rmtree(copy)


def test_a_missing_index_is_rebuilt(archive):
    expected = answers(archive)
    shutil.rmtree(archive / "archive.index")
    assert answers(archive) == expected
    assert any((archive / "archive.index").iterdir())
