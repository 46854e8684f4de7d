"""A wiki on the loopback interface, and ways to run wordprint against it."""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from wordprint import Archive
from wordprint.archive import biographies
from wordprint.archive.opening import open_store
from wordprint.transcripts import Recording, Turn, parse_date
from wordprint.transcripts.labels import name_parts

ROOT = Path(__file__).parents[3]
CONTACT = "archivist@example.org"


class Wiki:
    """Answers as the API's documentation says (`formatversion=2`), after giving any `scripted` answers."""

    def __init__(self):
        self.pages, self.redirects, self.scripted, self.requests = {}, {}, [], []
        self.pages_per_answer = 50
        self.before_answer = lambda: None

    def add(self, title, lead="is a broadcaster", top="", end=""):
        self.pages[title] = f"{top}\n'''{title}''' {lead}.\n\n{end}\n[[Category:Living people]]"

    @property
    def titles_asked(self):
        return [title for each in self.requests for title in each.get("titles", "").split("|") if title]

    def answer(self, parameters):
        self.before_answer()
        if self.scripted:
            return self.scripted.pop(0)
        if parameters.get("list") == "search":
            words = set(name_parts(parameters["srsearch"]))
            hits = [{"ns": 0, "title": title} for title in self.pages if words <= set(name_parts(title))]
            return 200, {}, {"batchcomplete": True, "query": {"search": hits}}
        titles = parameters["titles"].split("|")
        if len(titles) > 50:
            return 200, {}, {"error": {"code": "toomanyvalues", "info": "The limit is 50."}}
        return 200, {}, self._pages(titles, int(parameters.get("rvcontinue", 0)))

    def _pages(self, titles, start):
        normal = {title: title[0].upper() + title[1:] for title in titles}
        moved = {
            title: self.redirects[title].partition("#")
            for title in normal.values()
            if title in self.redirects
        }
        reached = list(
            dict.fromkeys(moved[title][0] if title in moved else title for title in normal.values())
        )
        entries = [
            {"ns": 0, "title": title} | ({} if title in self.pages else {"missing": True})
            for title in reached
        ]
        existing = [entry for entry in entries if "missing" not in entry]
        end = start + self.pages_per_answer
        for entry in existing[start:end]:
            text = self.pages[entry["title"]]
            entry["revisions"] = [{"revid": len(text), "slots": {"main": {"content": text}}}]
        query = {
            "normalized": [{"from": old, "to": new} for old, new in normal.items() if old != new],
            "redirects": [
                {"from": old, "to": new} | ({"tofragment": part} if part else {})
                for old, (new, _, part) in moved.items()
            ],
            "pages": entries,
        }
        more = {"continue": {"rvcontinue": str(end), "continue": "||"}}
        return {"query": query} | (more if end < len(existing) else {"batchcomplete": True})


@pytest.fixture
def wiki():
    wiki = Wiki()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            parameters = dict(parse_qsl(urlsplit(self.path).query or form))
            wiki.requests.append(parameters | {"agent": self.headers["User-Agent"], "method": self.command})
            status, headers, body = wiki.answer(parameters)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a test may kill the client
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        wiki.url = f"http://127.0.0.1:{server.server_port}/w/api.php"
        yield wiki
        server.shutdown()


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path / "archive")


@pytest.fixture
def add(archive, wiki):
    """Every call is given the loopback wiki, so that none can reach the real one."""
    return lambda *names, **options: Archive.add_biographies(
        archive, names, **{"api_url": wiki.url, "contact": CONTACT} | options
    )


@pytest.fixture
def start(archive, wiki):
    def start(*arguments):
        command = [sys.executable, "-m", "wordprint", "wikipedia", *map(str, arguments)]
        command += ["--archive", str(archive.folder), "--api-url", wiki.url, "--contact", CONTACT]
        return subprocess.Popen(
            command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
        )

    return start


@pytest.fixture
def kept(archive):
    def kept():
        with open_store(archive.folder) as store:
            return {each.name: each for each in biographies.stored(store)}

    return kept


@pytest.fixture
def heard(archive):
    def heard(*names):
        turns = tuple(Turn(name, f"good evening from desk {place}") for place, name in enumerate(names))
        archive.index([Recording("ep-1", turns, date=parse_date("2020-01-01"))])

    return heard


@pytest.fixture
def data():
    if not (folder := ROOT.parent / "shared" / "data").is_dir():
        pytest.skip("the shared data is absent")
    return folder
