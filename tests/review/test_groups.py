"""Reviewing a batch with nothing named, in real Chromium."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.night_desk import confirmed
from tests.review.browsing import alert, held, press, settle, status, type_name
from tests.shows import EXAMPLES, talk
from wordprint import Archive, Decision, read


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path / "archive")


@pytest.fixture
def batch(page, serve):
    recordings = read(EXAMPLES / "unnamed")
    page.goto(serve(recordings))
    settle(page)
    return recordings


def name(page, person):
    press(page, "n")
    type_name(page, person)


def confirmed_in(archive, batch):
    return [(each.id[11:], *pair) for each in batch for pair in confirmed(archive, each).items()]


def test_the_largest_group_comes_first_and_is_named_in_one_step(page, batch, archive):
    expect(page.get_by_role("listbox", name="Labels").get_by_role("option").first).to_contain_text(
        "and 4 more"
    )
    group = page.get_by_role("group", name="Seems to speak in 4 other recordings")
    expect(group.get_by_role("checkbox", checked=True)).to_have_count(4)
    expect(group.get_by_role("listitem").filter(has_text="Tomas").filter(has_text="%")).to_have_count(4)
    name(page, "Tomas Lindqvist")
    assert [person for *_, person in confirmed_in(archive, batch)] == ["Tomas Lindqvist"] * 5
    press(page, "z")
    assert confirmed_in(archive, batch) == []


def test_one_decision_names_the_unticked_at_once_but_only_as_guesses(page, batch, archive):
    press(page, "g")
    name(page, "Tomas Lindqvist")
    expect(page.get_by_role("option", name="named, Tomas Lindqvist")).to_have_count(4)
    assert confirmed_in(archive, batch) == [("snow", "SPEAKER_00", "Tomas Lindqvist")]
    press(page, "z")
    expect(page.get_by_role("option", name="Tomas Lindqvist")).to_have_count(0)


def test_a_group_is_pruned_and_added_to_by_hand(page, batch, archive):
    page.get_by_role("button", name="Someone else: SPEAKER_00 in 2024-01-12-owls").click()
    adding = page.get_by_role("combobox", name="Add a label to the group")
    adding.focus()
    adding.select_option(label="SPEAKER_02 in 2024-01-12-owls")
    page.get_by_role("button", name="Add", exact=True).click()
    name(page, "Tomas Lindqvist")
    assert confirmed(archive, batch[1]) == {"SPEAKER_02": "Tomas Lindqvist"}
    expect(page.get_by_role("option", name="SPEAKER_00 in 2024-01-12-owls")).not_to_contain_text("Lindqvist")
    assert [each.label for each in archive.decisions.history() if each.ruled_out] == ["SPEAKER_00"]


def test_a_doubtful_link_starts_unticked(page, serve, archive):
    vectors = [(1.0, 0.0), (1.0, 0.0), (0.895, 0.446)]
    calls = [
        replace(talk(f"A: {text}", id=f"call-{number}"), voices={"test/2": {"A": vector}})
        for number, (text, vector) in enumerate(
            zip(["Is it on? Good.", "Me again.", "Hello."], vectors, strict=True)
        )
    ]
    page.goto(serve(calls))
    settle(page)
    expect(page.get_by_role("checkbox", name="A in call-1")).to_be_checked()
    expect(page.get_by_role("checkbox", name="A in call-2")).not_to_be_checked()
    name(page, "Len Dacre")
    assert [confirmed(archive, call) for call in calls] == [{"A": "Len Dacre"}, {"A": "Len Dacre"}, {}]


def test_a_member_who_was_confirmed_elsewhere_is_not_overwritten(page, batch, archive):
    with held(page, "progress"):
        archive.decisions.confirm(batch[1], Decision("SPEAKER_00", "Len Dacre"))
        press(page, "g", "g")
        name(page, "Tomas Lindqvist")
    expect(alert(page)).to_contain_text("in 2024-01-12-owls, SPEAKER_00 is confirmed as Len Dacre")
    assert confirmed_in(archive, batch) == [("owls", "SPEAKER_00", "Len Dacre")]


def test_x_keeps_the_ticks_and_u_follows_them(page, batch, archive):
    page.get_by_role("checkbox", name="owls").uncheck()
    press(page, "x")
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(3)
    press(page, "u")
    expect(status(page)).to_contain_text("in 2024-01-26-snow, SPEAKER_00 is nobody, and 3 more (4 recordings")
    assert sorted(id for id, *_ in confirmed_in(archive, batch)) == ["bread", "clocks", "ferry", "snow"]
