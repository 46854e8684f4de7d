"""Which spellings are one person, and which are two."""

from dataclasses import replace

import pytest

from tests.night_desk import INPUTS, answers, confirmed, relabelled, saved, speech, weather, words_of
from tests.shows import HOST, REGULARS, anonymous, episode, talk
from wordprint import Archive, Decision, WordprintError, read, write_copies

PAIRS = [
    ("Li Na", "Lina"),
    ("Anna Lee", "Ann Alee"),
    ("Mr. Chris Lee", "Ms. Chris Lee"),
    ("Nguyễn Thị Thúy", "Nguyễn Thị Thủy"),
]


@pytest.fixture
def empty(tmp_path):
    return Archive(tmp_path / "empty")


def apart(*names, show=None):
    return [talk(f"{name}: Talk number {n}.", id=f"{show}{n}", show=show) for n, name in enumerate(names)]


@pytest.mark.parametrize("pair", PAIRS)
def test_names_that_only_look_alike_are_two_people_until_merged(empty, pair):
    empty.index(apart(*pair))
    assert empty.status().people == sorted(pair)
    assert [{each.name, each.of} for each in empty.people.duplicates()] == [set(pair)]
    assert confirmed(empty, talk(*(f"{name}: Hello." for name in pair))) == dict(zip(pair, pair, strict=True))
    empty.people.merge(pair[0], into=pair[1])
    assert empty.status().people == [pair[1]]
    empty.people.unmerge(pair[0])
    assert empty.status().people == sorted(pair)


@pytest.mark.parametrize("pair", PAIRS)
def test_forgetting_one_of_them_leaves_the_other(empty, pair):
    empty.index(apart(pair[0]))
    empty.people.forget(pair[0])
    empty.index(apart(*pair))
    assert empty.status().people == [pair[1].removeprefix("Ms. ")]


def test_two_labels_of_one_recording_are_never_joined_by_spelling(empty):
    empty.index([*read(INPUTS / "two-people"), talk("José Luz: Father.", "Jose Luz: Son.")])
    assert len(empty.status().people) == 6


def test_what_is_surely_one_name_is_one_person_in_their_best_spelling(empty):
    empty.index(apart("Dr. Zoë Le Goff", "ZOE LE GOFF", "Le Goff, Zoë", "Mrs Zoe Le-Goff"))
    assert empty.status().people == ["Zoë Le Goff"]


def test_a_spelling_that_fits_two_people_is_neither(empty):
    empty.index(apart("Mr. Chris Lee", "Ms. Chris Lee"))
    assert confirmed(empty, talk("Chris Lee: Hello.")) == {"Chris Lee": "Chris Lee"}
    with pytest.raises(WordprintError, match=r"could be Mr\. Chris Lee or Ms\. Chris Lee"):
        empty.people.forget("Chris Lee")


def test_a_one_word_name_is_a_person_within_its_show(empty):
    empty.index([*apart("John", "John", show="Night Desk"), *apart("John", show="Farm Hour")])
    assert [(each.name, each.recordings) for each in empty.people.everyone()] == [
        ("John (of Farm Hour)", 1),
        ("John (of Night Desk)", 2),
    ]
    assert confirmed(empty, talk("John: Hello.", show="Farm Hour")) == {"John": "John"}
    assert not answers(empty, talk("A: Talk number 1. I'm John.", show="Quiz"))["A"].candidates[1:]
    empty.people.rename("John (of Farm Hour)", "John Barley")
    assert empty.status().people == ["John (of Night Desk)", "John Barley"]


def test_callers_whom_a_file_sets_apart_are_different_people(empty):
    empty.index(read(INPUTS / "first-name" / "named"))
    assert {"Alex (Acme)", "Alex (Initech)", "John", "John (Truro)"} < set(empty.status().people)


@pytest.mark.parametrize("file", ["new.txt", "new2.txt"])
@pytest.mark.parametrize("callers", [1, 2, 4])
@pytest.mark.parametrize("others", [0, 8])
def test_a_spoken_first_name_alone_never_names_a_caller(empty, file, callers, others):
    named = read(INPUTS / "first-name" / "named")[:callers]
    without_roles = (replace(it, turns=tuple(replace(turn, role=None) for turn in it.turns)) for it in named)
    empty.index([*without_roles, *map(episode, range(others))])
    [new] = read(INPUTS / "first-name" / file)
    assert answers(empty, new)["SPEAKER_01"].name in (None, "John Whitfield")


