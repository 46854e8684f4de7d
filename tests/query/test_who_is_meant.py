"""A name that is spoken or written down is not always the speaker's."""

from dataclasses import replace
from pathlib import Path

import pytest

from tests.night_desk import answers, night_desk
from tests.shows import HOST, REGULARS, anonymous, episode, talk
from wordprint import Archive, IdentifyOptions, identify, read, read_cast

INPUTS = Path(__file__).parent / "inputs"
ANSWER = (
    "We spent most of last year measuring the river, and what we found surprised nearly everybody. The water "
    "is warmer than it used to be, and the fish have moved a long way upstream to get away from it."
)


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return night_desk(tmp_path_factory.mktemp("archive"))


def interview(opening, again="What happens next?", **details):
    return talk(
        f"A: {opening}", f"B: Thank you for having me. {ANSWER}", f"A: {again}", f"B: {ANSWER}", **details
    )


def listed(answer):
    return [choice.name for choice in answer.candidates]


@pytest.mark.parametrize("with_cast", [False, True])
@pytest.mark.parametrize("file", sorted(path.name for path in (INPUTS / "not-them").glob("*.txt")))
def test_someone_who_is_only_announced_or_quoted_is_not_named(archive, file, with_cast):
    options = IdentifyOptions(cast=read_cast(INPUTS / "not-them" / "cast.csv") if with_cast else {}, top=20)
    found = archive.identify(read(INPUTS / "not-them" / file), options)
    assert found[0].name == "Ada Okafor"
    assert found[1].name is None
    assert not {"Roman Catholic", "South African", "Radio Clyde"} & {
        it for each in found for it in listed(each)
    }


def test_a_stranger_is_not_taken_for_the_absent_regular(tmp_path):
    (archive := Archive(tmp_path)).index(read(INPUTS / "tiny-archive" / "named"))
    assert [it.name for it in archive.identify(read(INPUTS / "tiny-archive" / "es-a.txt"))] == [
        "Lucía Ferrer",
        None,
    ]


def test_a_newcomer_named_in_full_beats_a_namesake_on_file(archive):
    recording = interview(
        "I'm Ada Okafor. I'm joined by the transport secretary, Helen Tanaka. Secretary Tanaka, welcome.",
        "Thank you. Secretary Tanaka, what happens next?",
    )
    assert answers(archive, recording)["B"].name == "Helen Tanaka"


def test_a_title_that_does_not_fit_counts_against(archive):
    def probability(title):
        recording = interview(f"I'm Ada Okafor. Welcome, {title} Duarte.", f"Go ahead, {title} Duarte.")
        [_, guest] = archive.identify([recording], IdentifyOptions(top=20))
        return next(it.probability for it in guest.candidates if it.name == "Rafael Duarte")

    assert probability("Mrs") < 0.7 * probability("Mr")


def test_a_name_that_follows_the_voice_is_found():
    recording = talk(
        "A: I'm Nora Whitfield. Something odd is happening to the river.",
        f"B: {ANSWER}",
        "A: That's Kofi Mensah. He studies fish at the university, and he says that it is getting worse.",
        f"B: {ANSWER}",
    )
    guest = identify([recording])[1]
    assert guest.candidates[0].name == "Kofi Mensah"
    assert guest.status in ("named", "review")


def test_a_first_name_that_someone_gives_is_suggested():
    recording = talk(
        "A: Hello? Oh, I didn't know you were there. This is Martha in Ohio.",
        "B: And I'm Gwen in Oregon, though I grew up near the coast.",
        "A: Well, that is a long way from here.",
    )
    found = identify([recording])
    assert [(it.status, listed(it)[0]) for it in found] == [("review", "Martha"), ("review", "Gwen")]


@pytest.mark.parametrize(
    ("said", "title"),
    [
        ("Kofi", "Why the fish left, with Kofi Mensah"),
        ("Kofi Mensa", "Kofi Mensah on Rachel Carson's legacy"),
        ("Joe", "Why The Fish Left With Joseph Mensah"),
    ],
)
def test_a_title_completes_and_spells_a_spoken_name(said, title):
    first = said.split()[0]
    recording = interview(f"I'm joined by {said}. {first}, welcome.", f"What next, {first}?", title=title)
    guest = identify([recording])[1]
    assert guest.name in title
    assert guest.name.endswith(" Mensah")
    assert any(clue.kind == "notes" and clue.text.startswith("in the title") for clue in guest.evidence)


@pytest.mark.parametrize(
    "notes",
    [{"title": "The life of Rachel Carson"}, {"description": "We talk about Rachel Carson and her book."}],
)
def test_someone_whom_the_notes_only_talk_about_is_not_named(notes):
    recording = interview("Today we are talking about Rachel Carson. Was she right?", **notes)
    assert [answer.name for answer in identify([recording])] == [None, None]


def test_a_regular_is_named_from_a_first_name():
    recording = talk(
        "A: Hello and welcome. Kofi, how are you?",
        f"B: Very well, Nora. {ANSWER}",
        "A: Thanks, Kofi. What now?",
        "B: Nobody knows, Nora.",
    )
    found = identify([recording], IdentifyOptions(hosts=["Kofi Mensah", "Nora Whitfield", "Omar Haddad"]))
    assert [listed(answer)[0] for answer in found] == ["Nora Whitfield", "Kofi Mensah"]
    assert found[1].name == "Kofi Mensah"


def test_a_label_that_holds_two_people_goes_to_review_with_both(tmp_path):
    (archive := Archive(tmp_path)).index(map(episode, range(60)))
    outcomes = []
    for number in range(100, 110):
        recording, people = anonymous(episode(number, REGULARS[:3]))
        one, other = [label for label, person in people.items() if person != HOST][:2]
        turns = (replace(turn, speaker=one) if turn.speaker == other else turn for turn in recording.turns)
        answer = answers(archive, replace(recording, turns=tuple(turns)))[one]
        said = [clue.text for clue in answer.evidence if clue.kind == "two_people"]
        outcomes.append(answer.status == "review" and all(people[it] in "".join(said) for it in (one, other)))
        assert {each.name for each in answer.candidates[:2]} == {people[one], people[other]}
    assert sum(outcomes) >= 5
