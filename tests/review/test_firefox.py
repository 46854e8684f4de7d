"""The main keyboard path in real Firefox. Playwright drives only its own build, so this uses Marionette."""

import os
import shutil

import pytest

from tests.night_desk import HOSTS, confirmed, weather
from tests.review.browsing import history

pytestmark = pytest.mark.skipif(
    not os.environ.get("WORDPRINT_TEST_BROWSER"), reason="needs browsers: run `make test-browser`"
)
ENTER, DOWN = "\ue007", "\ue015"


@pytest.fixture
def firefox(tmp_path):
    from marionette_driver.marionette import Marionette

    downloads = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path / "downloads")}
    (tmp_path / "downloads").mkdir()
    driver = Marionette(
        app="fxdesktop",
        bin=shutil.which("firefox"),
        headless=True,
        prefs=downloads,
        gecko_log=str(tmp_path / "log"),
        port=0,
    )
    driver.start_session()
    yield driver
    driver.quit(in_app=False, clean=True)


def test_an_episode_is_reviewed_by_keyboard_and_downloaded(firefox, serve, archive, tmp_path):
    from marionette_driver import Wait

    def press(*texts):
        for text in texts:
            if text:
                firefox.actions.sequence("key", "keyboard").send_keys(text).perform()
            Wait(firefox, 20).until(
                lambda it: it.find_element("tag name", "main").get_attribute("aria-busy") == "false"
            )

    firefox.navigate(serve([weather()]))
    press("", f"nLen Dacre{ENTER}", "u", "z", ENTER, "j", "k", "]", f"mtanak{DOWN}{ENTER}", f"a85{ENTER}")
    assert "Every label is confirmed" in firefox.find_element("id", "said").text
    assert confirmed(archive, weather()) == HOSTS | {"SPEAKER_02": "Priya Raman", "SPEAKER_03": "Len Dacre"}
    assert [each.endswith("is Mei Tanaka") for each in history(archive)].count(True) == 1
    press("d")
    copy = tmp_path / "downloads" / weather().source.name
    assert Wait(firefox, 20).until(lambda _: copy.exists() and "[Mei Tanaka]" in copy.read_text())
