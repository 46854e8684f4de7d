"""The people view, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.night_desk import weather
from tests.review.browsing import alert, click, settle, status, type_name
from wordprint import Decision


@pytest.fixture
def people(page, visit, archive):
    """A review of no recordings, with Tomas on show."""
    archive.decisions.confirm(weather(), Decision("SPEAKER_01", "Tom Lindqvist"))
    visit()
    page.get_by_role("searchbox").fill("lindqvist, tomas")
    expect(page.get_by_role("listbox", name="People").get_by_role("option")).to_have_count(1)
    click(page, "Tomas Lindqvist", "option")
    return lambda: [each.name for each in archive.people.everyone()]


def test_a_double_click_merges_once_and_separating_asks_first(page, people):
    page.get_by_role("button", name="Merge Tom Lindqvist into Tomas Lindqvist").dblclick()
    person = page.get_by_role("region", name="Person")
    expect(person.get_by_role("row")).to_have_count(5)
    expect(person).to_contain_text("honestly")
    settle(page)
    expect(alert(page)).to_be_empty()
    click(page, "Separate Tom Lindqvist")
    assert "Tom Lindqvist" not in people()
    page.get_by_role("dialog").get_by_role("button", name="Separate").click()
    expect(status(page)).to_contain_text("no longer")
    assert "Tom Lindqvist" in people()


def test_a_refused_rename_keeps_what_was_typed(page, people):
    click(page, "Rename")
    type_name(page, "Ada Okafor")
    expect(page.get_by_role("dialog")).to_contain_text("The archive already has Ada Okafor")
    expect(page.get_by_role("dialog").get_by_role("combobox")).to_have_value("Ada Okafor")
    page.keyboard.press("End")
    type_name(page, " (the younger)")
    expect(page.get_by_role("heading", name="Ada Okafor (the younger)")).to_be_visible()
    expect(page.get_by_role("region", name="Person")).to_contain_text("honestly")


def test_merging_two_who_speak_in_one_recording_asks_first(page, people):
    click(page, "Merge into")
    type_name(page, "Okafor, Ada")
    expect(page.get_by_role("dialog")).to_contain_text("Both speak in")
    assert "Tomas Lindqvist" in people()
    page.get_by_role("dialog").get_by_role("button", name="Merge").click()
    expect(status(page)).to_contain_text("Tomas Lindqvist is now Ada Okafor")
    assert "Tomas Lindqvist" not in people()
