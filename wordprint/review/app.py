"""The page's addresses. Recordings go by their numbers, so no request names a file."""

import io
import mimetypes
import time
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

from flask import Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException

from wordprint.api.people import telling_phrases
from wordprint.archive import Store
from wordprint.archive.versions import Decision
from wordprint.errors import WordprintError
from wordprint.review import guard, views
from wordprint.review.desk import Desk, Sheet
from wordprint.review.downloads import download
from wordprint.review.learner import Learner
from wordprint.review.views import View

_LARGEST_REQUEST = 16 << 20


def create_app(desk: Desk, learner: Learner, login: guard.Login) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which no browser will run
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    app.before_request(guard.refuse_strangers)
    app.before_request(login.require)
    app.after_request(guard.add_headers)
    app.register_error_handler(WordprintError, lambda error: ({"error": str(error)}, 400))
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    _add_queue(app, desk, learner)
    _add_people(app, desk)
    return app


def _add_queue(app: Flask, desk: Desk, learner: Learner) -> None:
    def sheet(number: int) -> Sheet:
        if not 0 <= number < len(desk.sheets):
            abort(404, "There is no such recording.")
        return desk.sheets[number]

    @app.get("/api/queue")
    def queue() -> View:
        with desk.lock:
            desk.catch_up()
            return views.queue(desk)

    @app.get("/api/progress")
    def progress() -> View:
        return {"version": desk.version, "behind": learner.is_behind, "failure": learner.failure}

    @app.get("/api/recordings/<int:number>")
    def transcript(number: int) -> View:
        with desk.lock:
            desk.update([sheet(number)])
            return views.transcript(desk, sheet(number))

    @app.get("/api/recordings/<int:number>/audio")
    def audio(number: int) -> Response:
        path = desk.audio.get(sheet(number).recording.id)
        if not (path and path.is_file()):
            abort(404, "That recording has no audio.")
        # Both would be made from the file's name, which need not be Unicode.
        return send_file(path.absolute(), download_name=f"audio{path.suffix}", etag=False)

    @app.post("/api/decisions")
    def decide() -> View:
        decisions = [
            (
                sheet(_field(each, "sheet", int)).number,
                Decision(
                    _field(each, "label", str),
                    _field(each, "name", str | None),
                    bool(each.get("ruledOut")),
                    _field(each, "turn", int | None),
                ),
            )
            for each in _field(request.json, "decisions", list)
        ]
        with desk.lock:
            return views.step(desk, *desk.decide(decisions))

    @app.post("/api/undo")
    def undo() -> View:
        with desk.lock:
            return views.step(desk, *desk.undo())

    @app.get("/api/download")
    def named_files() -> Response:
        number = request.args.get("sheet", type=int)
        name, content = download(desk, desk.sheets if number is None else [sheet(number)])
        response = send_file(
            io.BytesIO(content), "application/octet-stream", as_attachment=True, download_name=name
        )
        response.headers["X-File-Name"] = quote(name)
        return response


def _add_people(app: Flask, desk: Desk) -> None:
    people = desk.archive.people

    @app.get("/api/people")
    def everyone() -> View:
        return {"people": [asdict(each) for each in people.everyone()]}

    @app.get("/api/duplicates")
    def duplicates() -> View:
        return {"duplicates": [asdict(each) for each in people.duplicates()]}

    @app.get("/api/person")
    def person() -> View:
        found = people.find(request.args["name"])
        with desk.lock, Store.open(desk.archive.folder) as store:
            phrases = telling_phrases(store, desk.knowledge, found.name)
        appearances = [asdict(each) for each in people.appearances(found.name)]
        return asdict(found) | {"phrases": phrases, "appearances": appearances}

    @app.post("/api/people/<any(rename, merge, unmerge):change>")
    def change_person(change: str) -> View:
        name = _field(request.json, "name", str)
        desk.last_change = time.monotonic()
        match change:
            case "rename":
                kept = people.rename(name, _field(request.json, "to", str))
            case "merge":
                kept = people.merge(name, into=_field(request.json, "to", str))
            case _:
                kept = people.unmerge(name)
        with desk.lock:
            desk.catch_up()
        return {"name": kept}


def _field(body: object, name: str, kind: Any) -> Any:
    if not (isinstance(body, dict) and isinstance(body.get(name), kind)):
        abort(400, f"The request has no valid “{name}”.")
    return body.get(name)
