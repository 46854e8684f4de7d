import os
import shutil
from contextlib import ExitStack

import pytest

from tests.night_desk import night_desk
from tests.review.browsing import settle
from wordprint.review import ReviewSession, serving

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def archive(tmp_path):
    return night_desk(tmp_path / "archive")


@pytest.fixture
def serve(archive):
    """Serves recordings and gives the address. Unless `pause` is short, the index is never rebuilt."""
    with ExitStack() as stack:
        yield (
            lambda recordings, pause=3600, **how: (
                stack.enter_context(serving(ReviewSession(archive, recordings, **how), pause=pause)).url
            )
        )


@pytest.fixture(scope="session")
def playwright():
    if not os.environ.get("WORDPRINT_TEST_BROWSER"):
        pytest.skip("needs browsers: run `make test-browser`")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
    return playwright.chromium.launch(executable_path=path, args=_QUIET)


@pytest.fixture
def page(browser):
    """Fails the test if a script breaks, or if the page asks another host for anything."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page, faults, addresses = context.new_page(), [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: addresses.append(request.url))
        yield page
    assert faults == []
    assert all(address.removeprefix("blob:").startswith("http://127.0.0.1:") for address in addresses)


@pytest.fixture
def visit(page, serve):
    def visit(*recordings, **how):
        page.goto(url := serve(recordings, **how))
        settle(page)
        return url

    return visit
