from dataclasses import replace

import pytest

from tests.night_desk import HOSTS, answers, confirmed, relabelled, saved, speech, weather, words_of
from wordprint import Archive, Decision, read, write_copies

WRONG = Decision("SPEAKER_03", "Rob Hale")


def copy_of(archive, recording):
    [copy] = read(*write_copies([recording], archive.identify([recording]), archive.folder.with_name("out")))
    return copy


@pytest.mark.parametrize("undo_first", [False, True])
@pytest.mark.parametrize(
    "made",
    [[WRONG], [WRONG, Decision("SPEAKER_02", "Rob Hale")], [Decision("SPEAKER_01", "Rob Hale", turn=2)]],
)
def test_undo_takes_out_speech_that_came_back_in_a_named_copy(archive, made, undo_first):
    archive.decisions.confirm(weather(), *made)
    learned, copy = words_of(archive, "Rob Hale"), copy_of(archive, weather())
    if not undo_first:
        archive.index([copy])
        assert words_of(archive, "Rob Hale") == learned
    archive.decisions.undo()
    archive.index([copy])
    assert "Rob Hale" not in archive.status().people


@pytest.mark.parametrize(
    "last",
    [Decision("SPEAKER_02", "Rob Hale"), Decision("SPEAKER_01", "Rob Hale", turn=2), Decision("Ada Okafor")],
)
@pytest.mark.parametrize("written", [{}, {"SPEAKER_03": "Rob Hale", "SPEAKER_01": "Tomas Lindqvist"}])
def test_undo_restores_exactly_what_was_there_though_a_copy_joined_it_to_more(archive, last, written):
    original = relabelled(weather(), SPEAKER_00="Ada Okafor", **written)
    archive.index([original])
    if not written:
        archive.decisions.confirm(original, WRONG)
    before = speech(archive)
    archive.decisions.confirm(original, replace(last, label=written.get(last.label, last.label)))
    decided = speech(archive)
    archive.index([copy_of(archive, original)])
    assert speech(archive) == decided != before
    archive.decisions.undo()
    assert speech(archive) == before


def test_an_outdated_copy_teaches_its_name_only_to_another_archive(archive, tmp_path):
    archive.decisions.confirm(weather(), WRONG)
    copy = copy_of(archive, weather())
    archive.decisions.confirm(weather(), Decision("SPEAKER_03", "Len Dacre"))
    other = Archive(tmp_path / "other")
    for each in (archive, other):
        each.index([copy])
    assert ("Rob Hale" in archive.status().people, words_of(archive, "Len Dacre")) == (False, 30)
    assert words_of(other, "Rob Hale") == 30


def test_a_name_that_was_written_before_the_decision_outlasts_its_undo(archive):
    archive.index([relabelled(weather(), SPEAKER_03="Rob Hale")])
    archive.decisions.confirm(weather(), WRONG)
    archive.decisions.undo()
    assert words_of(archive, "Rob Hale") == 30


def test_a_copy_with_swapped_or_corrected_names_draws_no_warning(archive, tmp_path):
    text = weather().source.read_text()
    for label, name in HOSTS.items():
        text = text.replace(label, name)
    (tmp_path / "ep.srt").write_text(text)
    [named] = read(tmp_path / "ep.srt")
    ada, tomas = HOSTS.values()
    archive.decisions.confirm(named, WRONG)
    archive.decisions.confirm(
        named, Decision(ada, tomas), Decision(tomas, ada), Decision("SPEAKER_03", "Len Dacre")
    )
    assert "not applied" not in str(answers(archive, copy_of(archive, named)))


@pytest.mark.parametrize(("edit", "name"), [("Len Dacre", "Len Dacre"), ("SPEAKER_09", None)])
def test_a_speaker_edited_in_an_export_is_a_decision_that_can_be_undone(archive, tmp_path, edit, name):
    archive.decisions.confirm(weather(), WRONG, Decision("SPEAKER_00", "Ada Okafor"))
    archive.export(tmp_path / "export")
    [file] = (tmp_path / "export" / "transcripts").glob("*weather*")
    file.write_text(file.read_text().replace("Rob Hale", edit))
    other = Archive(tmp_path / "other")
    for _ in range(2):
        other.restore(tmp_path / "export")
    assert [record.name for record in other.decisions.history()] == ["Rob Hale", "Ada Okafor", name]
    assert confirmed(other, weather()) == {"SPEAKER_00": "Ada Okafor", "SPEAKER_03": name}
    other.decisions.undo()
    assert ("Len Dacre" in other.status().people, words_of(other, "Rob Hale")) == (False, 30)


def test_two_speakers_whom_a_copy_joined_can_still_be_told_apart(archive, tmp_path):
    lines = [f"S{place % 2}: {turn.text}" for place, turn in enumerate(weather().turns[:8])]
    [original] = saved(tmp_path / "two.txt", "\n".join(lines))
    archive.decisions.confirm(original, Decision("S0", "Rob Hale"), Decision("S1", "Rob Hale"))
    joined = copy_of(archive, original)
    archive.decisions.confirm(original, Decision("S1", "Len Dacre"))
    [again] = read(*write_copies([joined], archive.identify([joined]), tmp_path / "again"))
    assert [turn.speaker for turn in again.turns] == ["Rob Hale", "Len Dacre"] * 4
