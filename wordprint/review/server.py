"""Serving the page on loopback, and only to the person who started it.

Recordings go by number or id, so no request names a file.
"""

import io
import mimetypes
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

import msgspec
from flask import Flask, Response, abort, redirect, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.serving import WSGIRequestHandler, make_server
from werkzeug.wrappers import Response as Reply

from wordprint import Archive, Decision, WordprintError
from wordprint.api import ReviewedRecording
from wordprint.review import views
from wordprint.review.indexing import BackgroundIndexer
from wordprint.review.session import ReviewSession, StaleError
from wordprint.review.views import View
from wordprint.transcripts import parse_date
from wordprint.transcripts.folders import as_id

_LOOPBACK = "127.0.0.1"
_HOSTS = (_LOOPBACK, "localhost")
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_NO_TOKEN = "This page needs its token: open the whole address that `wordprint review` last printed."
_SEARCH_FIELDS, _PASSAGES = ("query", "speaker", "show", "since", "until"), 100
_LARGEST_REQUEST = 16 << 20


class Server:
    """A token in the page's address is exchanged for a cookie, which every request must have."""

    def __init__(self, app: Flask, listener: socket.socket) -> None:
        port = listener.getsockname()[1]
        self._token = secrets.token_urlsafe()
        self._one_time_token = secrets.token_urlsafe()
        self._spent = threading.Lock()  # taken for good by the one-time token's first use
        self._cookie = f"wordprint-{port}"  # a browser shares cookies among all the ports of a host
        self.url = f"http://{_LOOPBACK}:{port}/?token={self._token}"
        self.one_time_url = f"http://{_LOOPBACK}:{port}/?token={self._one_time_token}"
        """An address for a browser's command line, which other users can read."""
        app.before_request_funcs.setdefault(None, [])[:0] = _refuse_strangers, self._log_in
        app.after_request(_add_headers)
        self.http = make_server(
            _LOOPBACK, port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno()
        )
        self.thread = threading.Thread(target=self.http.serve_forever, daemon=True)

    def wait(self) -> None:
        while self.thread.is_alive():
            self.thread.join(1)  # on Windows an endless join is deaf to Ctrl+C

    def _log_in(self) -> Reply | None:
        offered = request.args.get("token") if request.path == "/" else None
        is_first_use = _is_same(offered, self._one_time_token) and self._spent.acquire(blocking=False)
        cookie = request.cookies.get(self._cookie)
        if not (is_first_use or _is_same(offered, self._token) or _is_same(cookie, self._token)):
            abort(403, _NO_TOKEN)
        if offered is None:
            return None
        reply = redirect("/", 303)  # takes the token out of the address bar
        reply.set_cookie(self._cookie, self._token, httponly=True, samesite="Strict")
        return reply


