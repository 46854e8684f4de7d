"""The default method on the shipped weights: with a tiny archive, and with none."""

import random
from dataclasses import replace

import pytest

from tests.shows import NEW_EPISODE, NIGHT_DESK, REGULARS, speech, talk
from wordprint import Archive, IdentifyOptions, ReadOptions, identify, read

FILLER = (
    "We spent most of last year measuring the river, and what we found surprised nearly everybody. The water "
    "is warmer than it used to be, and the fish have moved a long way upstream to get away from it."
)
REMPLISSAGE = (
    "Nous avons passé presque toute l'année à mesurer la rivière, et le résultat a surpris tout le monde. "
    "L'eau est plus chaude qu'avant, et les poissons sont remontés très loin pour y échapper."
)


@pytest.fixture(scope="module")
def night_desk(tmp_path_factory):
    archive = Archive(tmp_path_factory.mktemp("archive"))
    archive.index(read(NIGHT_DESK, options=ReadOptions(show="Night Desk")))
    return archive


@pytest.fixture(scope="module")
def new_episode():
    return read(NEW_EPISODE, options=ReadOptions(show="Night Desk"))[0]


def names(answers):
    return [answer.name for answer in answers]


def firsts(answers):
    return [answer.candidates[0].name if answer.candidates else None for answer in answers]


def test_regulars_and_a_newcomer_are_named_and_a_caller_is_not(night_desk, new_episode):
    answers = night_desk.identify([new_episode])
    assert names(answers) == ["Ada Okafor", "Tomas Lindqvist", "Priya Raman", None]
    assert not night_desk.status().calibrated


def test_the_evidence_has_the_quote_with_its_time_and_the_telling_phrases(night_desk, new_episode):
    _, tomas, priya, _ = night_desk.identify([new_episode])
    [introduction] = [turn for turn in new_episode.turns if "Priya Raman" in turn.text]
    quotes = [(clue.speaker, clue.start) for clue in priya.evidence if "Priya Raman" in clue.text]
    assert ("SPEAKER_00", introduction.start) in quotes
    assert any("honestly" in phrase for clue in tomas.evidence for phrase in clue.phrases)


def test_one_sentence_is_quoted_once(night_desk, new_episode):
    priya = night_desk.identify([new_episode])[2]
    assert sum("Priya, welcome" in clue.text for clue in priya.evidence) == 1


def test_a_stray_word_is_on_no_shortlist(night_desk, new_episode):
    answers = night_desk.identify([new_episode], IdentifyOptions(top=50))
    listed = {choice.name for answer in answers for choice in answer.candidates}
    assert listed == {*night_desk.status().people, "Priya Raman"}


def test_probabilities_add_up_with_someone_else(night_desk, new_episode):
    for answer in night_desk.identify([new_episode], IdentifyOptions(top=50)):
        assert answer.someone_else + sum(each.probability for each in answer.candidates) == pytest.approx(
            1, abs=1e-3
        )


def test_cutting_top_and_company_change_no_probability(night_desk, new_episode):
    def verdicts(answers):
        return [(answer.name, answer.probability, answer.someone_else) for answer in answers[:4]]

    expected = verdicts(night_desk.identify([new_episode]))
    assert (
        verdicts(night_desk.identify([replace(new_episode, turns=tuple(new_episode.whole_turns()))]))
        == expected
    )
    assert verdicts(night_desk.identify([new_episode], IdentifyOptions(top=1))) == expected
    assert verdicts(night_desk.identify([new_episode, talk(f"A: {FILLER}")])) == expected


def test_min_probability_sets_how_sure_a_name_must_be(night_desk, new_episode):
    answers = night_desk.identify([new_episode], IdentifyOptions(min_probability=1))
    assert [answer.status for answer in answers[:3]] == ["review"] * 3
    assert names(answers) == [None] * 4


@pytest.mark.parametrize("show", [None, "Night Desk"])
@pytest.mark.parametrize("speakers", [1, 2])
def test_with_three_people_indexed_strangers_are_unknown(tmp_path, show, speakers):
    archive = Archive(tmp_path)
    archive.index(read(NIGHT_DESK / "2024-03-01-bees.txt", options=ReadOptions(show=show)))
    lines = [f"A: {FILLER}", "B: And does anybody know whether they will ever come back down again?"]
    answers = archive.identify([talk(*lines[:speakers], show=show)])
    assert [answer.status for answer in answers] == ["unknown"] * speakers


def test_a_label_that_is_a_name_stays_and_counts_as_context(night_desk, new_episode):
    def with_tomas_on(label):
        turns = (
            replace(t, speaker="tomas_LINDQVIST") if t.speaker == label else t for t in new_episode.turns
        )
        return replace(new_episode, turns=tuple(turns))

    plain = night_desk.identify([new_episode])
    misplaced = night_desk.identify([with_tomas_on("SPEAKER_03")])
    assert (misplaced[3].status, misplaced[3].name) == ("confirmed", "Tomas Lindqvist")
    assert misplaced[1].probability < plain[1].probability
    assert night_desk.identify([with_tomas_on("SPEAKER_03")], IdentifyOptions(relabel=True))[3].name is None


