"""An index that has followed many changes is the one that a single run would build."""

from dataclasses import replace

import numpy as np
import pytest

from tests.shows import HOST, REGULARS, anonymous, episode
from wordprint import Archive, Decision
from wordprint.indexer.counting import CountedRecording

UNNAMED = anonymous(episode(9))[0]
CHANGES = {
    "added": lambda archive: archive.index([episode(0)]),
    "replaced": lambda archive: archive.index([replace(episode(7), id="ep-2")]),
    "moved to another show": lambda archive: archive.index([replace(episode(2), show="Other")]),
    "removed": lambda archive: archive.remove(["ep-2"]),
    "merged": lambda archive: archive.people.merge(episode(2).labels[1], into=HOST),
    "confirmed": lambda archive: archive.decisions.confirm(UNNAMED, Decision("SPEAKER_01", "Ann Lee")),
    "one turn moved": lambda archive: archive.decisions.confirm(
        episode(2), Decision(episode(2).labels[0], REGULARS[0], turn=1)
    ),
}


@pytest.fixture
def archive(tmp_path):
    archive = Archive(tmp_path)
    archive.index(map(episode, range(1, 5)))
    return archive


def arrays_of(archive):
    index = archive.upkeep.current()
    return {**index.catalogue.arrays, **index.vectors} | {
        name: field.toarray() for name, field in index.fields.items()
    }


def derived_files(archive):
    return {path for path in (archive.folder / "archive.index").rglob("*") if path.is_file()}


@pytest.mark.parametrize("change", CHANGES)
def test_kept_counts_give_the_same_index_as_counting_afresh(archive, change):
    before = arrays_of(archive)
    CHANGES[change](archive)
    followed, files = arrays_of(archive), derived_files(archive)
    archive.upkeep.shelf.clear()
    np.testing.assert_equal(followed, arrays_of(archive))
    assert files == derived_files(archive), "nothing is kept of what has gone"
    assert not all(np.array_equal(before[name], followed[name]) for name in before)


def test_a_calibrated_archive_keeps_its_fit_for_a_small_addition_and_after_a_rebuild(tmp_path):
    archive = Archive(tmp_path)
    archive.index(map(episode, range(30)))
    before = arrays_of(archive)
    archive.index([episode(30)])
    followed = arrays_of(archive)
    for fitted in ("style.directions", "alone.hidden"):
        np.testing.assert_array_equal(followed[fitted], before[fitted])
    assert len(followed["style"]) == len(before["style"]) + 1, "the new guest has a profile"
    archive.upkeep.shelf.clear()
    np.testing.assert_equal(arrays_of(archive), followed)


def test_only_what_is_new_is_counted(archive, monkeypatch):
    counted, count = [], CountedRecording.of
    monkeypatch.setattr(CountedRecording, "of", lambda each: counted.append(each.id) or count(each))
    archive.index(map(episode, range(6)))
    assert counted == ["ep-0", "ep-5"]