class _Quiet(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Addresses hold tokens and people's names, and nobody needs to see them go by."""


@contextmanager
def serving(session: ReviewSession, port: int = 0, *, pause: float = 5.0) -> Iterator[Server]:
    """Serve in the background. At the end, clusters get any decisions that they lack."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise WordprintError(f"Port {port} is taken or not allowed: choose another, or give none.") from error
    indexer = BackgroundIndexer(session, pause)
    with listener:
        server = Server(create_app(session, indexer), listener)
    server.thread.start()
    indexer.start()
    try:
        yield server
    finally:
        server.http.shutdown()
        indexer.stop()
    if not all(session.archive.clusters.values()):
        session.archive.refresh()


def _refuse_strangers() -> None:
    """A site may point its own name at loopback, or have the browser send a request here."""
    host = request.headers.get("Host", "")
    if host.lower().partition(":")[0] not in _HOSTS:
        abort(403, "This page answers only at 127.0.0.1 and localhost.")
    is_own_origin = request.headers.get("Origin", f"http://{host}") == f"http://{host}"
    if not is_own_origin or request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
        abort(403, "Other sites may not use this page: type its address into the browser.")
    if request.method == "POST" and not request.is_json:
        abort(415, "Send JSON.")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _is_same(offered: str | None, token: str) -> bool:
    return secrets.compare_digest((offered or "").encode(errors="replace"), token.encode())


class _PostedDecision(msgspec.Struct, rename="camel"):
    recording: int
    label: str
    seen: str
    name: str | None = None
    ruled_out: bool = False
    turn: int | None = None
    sentences: tuple[int, int] | None = None
    to: str | None = None

    @property
    def decision(self) -> Decision:
        return Decision(self.label, self.name, self.ruled_out, self.turn, self.sentences, self.to)


def create_app(session: ReviewSession, indexer: BackgroundIndexer) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which no browser will run
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    app.register_error_handler(WordprintError, lambda error: ({"error": str(error)}, 400))
    app.register_error_handler(HTTPException, _refuse)
    app.register_error_handler(StaleError, _refuse_stale)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    _refuse_earlier_pages(app)
    _add_queue(app, session, indexer)
    _add_people(app, session)
    _add_search(app, session)
    return app


def _refuse(error: HTTPException) -> tuple[View | Response, int]:
    """A person reads the refusal of the page itself, and a script any other."""
    status = error.code or 500
    if request.path == "/":
        return Response(error.description, mimetype="text/plain"), status
    return {"error": error.description}, status


def _refuse_stale(error: StaleError) -> tuple[View, int]:
    stale = [{"recording": item.number, "label": it.label, "turn": it.turn} for item, it in error.decisions]
    return {"error": str(error), "stale": stale}, 409


def _refuse_earlier_pages(app: Flask) -> None:
    """A tab that was left open may meet a new review on its port, with other recordings under its numbers."""
    own = secrets.token_hex(8)

    @app.before_request
    def refuse() -> None:
        if (request.headers.get("X-Review") or own) != own:
            abort(
                409,
                "This page is from an earlier `wordprint review`, so nothing is saved: open the new address.",
            )

    @app.after_request
    def introduce(response: Response) -> Response:
        response.headers["X-Review"] = own
        return response


def _add_queue(app: Flask, session: ReviewSession, indexer: BackgroundIndexer) -> None:
    live = session.live

    def item(number: int) -> ReviewedRecording:
        if not 0 <= number < len(live.items):
            abort(404, "There is no such recording.")
        return live.items[number]

    @app.get("/api/queue")
    def queue() -> View:
        recordings = [views.recording(each, each.recording.id in session.audio) for each in live.items]
        with live.current():
            return {"recordings": recordings, **views.changes(live, -1)}

    @app.get("/api/progress")
    def progress() -> View:
        with live.current():
            state = {"version": live.version, "recordings": len(live.items)}
        return state | {"behind": indexer.is_behind, "failure": indexer.failure}

    @app.get("/api/recordings/<int:number>")
    def transcript(number: int) -> View:
        with live.current():
            return views.transcript(live, item(number))

    @app.post("/api/decisions")
    def decide() -> View:
        posted, since = _field("decisions", list[_PostedDecision]), _field("since", int | None)
        with live.current():
            step = session.decide([(item(each.recording), each.decision, each.seen) for each in posted])
            return views.step(step) | views.changes(live, since or 0)

    @app.get("/api/last-step")
    def last_step() -> View:
        with live.current():
            return views.step(session.last_step())

    @app.post("/api/undo")
    def undo() -> View:
        numbers, since = _field("numbers", list[int]), _field("since", int | None)
        with live.current():
            return views.step(session.undo(numbers)) | views.changes(live, since or 0)

    @app.get("/api/download")
    def named_files() -> Response:
        number = request.args.get("recording", type=int)
        name, content = session.download(live.items if number is None else [item(number)])
        file = io.BytesIO(content)
        response = send_file(file, "application/octet-stream", as_attachment=True, download_name=name)
        response.headers["X-File-Name"] = quote(name)
        return response


def _add_people(app: Flask, session: ReviewSession) -> None:
    people, live = session.archive.people, session.live
    app.add_url_rule("/api/people", "people", lambda: {"people": people.everyone()})
    app.add_url_rule("/api/duplicates", "duplicates", lambda: {"duplicates": people.duplicates()})

    @app.get("/api/person")
    def person() -> View:
        found = people.find(request.args["name"])
        with live.current():
            phrases = live.telling_phrases(found.name)
        return asdict(found) | {"phrases": phrases, "appearances": people.appearances(found.name)}

    @app.post("/api/people/<any(rename, merge, unmerge):change>")
    def change_person(change: str) -> View:
        name = _field("name", str)
        session.last_change = time.monotonic()
        if change == "rename":
            kept = people.rename(name, _field("to", str))
        elif change == "merge":
            kept = people.merge(name, into=_field("to", str))
        else:
            kept = people.unmerge(name)
        return {"name": kept}


def _add_search(app: Flask, session: ReviewSession) -> None:
    archive = Archive(session.archive.folder)  # a cluster may have no text, or not the latest decisions

    @app.get("/api/search")
    def search() -> View:
        query, speaker, show, *days = (request.args.get(key, "").strip() for key in _SEARCH_FIELDS)
        since, until = (parse_date(day) if day else None for day in days)
        hits = archive.search(query, speaker=speaker, show=show, since=since, until=until, top=_PASSAGES)
        rows = [asdict(hit) | {"audio": hit.recording in session.audio} for hit in hits]
        return {"hits": rows, "isCut": len(hits) == _PASSAGES}

    @app.get("/api/audio")
    def audio() -> Response:
        if not (path := session.audio.get(request.args["recording"])):
            abort(404, "That recording has no audio.")
        if not path.is_file():
            abort(404, f"The audio file {as_id(str(path))} is missing: put it back, and play the turn again.")
        # Both would be made from the file's name, which need not be Unicode.
        return send_file(path.absolute(), download_name=f"audio{path.suffix}", etag=False)


def _field(name: str, kind: Any) -> Any:
    try:
        return msgspec.convert(msgspec.json.decode(request.data, type=dict).get(name), kind)
    except (msgspec.DecodeError, UnicodeDecodeError):
        abort(400, f"The request has no valid “{name}”.")
