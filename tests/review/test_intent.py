"""The page saves only what the user saw and meant, in real Chromium."""

import socket
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.night_desk import confirmed, weather, words_of
from tests.review.browsing import alert, click, held, history, on_show, press, settle, status
from tests.shows import EXAMPLES, talk
from wordprint import Decision, read
from wordprint.review import ReviewSession, serving

LONG_NAME = "Her Excellency Maria Alexandrina Wilhelmina van der Hoogstraten-Oyelaran y Castellanos"


def lighthouse():
    return read(EXAMPLES / "2024-03-29-lighthouse.vtt")[0]


@pytest.mark.parametrize(("button", "saved"), [("Priya Raman", "Priya Raman"), ("Unknown", "nobody")])
@pytest.mark.parametrize("is_slow", [False, True])
def test_a_double_click_makes_one_decision(page, visit, archive, button, saved, is_slow):
    visit(weather())
    click(page, "SPEAKER_02", "option")
    page.get_by_role("button", name=button).first.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        if is_slow or count == 2:
            settle(page)
    assert history(archive) == [f"SPEAKER_02 is {saved}"]


def test_a_key_that_is_struck_twice_makes_one_decision(page, visit, archive):
    visit(weather())
    page.evaluate("""async () => {
        const key = { key: "u", bubbles: true };
        const strike = () => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", key));
        strike();
        await new Promise((done) => setTimeout(() => done(strike()), 200));
    }""")
    settle(page)
    assert history(archive) == ["SPEAKER_03 is nobody"]


def test_a_key_pressed_during_a_save_decides_nothing(page, visit, archive):
    visit(weather())
    with held(page, "decisions"):
        page.keyboard.type("uu1")
        expect(status(page)).to_contain_text("not saved")
    assert history(archive) == ["SPEAKER_03 is nobody"]


@pytest.mark.parametrize("keys", [["Enter"], ["a", "8", "5", "Enter"]])
def test_a_newer_decision_stays_and_the_page_says_so(page, visit, archive, keys):
    visit(weather())
    click(page, "SPEAKER_02", "option")
    with held(page, "progress"):
        archive.decisions.confirm(weather(), Decision("SPEAKER_02", "Len Dacre"))
        press(page, *keys)
    expect(alert(page)).to_contain_text("in 2024-03-22-weather, SPEAKER_02 is confirmed as Len Dacre")
    expect(page.get_by_text("This is Len Dacre.")).to_be_visible()
    assert history(archive) == ["SPEAKER_02 is Len Dacre"]


def test_a_decision_in_another_tab_shows_in_the_first(page, visit, archive):
    url, other = visit(weather()), page.context.new_page()
    other.goto(url)
    settle(other)
    press(other, "u")
    expect(status(page)).to_contain_text("Changed elsewhere: in 2024-03-22-weather, SPEAKER_03 is marked as")
    settle(page)
    press(page, "Enter")
    assert history(archive) == ["SPEAKER_03 is nobody"]


def test_an_old_tab_is_refused_by_a_new_review_on_its_port(page, archive):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with serving(ReviewSession(archive, [weather()]), port, pause=3600) as server:
        page.goto(server.url)
        settle(page)
    expect(alert(page)).to_contain_text("wordprint has stopped")
    with serving(ReviewSession(archive, [replace(weather(), id="other")]), port, pause=3600) as server:
        page.context.new_page().goto(server.url)  # the old tab now has the new cookie
        press(page, "u")
        expect(alert(page)).to_contain_text("from an earlier `wordprint review`")
    assert history(archive) == []


def test_the_whole_page_catches_up_with_a_newcomer_and_with_the_undo(page, visit, archive):
    again = talk(
        "A: Hello, yes, I drive a lorry on the coast road, and the fog is in the same dip.", id="again"
    )
    archive.decisions.confirm(weather(), Decision("SPEAKER_03", "Len Dacre"))
    visit(weather(), again, pause=0.1)
    click(page, "A in again", "option")
    expect(page.get_by_role("list", name="Who is this?")).to_contain_text("Len Dacre")
    archive.decisions.undo()
    expect(page.get_by_role("main")).not_to_contain_text("Len Dacre")
    settle(page)
    press(page, "Enter")
    assert not any("Len Dacre" in each for each in history(archive))
    archive.decisions.confirm(weather(), Decision("SPEAKER_03", "Rob Hale"))
    expect(page.get_by_role("list", name="Who is this?")).to_contain_text("Rob Hale")


