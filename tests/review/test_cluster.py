"""What is done in the page reaches a real cluster."""

import pytest
from playwright.sync_api import expect

import wordprint
from tests.engines.conftest import alias, new_alias, server, url  # noqa: F401 (fixtures)
from tests.night_desk import weather
from tests.review.browsing import click, press, settle, status, type_name
from tests.review.client import Client
from tests.shows import NIGHT_DESK
from wordprint import Archive, read
from wordprint.review import ReviewSession, serving


@pytest.mark.parametrize("pause", [0.1, 3600], ids=["in a pause", "at the end"])
def test_decisions_renames_and_merges_reach_the_cluster(tmp_path, url, page, pause):  # noqa: F811
    def names():
        return [each.name for each in wordprint.identify([weather()], engine=url)]

    Archive(tmp_path, engine=url).index(read(NIGHT_DESK))
    wanted = ["Ada Obi", "Tomas Lindqvist", "Priya Raman", "Rafael Duarte"]
    with serving(ReviewSession(Archive(tmp_path), [weather()]), pause=pause) as review:
        page.goto(review.url)
        settle(page)
        press(page, "n")
        type_name(page, "Len Dacre")
        click(page, "People", "link")
        for name, action, new in (
            ("Ada Okafor", "Rename", "Ada Obi"),
            ("Len Dacre", "Merge into", "Rafael Duarte"),
        ):
            page.get_by_role("listbox", name="People").get_by_role("option", name=name).click()
            settle(page)
            click(page, action)
            type_name(page, new)
            expect(status(page)).to_contain_text(f"is now {new}")
        if pause < 1:
            assert Client(review.url).caught_up()["failure"] is None
        assert (names() == wanted) == (pause < 1)
    assert names() == wanted
