"""Requests to a MediaWiki API, by Wikimedia's rules: signed, one at a time, and waiting when told to."""

import logging
import re
import time
from collections.abc import Mapping
from importlib import metadata
from typing import Any

import orjson
import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from wordprint.errors import WordprintError

_ALWAYS = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
_CONTACT = re.compile(r"[^\s@]+@[^\s@]+\.\w+|https?://\S+|User:\S")
_BUSY_STATUSES = (429, 500, 502, 503, 504)
_BUSY_CODES = ("maxlag", "ratelimited")
_ATTEMPTS = 6
_LEAST_WAIT_SECONDS = 5
_MOST_WAIT_SECONDS = 600
_TIMEOUT_SECONDS = 60
_ANSWER_BYTES = 128 << 20
_ADDRESS_CHARACTERS = 7000

_log = logging.getLogger(__name__)


class UnavailableError(WordprintError):
    """The wiki gives no answer that can be used, so the run must stop."""


class WikiClient:
    def __init__(self, url: str, contact: str | None) -> None:
        if not (contact and contact.isascii() and contact.isprintable() and _CONTACT.search(contact)):
            raise WordprintError(
                "Wikimedia asks for a way to reach whoever runs a program like this: "
                "give your email or web address, in ASCII, as --contact or WORDPRINT_CONTACT."
            )
        if not url.startswith(("http://", "https://")):
            raise WordprintError(f"“{url}” is no web address: give one like https://example.org/w/api.php.")
        self.url = url
        self._session = requests.Session()
        self._session.headers["User-Agent"] = (
            f"wordprint/{_version()} ({contact}) requests/{requests.__version__}"
        )

    def close(self) -> None:
        self._session.close()

    def query(self, parameters: Mapping[str, str]) -> dict[str, Any]:
        for attempt in range(1, _ATTEMPTS + 1):
            response, answer = self._send({**_ALWAYS, **parameters})
            error = answer.get("error") if isinstance(answer, dict) else None
            code = error.get("code") if isinstance(error, dict) else error  # it comes with HTTP 200
            if response.status_code not in _BUSY_STATUSES and code not in _BUSY_CODES:
                break
            seconds = max(_retry_after(response), _LEAST_WAIT_SECONDS * 2 ** (attempt - 1))
            if attempt == _ATTEMPTS or seconds > _MOST_WAIT_SECONDS:
                raise UnavailableError(f"{self.url} is busy: try again in {seconds:,.0f} seconds or more.")
            _log.warning(
                "The wiki is busy (%s): waiting %.0f seconds.", code or response.status_code, seconds
            )
            time.sleep(seconds)
        if code or not response.ok:
            cause = (
                str(error.get("info", code))[:200]
                if isinstance(error, dict)
                else f"HTTP {response.status_code}"
            )
            raise UnavailableError(
                f"{self.url} refused a request ({cause}): check the address and --contact."
            )
        if not isinstance(answer, dict):
            raise self.unintelligible()
        return answer

    def unintelligible(self) -> UnavailableError:
        return UnavailableError(f"{self.url} does not answer as a MediaWiki API does: check the address.")

    def _send(self, parameters: dict[str, str]) -> tuple[requests.Response, Any]:
        try:
            request = requests.Request("GET", self.url, params=parameters)
            if len(request.prepare().path_url) > _ADDRESS_CHARACTERS:
                request = requests.Request("POST", self.url, data=parameters)
            with self._session.request(
                request.method, self.url, request.params, request.data, timeout=_TIMEOUT_SECONDS, stream=True
            ) as response:
                body = bytearray()
                for block in response.iter_content(1 << 16):
                    body += block
                    if len(body) > _ANSWER_BYTES:
                        raise self.unintelligible()
        except requests.RequestException as error:
            raise UnavailableError(
                f"Cannot reach {self.url} ({type(error).__name__}): check the connection, or use --from."
            ) from error
        try:
            return response, orjson.loads(body)
        except orjson.JSONDecodeError:
            return response, None


def _retry_after(response: requests.Response) -> float:
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0


def _version() -> str:
    return next((each.version for each in metadata.distributions(name="wordprint")), "dev")
