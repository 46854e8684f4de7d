"""A batch with nothing named, in which the recordings inform each other."""

import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.night_desk import night_desk, relabelled
from tests.shows import EXAMPLES, speech, talk
from wordprint import (
    Archive,
    Decision,
    IdentifyOptions,
    ReadOptions,
    Recording,
    Turn,
    WordprintError,
    identify,
    questions,
    read,
)
from wordprint.query.together.labels import best_of_the_others

APART, TOGETHER = IdentifyOptions(together=False), IdentifyOptions(together=True)
ADA = {"05-bread": "00", "12-owls": "01", "19-clocks": "00", "26-snow": "01", "02-ferry": "02"}
TOMAS = {"05-bread": "01", "12-owls": "00", "19-clocks": "02", "26-snow": "00", "02-ferry": "00"}


@pytest.fixture
def batch():
    return read(EXAMPLES / "unnamed", options=ReadOptions(metadata=EXAMPLES / "feed.xml"))


def of(person, answers):
    return [each for each in answers if each.label == f"SPEAKER_{person.get(each.recording[8:])}"]


def names(answers):
    return [each.name for each in answers]


def reworded(recording, old, new):
    return replace(
        recording, turns=tuple(replace(it, text=it.text.replace(old, new)) for it in recording.turns)
    )


def test_a_full_name_that_is_said_once_names_the_person_everywhere(batch):
    assert names(of(ADA, identify(batch, APART))) == ["Ada Okafor", None, None, None, None]
    answers = of(ADA, identify(batch))
    assert names(answers) == ["Ada Okafor"] * 5
    for answer in answers[1:]:
        [clue] = [each for each in answer.evidence if each.kind == "same_speaker"]
        assert clue.recording == "2024-01-05-bread"
        assert "I'm Ada Okafor" in clue.text


def test_a_full_name_that_is_written_once_does_so_too(batch):
    batch[3] = replace(batch[3], description="Snowed in, with Tomas Lindqvist.")
    assert names(of(TOMAS, identify(batch))) == ["Tomas Lindqvist"] * 5


def test_the_unnamed_come_in_groups_and_the_largest_is_asked_about_first(batch):
    answers = identify(batch)
    assert [each for each in answers if each.group] == of(TOMAS, answers)
    assert {(each.group, each.goes_by, each.status) for each in of(TOMAS, answers)} == {
        (1, "Tomas", "review")
    }
    first = questions(batch, answers)[0]
    assert (first.goes_by, first.labels, first.recording.id) == ("Tomas", 5, "2024-01-26-snow")


def test_the_order_of_the_files_does_not_matter(batch):
    def key(answer):
        return answer.recording, answer.label

    assert sorted(identify(batch[::-1]), key=key) == sorted(identify(batch), key=key)


def test_together_is_the_default_only_while_nobody_is_on_file(batch, tmp_path):
    empty, archive = Archive(tmp_path / "empty"), night_desk(tmp_path / "full")
    empty.index([])
    assert empty.identify(batch) == identify(batch, TOGETHER) != identify(batch, APART)
    assert archive.identify(batch) == [answer for each in batch for answer in archive.identify([each])]
    assert archive.identify(batch, TOGETHER) != archive.identify(batch)
    assert not empty.status().people


def test_a_newcomer_who_recurs_is_named_on_top_of_an_archive(batch, tmp_path):
    (archive := Archive(tmp_path)).index([relabelled(batch[2], SPEAKER_01="Walter Brandreth")])
    assert names(of(ADA, archive.identify(batch[:2] + batch[3:], TOGETHER))) == ["Ada Okafor"] * 4


def test_a_guess_is_no_evidence_for_itself_even_in_copies(batch):
    copies = [replace(batch[0], id=f"copy-{number}") for number in range(4)]
    assert identify(copies) == identify(copies, APART)


def test_a_person_gets_the_written_spelling_or_else_the_commonest(batch):
    spellings = ["Ada Okafor", "Ada Okafore", "Ada Okafore", "Ada Ocafor", "Ada Okafore"]
    batch[0] = reworded(batch[0], " I'm Ada Okafor.", "")
    batch = [
        reworded(it, "asleep.", f"asleep. I'm {name}.") for it, name in zip(batch, spellings, strict=True)
    ]
    assert names(of(ADA, identify(batch))) == ["Ada Okafore"] * 5
    batch[0] = replace(batch[0], description="With Ada Okafor.")
    assert names(of(ADA, identify(batch))) == ["Ada Okafor"] * 5