def test_what_is_typed_after_m_goes_into_the_box_even_during_a_save(page, visit, archive):
    visit(weather())
    with held(page, "decisions"):
        page.keyboard.type("umLuke Duru")
        expect(page.get_by_role("combobox", name="Another name")).to_have_value("Luke Duru")
    press(page, "Enter")
    assert history(archive) == ["SPEAKER_03 is nobody", "turn 9 of SPEAKER_03 is Luke Duru"]
    assert words_of(archive, "Luke Duru") == 30


def test_enter_accepts_after_a_click_on_undo_and_y_redoes(page, visit, archive):
    visit(weather())
    press(page, "u", "Enter")
    click(page, "Undo")
    expect(status(page)).to_have_text("Undone: in 2024-03-22-weather, SPEAKER_02 is Priya Raman.")
    press(page, "Enter")
    expect(status(page)).to_have_text("Saved: in 2024-03-22-weather, SPEAKER_02 is Priya Raman.")
    both = history(archive)
    press(page, "z", "z")
    assert history(archive) == []
    page.reload()
    settle(page)
    press(page, "y", "y")
    assert history(archive) == both == ["SPEAKER_03 is nobody", "SPEAKER_02 is Priya Raman"]


def test_z_undoes_my_step_and_asks_before_anyone_elses(page, visit, archive):
    visit(weather())
    press(page, "u")
    archive.decisions.confirm(weather(), Decision("SPEAKER_01", "Len Dacre"))
    page.reload()
    settle(page)
    press(page, "z", "z")
    expect(page.get_by_role("dialog")).to_contain_text("SPEAKER_01 is Len Dacre")
    assert history(archive) == ["SPEAKER_01 is Len Dacre"]
    page.get_by_role("dialog").get_by_role("button", name="Undo").click()
    expect(status(page)).to_contain_text("Undone")
    assert history(archive) == []


def test_the_keys_work_after_choosing_a_recording_and_a_reload_keeps_the_place(page, visit, archive):
    visit(weather(), lighthouse())
    recordings = page.get_by_role("combobox", name="Recording")
    recordings.focus()
    recordings.select_option(label=weather().id)
    settle(page)
    press(page, "u", "j")
    label = on_show(page)
    page.reload()
    settle(page)
    assert (on_show(page), recordings.input_value()) == (label, "0")
    press(page, "1", "1", "1")
    expect(status(page)).to_contain_text("This recording is done")
    assert len(confirmed(archive, weather())) == 4


def test_errors_clear(page, visit):
    visit(weather())
    press(page, "Enter")
    expect(alert(page)).to_contain_text("is only")
    press(page, "j")
    expect(alert(page)).to_be_empty()
    page.route("**/api/progress", lambda route: route.abort())
    expect(alert(page)).to_contain_text("wordprint has stopped")
    page.unroute("**/api/progress")
    expect(alert(page)).to_be_empty()


def test_completion_offers_the_proposed_names_in_full_above_the_footer(page, visit, archive):
    for number, name in enumerate([LONG_NAME, *(f"Pr{letter} Ames" for letter in "abcdef")]):
        archive.decisions.confirm(talk(f"A: Call number {number}.", id=name), Decision("A", name))
    page.set_viewport_size({"width": 1366, "height": 630})
    visit(weather())
    offered = page.get_by_role("listbox", name="Known people")
    page.keyboard.type("npr")
    expect(offered.get_by_role("option")).to_have_count(7)
    expect(offered).to_contain_text("Priya Raman")
    box, footer = offered.bounding_box(), page.get_by_role("contentinfo").bounding_box()
    assert 0 < box["y"] < box["y"] + box["height"] < footer["y"]
    page.get_by_role("combobox", name="Type a name").fill("hoog")
    assert offered.get_by_role("option").evaluate("it => it.scrollWidth <= it.clientWidth")
    press(page, "ArrowDown", "Enter")
    click(page, "SPEAKER_03", "option")
    for place in (page.get_by_role("list", name="Who is this?"), page.get_by_role("listbox", name="Labels")):
        assert place.get_by_text(LONG_NAME).first.evaluate("it => it.scrollWidth <= it.clientWidth")


def test_a_failed_rebuild_is_reported_until_one_succeeds(page, visit, archive, monkeypatch):
    visit(weather(), pause=0.1)
    monkeypatch.setenv("PYTHONHOME", str(archive.folder))  # the process that rebuilds cannot start
    press(page, "u")
    expect(alert(page)).to_contain_text("could not be rebuilt")
    monkeypatch.delenv("PYTHONHOME")
    with held(page, "progress"):
        archive.decisions.confirm(weather(), Decision("SPEAKER_01", "Len Dacre"))
    expect(alert(page)).to_be_empty()
    assert history(archive) == ["SPEAKER_03 is nobody", "SPEAKER_01 is Len Dacre"]
