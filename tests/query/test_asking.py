"""`who`, `search` and a person's profile."""

import datetime
import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.night_desk import night_desk, traces, weather
from tests.shows import NEW_EPISODE, talk
from wordprint import Decision, IdentifyOptions, Recording, Turn, WordprintError, read
from wordprint.archive.text_index import TEXT_FILE
from wordprint.transcripts.phrases import phrases_in, search_words, spans_of

QUOTE = "In the countryside a colony gets one crop for three weeks and then nothing at all."


@pytest.fixture
def archive(tmp_path):
    return night_desk(tmp_path / "archive")


def speakers(archive, query, **how):
    return [hit.speaker for hit in archive.search(query, **how)]


def test_an_archived_quote_is_reported_with_its_recording_and_time(archive):
    archive.decisions.confirm(weather(), Decision("SPEAKER_03", "Len Dacre"))
    turn = next(it for it in weather().whole_turns() if it.speaker == "SPEAKER_03")
    first, second = archive.who(turn.text.upper(), IdentifyOptions(top=2))
    assert (first.name, first.probability, second.probability) == ("Len Dacre", 1, 0)
    clue = first.evidence[0]
    assert (clue.kind, clue.recording, clue.start) == ("quote", weather().id, turn.start)


def test_a_misquote_is_not_certain_and_shows_what_was_said(archive):
    first = archive.who(QUOTE.replace("In the", "Outside the"))[0]
    assert (first.name, first.probability) == ("Mei Tanaka", None)
    assert (first.evidence[0].kind, first.evidence[0].text) == ("near_quote", QUOTE)


def test_a_quote_by_someone_without_a_name_goes_to_nobody_else(archive):
    archive.decisions.confirm(weather(), Decision("SPEAKER_02", "Priya Raman"))
    found = archive.who(next(it.text for it in weather().whole_turns() if it.speaker == "SPEAKER_03"))
    assert [(it.name, it.evidence[0].recording) for it in found if it.probability] == [(None, weather().id)]


def test_a_quote_is_found_wherever_the_passages_are_cut(archive):
    words = " ".join(f"This is sentence number {n} of the speech." for n in range(40)).split()
    archive.index([talk(f"Rob Hale: {' '.join(words)}", "Ann Lee: Thank you.")])
    found = [archive.who(" ".join(words[first : first + 30]))[0] for first in range(60, 120, 3)]
    assert {(it.name, it.probability) for it in found} == {("Rob Hale", 1)}


def test_a_text_that_two_people_have_said_is_shared_between_them(archive):
    archive.index(
        [talk(f"Rob Hale: As I read somewhere: {QUOTE}", "Ann Lee: Did you now, and where was that?")]
    )
    assert {it.name: it.probability for it in archive.who(QUOTE)[:2]} == {"Mei Tanaka": 0.5, "Rob Hale": 0.5}


@pytest.mark.parametrize("method", ["default", "bm25"])
def test_an_unseen_text_is_ranked_as_identify_ranks_it(archive, method):
    text = "Honestly, I mean, it is a bit of a puzzle, and I suppose nobody has looked into it, to be fair."
    [answer] = archive.identify([talk(f"A: {text}")], how := IdentifyOptions(method))
    found = archive.who(text, how)
    assert [(it.name, it.probability) for it in found] == [
        (it.name, it.probability) for it in answer.candidates
    ]
    assert (found[0].name, "honestly" in found[0].evidence[0].phrases) == ("Tomas Lindqvist", True)


def test_words_must_all_be_there_and_a_phrase_in_its_order(archive):
    [hit] = archive.search("BICYCLE “brought it, back”")
    assert [hit.text[slice(*span)] for span in hit.matches] == ["bicycle", "brought it back"]
    assert speakers(archive, "back brought bicycle") == ["Tomas Lindqvist"]
    assert speakers(archive, '"back brought" bicycle') == speakers(archive, "bicycle OR hives") == []


def test_accents_and_unspaced_scripts(archive):
    archive.index(
        [talk("Zoë Roy: Le café était fermé.", "林雅婷: 今天討論開放政府。", "Asha Rao: मैं हिंदी बोलती हूँ")]
    )
    assert [speakers(archive, it) for it in ("CAFE etait", "開放政府", "政開", "हिंदी")] == [
        ["Zoë Roy"],
        ["林雅婷"],
        [],
        ["Asha Rao"],
    ]


def test_filters(archive):
    archive.index([talk("Rob Hale: Honestly, no.", "Ann Lee: Why ever not?", show="Day Desk")])
    march = datetime.date(2024, 3, 8)
    assert (
        speakers(archive, "honestly", show="day desk")
        == speakers(archive, "honestly", speaker="hale, rob")
        == ["Rob Hale"]
    )
    assert {hit.date for hit in archive.search("honestly", since=march, until=march)} == {"2024-03-08"}
    with pytest.raises(WordprintError, match="Rob"):
        archive.search("honestly", speaker="Robb Hall")