def test_a_guest_does_not_lend_their_surname_to_a_host_of_the_same_first_name(batch):
    batch[2] = reworded(batch[2], "Walter", "Tomas")
    assert "Tomas Brandreth" not in names(of(TOMAS, identify(batch)))


def test_people_of_other_shows_who_share_a_first_name_are_not_named_after_each_other():
    rng = random.Random(0)
    calls = [
        talk(
            f"A: {speech(host, 60, rng)} Hello, {caller}. Go ahead, John.",
            f"B: {speech(caller + host, 200, rng)}",
            id=host,
            show=host,
        )
        for host, caller in (("One", "John Ames"), ("Two", "John"), ("Three", "John"))
    ]
    assert names(identify(calls))[2:] == [None] * 4


def test_one_step_names_a_group_and_one_undo_takes_it_back(batch, tmp_path):
    archive = Archive(tmp_path)
    records = archive.confirm_group(batch, batch[3], Decision("SPEAKER_00", "Tomas Lindqvist"))
    assert len(records) == 5
    assert {(it.status, it.name) for it in of(TOMAS, archive.identify(batch))} == {
        ("confirmed", "Tomas Lindqvist")
    }
    assert list(archive.status().people) == ["Tomas Lindqvist"]
    archive.decisions.undo()
    assert archive.identify(batch) == identify(batch)


def test_one_confirmed_label_names_the_rest_as_guesses_except_where_it_is_ruled_out(batch, tmp_path):
    archive = Archive(tmp_path)
    archive.decisions.confirm(batch[0], Decision("SPEAKER_01", "Tomas Lindqvist"))
    archive.decisions.confirm(batch[1], Decision("SPEAKER_00", "Tomas Lindqvist", ruled_out=True))
    answers = of(TOMAS, archive.identify(batch, TOGETHER))
    assert names(answers) == ["Tomas Lindqvist", None, *["Tomas Lindqvist"] * 3]
    assert [each.status for each in answers[2:]] == ["named"] * 3


def test_only_the_default_method_works_together():
    with pytest.raises(WordprintError, match="cannot work together"):
        IdentifyOptions("bm25", together=True)


LINES = [
    "",
    "Yes.",
    "I'm Ann Lee.",
    "Thanks, Ann.",
    "Over to you, Bo Ek.",
    "我是林雅婷。",
    "so it goes " * 20,
]
TURNS = st.builds(Turn, st.sampled_from(["A", "B", "Ann Lee", None]), st.sampled_from(LINES))


@settings(max_examples=40)
@given(st.lists(st.lists(TURNS, max_size=5), max_size=5))
def test_any_batch_gets_an_answer_for_each_label_with_probabilities_that_add_up(recordings):
    batch = [Recording(str(number), tuple(turns)) for number, turns in enumerate(recordings)]
    answers = identify(batch, IdentifyOptions(top=50))
    assert [(it.recording, it.label) for it in answers] == [
        (it.id, label) for it in batch for label in it.labels
    ]
    for answer in answers:
        assert sum(it.probability for it in answer.candidates) + answer.someone_else == pytest.approx(
            1, abs=1e-3
        )


@given(st.lists(st.tuples(st.integers(0, 3), st.floats(-1, 1)), min_size=1))
def test_the_best_of_the_others(items):
    keys, scores = map(np.array, zip(*items, strict=True))
    wanted = [
        max([0, *(score for other, (its, score) in enumerate(items) if its == key and other != place)])
        for place, (key, _) in enumerate(items)
    ]
    assert best_of_the_others(keys, scores).tolist() == wanted


def test_brief_callers_who_share_only_a_first_name_are_not_named_after_each_other(tmp_path):
    rng = random.Random(0)
    days = [
        talk(
            f"A: I'm Maggie Doyle. {speech('host', 40, rng)} Our next caller is John. Go ahead, John.",
            f"B: Hello, Maggie. {speech(f'caller {day}', 45, rng)}",
            "A: Dear me. Thank you, John.",
            id=f"day-{day}",
        )
        for day in range(6)
    ]
    archive = Archive(tmp_path)
    assert len(archive.confirm_group(days, days[0], Decision("B", "John Pemberton"))) == 1
    assert names(archive.identify(days, TOGETHER))[3::2] == [None] * 5
