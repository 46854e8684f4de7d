"""Keeping the page to the person who started it, and other users and web pages out of it."""

import secrets
import threading

from flask import Response, abort, redirect, request
from werkzeug.wrappers import Response as Reply

_HOSTS = ("127.0.0.1", "localhost")
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_NO_TOKEN = "This page needs its token: open the whole address that `wordprint review` last printed."


class Login:
    """A token in the page's address is exchanged for a cookie, which every request must have."""

    def __init__(self, port: int) -> None:
        self.token = secrets.token_urlsafe()
        self._cookie = f"wordprint-{port}"  # a browser shares cookies among all the ports of a host
        self._unspent: set[str] = set()
        self._lock = threading.Lock()

    def one_time_token(self) -> str:
        with self._lock:
            self._unspent.add(token := secrets.token_urlsafe())
        return token

    def require(self) -> Reply | None:
        offered = request.args.get("token") if request.path == "/" else None
        is_valid = offered is not None and (_is_same(offered, self.token) or self._spend(offered))
        if not (is_valid or _is_same(request.cookies.get(self._cookie, ""), self.token)):
            abort(403, _NO_TOKEN)
        if offered is None:
            return None
        reply = redirect("/", 303)  # takes the token out of the address bar
        reply.set_cookie(self._cookie, self.token, httponly=True, samesite="Strict")
        return reply

    def _spend(self, offered: str) -> bool:
        with self._lock:
            spent = {token for token in self._unspent if _is_same(offered, token)}
            self._unspent -= spent
        return bool(spent)


def refuse_strangers() -> None:
    """A site may point its own name at loopback, or have the browser send a request here."""
    host = request.headers.get("Host", "")
    if host.lower().partition(":")[0] not in _HOSTS:
        abort(403, "This page answers only at 127.0.0.1 and localhost.")
    is_own_origin = request.headers.get("Origin", f"http://{host}") == f"http://{host}"
    if not is_own_origin or request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
        abort(403, "Other sites may not use this page: type its address into the browser.")
    if request.method == "POST" and not request.is_json:
        abort(415, "Send JSON.")


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _is_same(offered: str, token: str) -> bool:
    return secrets.compare_digest(offered.encode(errors="replace"), token.encode())
