"""Serving the page on loopback, and only to the person who started it.

Recordings go by number, so no request names a file.
"""

import io
import mimetypes
import secrets
import socket
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

import msgspec
from flask import Flask, Response, abort, redirect, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.serving import WSGIRequestHandler, make_server
from werkzeug.wrappers import Response as Reply

from wordprint import Answer, Decision, WordprintError
from wordprint.api import STALE, LiveAnswers, Record, ReviewedRecording
from wordprint.review.session import BackgroundIndexer, ReviewSession
from wordprint.transcripts.matching import Speech
from wordprint.transcripts.measures import is_timed, seconds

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
_LARGEST_REQUEST = 16 << 20

View = dict[str, Any]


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
        app.before_request(_refuse_strangers)
        app.before_request(self._log_in)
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
    name: str | None = None
    ruled_out: bool = False
    turn: int | None = None


def create_app(session: ReviewSession, indexer: BackgroundIndexer) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which no browser will run
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    app.register_error_handler(WordprintError, lambda error: ({"error": str(error)}, 400))
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    _add_queue(app, session, indexer)
    _add_people(app, session)
    return app


def _add_queue(app: Flask, session: ReviewSession, indexer: BackgroundIndexer) -> None:
    live = session.live

    def item(number: int) -> ReviewedRecording:
        if not 0 <= number < len(live.items):
            abort(404, "There is no such recording.")
        return live.items[number]

    @app.get("/api/queue")
    def queue() -> View:
        recordings = [
            {
                "id": each.id,
                "show": each.show,
                "date": each.date and each.date.isoformat(),
                "timed": any(map(is_timed, each.turns)),
                "audio": each.id in session.audio,
            }
            for each in (item.recording for item in live.items)
        ]
        with live.lock:
            live.catch_up()
            return {"version": live.version, "recordings": recordings, "rows": _rows(live, live.items)}

    @app.get("/api/progress")
    def progress() -> View:
        return {"version": live.version, "behind": indexer.is_behind, "failure": indexer.failure}

    @app.get("/api/recordings/<int:number>")
    def transcript(number: int) -> View:
        with live.lock:
            live.update([item(number)])
            return {"turns": _turns(item(number)), "labels": _labels(live, item(number))}

    @app.get("/api/recordings/<int:number>/audio")
    def audio(number: int) -> Response:
        path = session.audio.get(item(number).recording.id)
        if not (path and path.is_file()):
            abort(404, "That recording has no audio.")
        # Both would be made from the file's name, which need not be Unicode.
        return send_file(path.absolute(), download_name=f"audio{path.suffix}", etag=False)

    @app.post("/api/decisions")
    def decide() -> View:
        decisions = [
            (item(it.recording), Decision(it.label, it.name, it.ruled_out, it.turn))
            for it in _field("decisions", list[_PostedDecision])
        ]
        with live.lock:
            return _step(live, live.passes, *session.decide(decisions))

    @app.post("/api/undo")
    def undo() -> View:
        with live.lock:
            return _step(live, live.passes, *session.undo())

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
        with live.lock:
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
        with live.lock:
            live.catch_up()
        return {"name": kept}


def _field(name: str, kind: Any) -> Any:
    try:
        return msgspec.convert(msgspec.json.decode(request.data, type=dict).get(name), kind)
    except (msgspec.DecodeError, UnicodeDecodeError):
        abort(400, f"The request has no valid “{name}”.")


def _step(live: LiveAnswers, since: int, records: list[Record], items: list[ReviewedRecording]) -> View:
    """What came of deciding, or of undoing, with all the answers that have changed `since` a pass."""
    changed = {item.number: item for item in (*items, *(it for it in live.items if it.changed_in > since))}
    step = {"count": len(records), "rows": _rows(live, changed.values())}
    if records:
        step |= {"account": str(records[0]), "label": records[0].label, "recording": items[0].number}
    return step


def _turns(item: ReviewedRecording) -> list[View]:
    turns: list[View] = [
        {"label": it.speaker, "text": it.text, "start": it.start, "end": it.end, "seconds": seconds(it)}
        for it in item.recording.whole_turns()
    ]
    for number, places in Speech(item.recording).turn_places.items():
        if item.constraints.segments.keys() >= set(places):
            turns[number - 1]["moved"] = item.constraints.segments[places[0]]
    return turns


def _labels(live: LiveAnswers, item: ReviewedRecording) -> list[View]:
    return [
        {
            **_row(live, item, answer),
            "candidates": answer.candidates,
            "evidence": answer.evidence,
            "someoneElse": answer.someone_else,
            "ruledOut": item.constraints.ruled_out.get(answer.label, []),
        }
        for answer in live.answers(item)
    ]


def _rows(live: LiveAnswers, items: Iterable[ReviewedRecording]) -> list[View]:
    return [_row(live, item, answer) for item in items for answer in live.answers(item)]


def _row(live: LiveAnswers, item: ReviewedRecording, answer: Answer) -> View:
    best, membership = next(iter(answer.candidates), None), item.memberships[answer.label]
    return {
        "recording": item.number,
        "label": answer.label,
        "status": answer.status,
        "name": answer.name,
        "guess": best and best.name,
        "probability": best and best.probability,
        "seconds": item.seconds[answer.label],
        "stale": any(clue.kind == STALE for clue in answer.evidence),
        "group": membership.group,
        "link": membership.probability,
        "sure": membership.is_sure,
        "quote": next((clue.text for clue in answer.evidence if clue.kind == "spoken_name"), None),
    }