def test_a_recognisers_near_miss_finds_the_archived_spelling(night_desk, new_episode):
    turns = (
        replace(turn, text=turn.text.replace("Ada Okafor", "Ayda Okafore")) for turn in new_episode.turns
    )
    [host, *_] = night_desk.identify([replace(new_episode, turns=tuple(turns))])
    assert host.candidates[0].name == "Ada Okafor"
    assert any("Ayda Okafore" in clue.text for clue in host.evidence)


def interview(opening, answer="Thank you for having me.", again="What happens next?"):
    return talk(f"A: {opening}", f"B: {answer} {FILLER}", f"A: {again}", f"B: {FILLER}")


def test_with_no_archive_spoken_names_work_in_english():
    opening = (
        "Hello and welcome. My name is Nora Whitfield, and I'm joined by Dr. Kofi Mensah. Kofi, welcome."
    )
    answers = identify([interview(opening, "Thank you, Nora.", "What happens next, Kofi?")])
    assert names(answers) == ["Nora Whitfield", "Kofi Mensah"]


def test_with_no_archive_spoken_names_work_in_french():
    recording = talk(
        "A: Bonjour à tous, je m'appelle Hélène Marchand. La parole est à M. Jean-Luc de Villiers.",
        f"B: {REMPLISSAGE}",
        "A: Merci, monsieur de Villiers. La parole est à Mme Aïcha Benali.",
        f"C: {REMPLISSAGE}",
    )
    assert names(identify([recording])) == ["Hélène Marchand", "Jean-Luc de Villiers", "Aïcha Benali"]


def test_a_bare_first_name_is_only_a_suggestion():
    recording = interview(
        "Welcome to the show, Kofi. Kofi, how are you?", again="Thanks, Kofi. What next, Kofi?"
    )
    _, guest = identify([recording], IdentifyOptions(min_probability=0.3))
    assert (guest.status, guest.name, guest.candidates[0].name) == ("review", None, "Kofi")


def test_a_guest_list_completes_a_first_name():
    recording = interview("Welcome to the show, Kofi. Kofi, how are you?", "Very well, thank you, Nora.")
    cast = {"talk": ["Kofi_MENSAH", "Nora Whitfield", "Somebody Absent"]}
    assert names(identify([recording], IdentifyOptions(cast=cast))) == ["Nora Whitfield", "Kofi Mensah"]


@pytest.mark.parametrize(
    "opening",
    [
        "Let us start with the book by Rachel Carson, which came out long ago. Was it right?",
        "Yesterday Rachel Carson was in the news again. What do you make of it?",
        "Welcome to River Watch. Today we are at Lake Victoria. What did you find?",
        "Hi, I'm John Smith's daughter. What did you find?",
        "My guest today is John Smith's widow. Welcome.",
        "He said, I'm John Smith. What did you find?",
        'She writes in to us today with this: "Hello there, my name is Mary Jones." What did you find?',
        "Il m'a dit : « Je m'appelle Jean Dupont. »",
        "If I'm Joe Biden, I'm worried. What did you find?",
        "Hello, I'm South African. What did you find?",
        "Hello, I'm Managing Director. What did you find?",
        "Good morning, New York! How are you doing?",
        "Today we are talking about Winston Churchill. What do you think of Winston Churchill?",
        "I'm not Rachel Carson, of course, but I do love rivers. What did you find?",
    ],
)
def test_a_name_that_is_only_spoken_of_is_not_given(opening):
    assert names(identify([interview(opening)])) == [None, None]


@pytest.mark.parametrize("text", ["", "123", "...", "Ann", "Mr.", "😀"])
def test_a_label_with_next_to_no_words_is_unknown(night_desk, text):
    assert names(night_desk.identify([talk(f"A: {text}"), talk(f"A: {text}", f"B: {text}")])) == [None] * 3


@pytest.mark.parametrize("people", [1, 3])
@pytest.mark.parametrize("recordings", [6, 26])
def test_a_closed_circle_does_not_take_strangers_for_regulars(tmp_path, people, recordings):
    rng = random.Random(0)

    def meeting(number):
        return talk(*(f"{name}: {speech(name, 150, rng)}" for name in REGULARS[:people]), id=str(number))

    archive = Archive(tmp_path)
    archive.index(map(meeting, range(recordings)))
    strangers = [talk(f"A: {speech(f'Stranger {number}', 300, rng)}") for number in range(10)]
    assert {answer.status for answer in archive.identify([*strangers, talk(f"A: {FILLER}")])} == {"unknown"}


def test_two_people_with_like_names_are_not_merged():
    recording = talk(
        f"A: Hello, my name is Paul Martin. {FILLER}", f"B: And my name is Paula Martin. {FILLER}"
    )
    assert firsts(identify([recording])) == ["Paul Martin", "Paula Martin"]


def test_a_near_miss_alone_does_not_give_an_archived_name(night_desk):
    _, guest = night_desk.identify([interview("My guest tonight is Rafaela Duarte. Rafaela, welcome.")])
    assert guest.name != "Rafael Duarte"


def test_only_whole_names_on_a_guest_list_count(night_desk, new_episode):
    def listed(*entries):
        return night_desk.identify([new_episode], IdentifyOptions(cast={new_episode.id: entries}))

    assert listed(
        "Ada", "Mr Lindqvist", "Guest 2", "Priya Raman and Mia Berg", "Priya Raman, Mia Berg"
    ) == night_desk.identify([new_episode])
    assert listed("Priya Raman, forecaster")[2].name == listed("Priya Raman (guest)")[2].name == "Priya Raman"