def test_search_follows_decisions_renames_merges_and_new_text(archive):
    assert speakers(archive, "lorry") == []
    archive.decisions.confirm(weather(), Decision("SPEAKER_02", "Priya Raman"))
    assert set(speakers(archive, "lorry")) == {None}
    archive.decisions.confirm(weather(), Decision("SPEAKER_03", "Len Dacre"))
    archive.people.rename("Len Dacre", "Leo Dacre")
    assert speakers(archive, "lorry", speaker="Len Dacre") == ["Leo Dacre"]
    archive.people.merge("Leo Dacre", into="Mei Tanaka")
    assert speakers(archive, "lorry") == ["Mei Tanaka"]
    turns = tuple(replace(it, text=it.text.replace("lorry", "truck")) for it in weather().turns)
    archive.decisions.confirm(replace(weather(), turns=turns), Decision("SPEAKER_00", "Ada Okafor"))
    assert (speakers(archive, "lorry"), speakers(archive, "truck")) == ([], ["Mei Tanaka"])


def test_forgetting_and_removing_leave_no_text(archive):
    assert speakers(archive, "countryside") == ["Mei Tanaka"]
    archive.people.forget("Mei Tanaka")
    assert (traces(archive.folder, "countryside"), speakers(archive, "countryside")) == ([], [])
    archive.remove(["2024-03-01-bees"])
    assert (traces(archive.folder, "bicycle was"), speakers(archive, "bicycle")) == ([], [])


def test_a_damaged_text_index_is_built_again(archive):
    before = archive.search("bees")
    (archive.folder / TEXT_FILE).write_bytes(b"garbage" * 1000)
    assert archive.search("bees") == before != []
    content = (archive.folder / TEXT_FILE).read_bytes()
    (archive.folder / TEXT_FILE).write_bytes(content[:8192].ljust(len(content), b"x"))
    with pytest.raises(WordprintError, match="ask again"):
        archive.search("bees")
    assert archive.search("bees") == before


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text() | st.text('"*()^:+-{} aNEAR'))
def test_any_query_is_text(archive, query):
    if phrases_in(query):
        assert all(hit.matches for hit in archive.search(query))
    else:
        with pytest.raises(WordprintError, match="no word"):
            archive.search(query)


@given(st.text())
def test_every_word_of_a_text_is_found_where_it_is(text):
    for word in search_words(text):
        assert all(word in search_words(text[slice(*span)]) for span in spans_of([(word,)], text) or [(0, 0)])


def test_a_long_turn_comes_in_passages_with_their_own_times(archive):
    text = " ".join(f"This is sentence number {n} of the speech." for n in range(100))
    archive.index(
        [Recording("long", (Turn("Rob Hale", text, 0, 1000), Turn("Ann Lee", "Thank you.", 1000, 1001)))]
    )
    [hit] = archive.search('"number 90"')
    assert (len(hit.text) < 600, hit.start < 905 < hit.end) == (True, True)


def test_a_profile(archive):
    turns = (Turn("Tom Lindqvist", "Good day to you.", 5, 17.5, role="guest"), Turn("Ann Lee", "And to you."))
    archive.index([Recording("visit", turns, "Day Desk", datetime.date(2025, 1, 2))])
    archive.people.merge("Tom Lindqvist", into="Tomas Lindqvist")
    person = archive.profile("tom lindqvist")
    assert (person.name, person.aliases, person.roles) == ("Tomas Lindqvist", ["Tom Lindqvist"], ["guest"])
    newest = person.appearances[0]
    assert (newest.recording, newest.date, newest.seconds) == (
        "visit",
        "2025-01-02",
        12.5,
    )
    assert "honestly" in person.phrases


def test_a_result_in_memory_comes_back_named_and_its_guesses_stay_guesses(archive, tmp_path):
    segments = [
        {"start": np.float64(it.start), "end": it.end, "text": it.text, "speaker": it.speaker}
        | {"words": [{"word": word, "speaker": it.speaker} for word in it.text.split()]}
        for it in weather().turns
    ]
    named = archive.with_names({"segments": segments, "language": "en"})
    assert (segments[0]["speaker"], named["language"]) == ("SPEAKER_00", "en")
    assert {named["segments"][0]["speaker"], named["segments"][0]["words"][0]["speaker"]} == {"Ada Okafor"}
    again = Recording("again", tuple(Turn(it["speaker"], it["text"]) for it in named["segments"]))
    assert "Priya Raman" in archive.index([again]).guesses


def test_open_files_are_read_as_files_are():
    with NEW_EPISODE.open("rb") as file:
        assert read(file) == read(NEW_EPISODE)
    [recording] = read(io.StringIO(NEW_EPISODE.read_text()))
    assert (recording.id, recording.source, recording.turns) == ("transcript", None, weather().turns)
