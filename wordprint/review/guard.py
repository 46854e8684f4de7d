"""Keeping the page to the person at this machine, and other web pages out of it."""

from flask import Response, abort, request

_HOSTS = ("127.0.0.1", "localhost")
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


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
