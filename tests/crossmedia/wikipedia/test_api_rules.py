"""Wikimedia's rules, and its answers as recorded."""

import email.utils
import signal
import threading
import time

import pytest
from filelock import FileLock

from wordprint import WordprintError
from wordprint.crossmedia.wikipedia import online

LAG = {"error": {"code": "maxlag", "info": "Waiting for db1: 7 seconds lagged", "lag": 7}}


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(online.time, "sleep", waits.append)
    return waits


@pytest.fixture
def replay(wiki, data):
    def replay(*names):
        wiki.scripted = [
            (200, {}, (data / "wikipedia" / "api" / f"{name}.json").read_bytes()) for name in names
        ]
        return online.Wiki(wiki.url, "en", "archivist@example.org")

    return replay


def crowd(wiki, count):
    for number in range(count):
        wiki.add(f"Ada Okafor{number}")
    return list(wiki.pages)


def test_requests_are_signed_batched_and_continued(wiki, add, kept):
    wiki.pages_per_answer = 30
    report = add(*crowd(wiki, 120))
    assert report.changes == {"added": 120}
    assert len(kept()) == 120
    assert [(r["titles"].count("|") + 1, r.get("rvcontinue")) for r in wiki.requests] == [
        (50, None), (50, "30"), (50, None), (50, "30"), (20, None),
    ]  # fmt: skip
    for request in wiki.requests:
        assert request["maxlag"] == "5"
        assert request["agent"].startswith("wordprint/")
        assert "(archivist@example.org)" in request["agent"]


def test_titles_too_long_for_an_address_are_posted(wiki, add):
    for number in range(50):
        wiki.add(f"Александра Константиновна Преображенская{number}")
    assert add(*wiki.pages).changes == {"added": 50}
    assert [request["method"] for request in wiki.requests] == ["POST"]


@pytest.mark.parametrize("contact", [None, "me", "a@example.org\r\nX-Other: 1"])
def test_nothing_is_sent_without_a_contact(wiki, add, contact):
    with pytest.raises(WordprintError, match="--contact"):
        add("Ada Okafor", contact=contact)
    assert not wiki.requests


def test_it_waits_as_long_as_it_is_told(wiki, add, waits):
    later = email.utils.formatdate(time.time() + 300, usegmt=True)
    wiki.scripted = [
        (200, {"Retry-After": "7"}, LAG),
        (429, {"Retry-After": "42"}, b"Too many requests"),
        (503, {"Retry-After": "soon"}, b""),
        (429, {"Retry-After": later}, b""),
    ]
    assert add(*crowd(wiki, 1)).changes == {"added": 1}
    assert waits == [7, 42, 20, pytest.approx(300, abs=60)]


def test_a_busy_search_a_dropped_connection_and_a_time_out_are_tried_again(wiki, add, waits, monkeypatch):
    def fail():
        if len(wiki.requests) == 2:
            threading.Event().wait(1.5)
        if len(wiki.requests) <= 2:
            raise ConnectionResetError

    monkeypatch.setattr(online, "_TIMEOUT_SECONDS", 1)
    wiki.before_answer = fail
    wiki.scripted = [(200, {}, {"error": {"code": "cirrussearch-too-busy-error"}})]
    assert (add(*crowd(wiki, 1)).changes, waits) == ({"added": 1}, [5, 10, 20])


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([(200, {}, LAG)] * 6, "is busy"),
        ([(429, {"Retry-After": "3600"}, b"")], "3,600 seconds"),
        ([(403, {}, b"Forbidden")], "HTTP 403"),
        ([(200, {}, {"error": {"code": "readapidenied", "info": "Log in"}})], "Log in"),
        ([(200, {}, b"<html>")], "does not answer as"),
        ([(200, {}, {"query": {"pages": [1]}})], "does not answer as"),
        (
            [(200, {}, {"continue": {"x": "1"}, "query": {"pages": [{"title": "Ada"}]}})] * 3,
            "does not answer as",
        ),
    ],
)
def test_a_wiki_that_will_not_answer_stops_the_run(wiki, add, waits, answers, message):
    wiki.scripted = list(answers)
    report = add(*crowd(wiki, 1))
    assert message in report.failures[0]
    assert len(wiki.requests) == len(answers)
    assert not report.doubts


def test_a_killed_run_asks_for_nothing_twice(wiki, start, kept):
    names = ["Nobody Known", *crowd(wiki, 69)]
    reached, killed = threading.Event(), threading.Event()
    wiki.before_answer = lambda: len(wiki.requests) == 3 and (reached.set() or killed.wait(60))
    first = start(*names)
    assert reached.wait(60)
    first.send_signal(signal.SIGKILL)
    first.communicate()
    killed.set()
    assert len(kept()) == 49

    wiki.before_answer = lambda: None
    wiki.requests.clear()
    second = start(*names)
    output, _ = second.communicate()
    assert wiki.titles_asked == names[50:]
    assert len(wiki.requests) == 1
    assert len(kept()) == 69
    assert second.returncode == 1
    assert "Nobody Known" in output


def test_a_finished_run_asks_again_only_about_the_unresolved(wiki, add):
    names = [*crowd(wiki, 2), "Newly Famous"]
    add(*names)
    wiki.add("Newly Famous")
    wiki.requests.clear()
    assert add(*names).changes == {"unchanged": 2, "added": 1}
    assert wiki.titles_asked == ["Newly Famous"]


def test_the_archive_is_free_while_a_request_is_out(wiki, add, heard, archive):
    heard("Ada Okafor")
    free = []

    def try_the_lock():
        with FileLock(archive.folder / "writer.lock", timeout=0):
            free.append(True)

    wiki.before_answer = try_the_lock
    add(*crowd(wiki, 60))
    assert free == [True, True]


def test_a_recorded_biography_is_read_without_walking_its_history(wiki, replay):
    page = replay("revisions-biography-rvcontinue-warnings.v1").pages(["Michael_Cloud"])["Michael_Cloud"]
    assert "Texas's 27th congressional district" in page.article.text
    assert page.url == "https://en.wikipedia.org/wiki/Michael_Cloud"
    assert len(wiki.requests) == 1


def test_recorded_pages(replay):
    pages = replay("revisions-three-titles-one-page.v1").pages(["Kharkov", "Kharkiv, Ukraine", "Kharkiv"])
    assert [(page.title, page.revision) for page in pages.values()] == [("Kharkiv", 798528392)] * 3
    [page] = replay("revisions-slots.v2").pages(["User:Mhollo/sandbox"]).values()
    assert "test12" in page.source
    [page] = replay("revisions-unfollowed-redirect.v1").pages(["Pete_Roskam"]).values()
    assert page.redirect == "Peter Roskam"
    assert replay("revisions-missing.v1").pages(["Why I am still trying this kind of stuff, huh?"]) == {}
    assert replay("revisions-invalid-title.v1").pages(["It%27s not"]) == {}
    assert replay("info-missing.v1").pages(["purpleberrynotexist"]) == {}


def test_recorded_searches(replay):
    assert replay("search-en.v1").search("Barack Obama")[:2] == ["Barack Obama", "Family of Barack Obama"]
    assert replay("search-fr.v1").search("Python")[0] == "Python (langage)"
    assert replay("search-suggestion.v1").search("hallelulejah") == ["hallelujah"]
    assert replay("search-empty.v1").search("qmxjsudek") == []
    assert replay("generator-search-empty.v1").search("qmxjsudek") == []
