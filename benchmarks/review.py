"""How long the review page keeps its user waiting, beside the re-indexing that a decision does not wait for.

    python benchmarks/review.py ARCHIVE TRANSCRIPTS

The names in TRANSCRIPTS are hidden, and a copy of ARCHIVE takes the decisions. Times run from a key press in
Chromium until the page has been drawn again. Prints a Markdown table.
"""

import gc
import shutil
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from scripting import print_markdown, run
from timing import timed

from wordprint import Archive, read
from wordprint.query.fusion.augmentation import anonymous
from wordprint.review import ReviewSession, serving

PRESSES = 20
NEVER = 1e9
DRAWN = """async () => {
    do await new Promise(requestAnimationFrame); while (document.querySelector("main").ariaBusy !== "false");
    await new Promise(requestAnimationFrame);
}"""


def seconds_of(work: Callable[[], object]) -> float:
    return timed(work)[0]


def press(page: Page, key: str) -> float:
    return seconds_of(lambda: (page.keyboard.press(key), page.evaluate(DRAWN)))


def measure(page: Page, session: ReviewSession) -> dict[str, list[float]]:
    times = {}
    with serving(session, pause=NEVER) as server:
        times["open the page"] = [
            seconds_of(lambda: (page.goto(server.url), page.evaluate(DRAWN))) for _ in range(3)
        ]
        for action, key in (("next label", "j"), ("decide, and show the next", "1"), ("undo", "z")):
            times[action] = [press(page, key) for _ in range(PRESSES)]
        press(page, "1")
        times["re-index"] = [seconds_of(session.archive.refresh)]
    with serving(session, pause=0.05) as server:
        page.goto(server.url)
        page.evaluate(DRAWN)
        times["decide, during re-indexing"] = [press(page, "1") for _ in range(PRESSES)]
    with serving(session, pause=NEVER) as server:
        page.goto(server.url)
        page.evaluate(DRAWN)
        press(page, "a")
        title = page.locator("#accept-them").inner_text().lower()
        times[f"{title} at once"] = [press(page, "Enter")]
    return times


def main(archive: Path, transcripts: Path) -> None:
    gc.set_threshold(100_000)  # as the command does
    recordings = [anonymous(each).recording for each in read(transcripts)]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        copy = Archive(shutil.copytree(archive, folder, dirs_exist_ok=True))
        copy.refresh()
        starting, session = timed(ReviewSession, copy, recordings)
        times = {"identify them all, at the start": [starting]}
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        times |= measure(browser.new_page(viewport={"width": 1366, "height": 768}), session)

    rows = []
    for action, own in times.items():
        median = statistics.median(own)
        rows.append(
            (action, len(own), f"{median:.2f}", f"{max(own):.2f}", f"{median / times['re-index'][0]:.3f}")
        )
    title = f"{len(recordings):,} recordings, {sum(len(each.labels) for each in recordings):,} labels"
    print_markdown(title, ("action", "times", "median, s", "slowest, s", "median / re-index"), rows)


if __name__ == "__main__":
    run(main)
