"""Using the page in a test. Controls are found by role and name, as a screen reader finds them."""

from contextlib import contextmanager

from playwright.sync_api import expect


def settle(page):
    expect(page.get_by_role("main")).to_have_attribute("aria-busy", "false")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def click(page, name, role="button", **how):
    page.get_by_role(role, name=name).click(**how)
    settle(page)


def type_name(page, name, *keys):
    page.keyboard.type(name)
    press(page, *keys, "Enter")


def on_show(page):
    return page.get_by_role("heading", level=2).inner_text()


def alert(page):
    return page.get_by_role("contentinfo").get_by_role("alert")


def status(page):
    return page.get_by_role("status")


def history(archive):
    return [str(each) for each in archive.decisions.history() if not each.undone]


@contextmanager
def held(page, path):
    """Requests for a path wait until the block ends."""
    routes = []
    page.route(f"**/api/{path}", lambda route: routes.append(route))
    while path == "progress" and not routes:  # one may be on its way already
        page.wait_for_timeout(50)
    yield
    for route in routes:
        route.continue_()
    page.unroute(f"**/api/{path}")
    settle(page)