def test_hosts_who_have_only_first_names_are_still_named_in_their_show(empty):
    def by_first_name(number, show):
        names = {name: name.split()[0] for name in (HOST, *REGULARS)}
        return replace(relabelled(episode(number, REGULARS[:1]), **names), show=show)

    empty.index([*(by_first_name(number, "Bites") for number in range(8)), *apart("Ilmari", show="Other")])
    new, people = anonymous(by_first_name(20, "Bites"))
    assert {label: answer.name for label, answer in answers(empty, new).items()} == people


@pytest.mark.parametrize("new", ["Adá Okafor", "Ada OKafor"])
def test_a_rename_of_accents_or_case_reaches_named_copies(archive, tmp_path, new):
    [call] = saved(tmp_path / "call.txt", "Ada Okafor: Who is there?\nDr. Mei Tanaka: Only me.\n")
    archive.people.rename("Ada Okafor", new)
    [copy] = write_copies([call], archive.identify([call]), tmp_path / "out")
    assert copy.read_text(encoding="utf-8") == f"{new}: Who is there?\nDr. Mei Tanaka: Only me.\n"


def test_a_known_name_typed_in_lower_case_takes_the_archive_s_spelling(archive):
    archive.decisions.confirm(weather(), Decision("SPEAKER_03", "Len McCrae"))
    made = archive.decisions.confirm(
        weather(), Decision("SPEAKER_02", "len mccrae"), Decision("SPEAKER_00", "ADA OKAFOR")
    )
    assert [each.name for each in made] == ["Len McCrae", "Ada Okafor"]


def earlier_rename(archive):
    archive.people.rename("Rafael Duarte", "Rafa Duarte")
    return "Rafa Duarte"


def earlier_merge(archive):
    archive.people.merge("Mei Tanaka", into="Rafael Duarte")
    return "Rafael Duarte"


@pytest.mark.parametrize("before", [earlier_rename, earlier_merge])
@pytest.mark.parametrize("copy_is_indexed", [None, "between", "after"])
def test_undoing_a_merge_restores_the_state_before_it(archive, tmp_path, before, copy_is_indexed):
    name = before(archive)
    archive.decisions.confirm(weather(), Decision("SPEAKER_03", name))
    expected = speech(archive), archive.people.everyone()
    archive.people.merge(name, into="Tomas Lindqvist")
    [call] = saved(
        tmp_path / "call.txt", "Ada Okafor: Who is there?\nRafael Duarte: Only me, about the trams.\n"
    )
    archive.index([call])
    copies = read(*write_copies([call, weather()], archive.identify([call, weather()]), tmp_path / "out"))
    archive.index(copies if copy_is_indexed == "between" else [])
    archive.people.unmerge(name)
    archive.index(copies if copy_is_indexed == "after" else [])
    assert speech(archive)[name]["call"] == 5
    archive.remove("call")
    assert (speech(archive), archive.people.everyone()) == expected
    archive.decisions.undo()
    assert weather().id not in archive.status().recordings


def test_a_merge_loses_no_biography(archive, tmp_path):
    (file := tmp_path / "lives.jsonl").write_text(
        '{"name": "Mei Tanaka", "text": "She keeps bees."}\n'
        '{"name": "Rafael Duarte", "text": "He drives trams."}'
    )
    archive.add_biographies(paths=[file])
    archive.people.merge("Mei Tanaka", into="Rafael Duarte")
    assert archive.status().biographies == 1
    archive.people.unmerge("Mei Tanaka")
    assert [each.name for each in archive.people.everyone() if each.has_biography] == [
        "Mei Tanaka",
        "Rafael Duarte",
    ]
    assert words_of(archive, "Mei Tanaka") == 310


@pytest.mark.parametrize("first_show", [None, "Nite Desk"])
def test_a_one_word_alias_goes_with_its_recording_to_another_show(empty, first_show):
    empty.index([talk("John: I keep pigeons.", show=first_show)])
    empty.people.rename("John", "John Doe")
    empty.index([talk("John: I keep pigeons.", show="Night Desk")])
    assert empty.status().people == ["John Doe"]
