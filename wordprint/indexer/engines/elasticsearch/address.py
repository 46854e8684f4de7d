"""Where an index is served, and the login for it."""

import base64
import os
import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote, urlsplit

from wordprint.errors import WordprintError

_HOST = r"(?:[\w.-]+|\[[0-9a-f:.]+\])(?::\d{1,5})?"
_URL = re.compile(
    rf"(?P<scheme>https?)://(?:(?P<login>.*)@)?(?P<hosts>{_HOST}(?:,{_HOST})*)"
    r"(?P<prefix>(?:/[\w.~%-]+)*)/(?P<alias>[^/?#]+)/?",
    re.IGNORECASE | re.ASCII,
)
_ALIAS = re.compile(r"[a-z0-9][a-z0-9_.-]{0,199}")
_BUILT_IN_USER = "elastic"


@dataclass(frozen=True)
class Address:
    """Prints as its URL, without the secret."""

    url: str
    nodes: tuple[str, ...]
    alias: str
    authorization: str | None = field(default=None, repr=False)
    ca_file: str | None = None

    @classmethod
    def parse(cls, url: str) -> Self:
        """Read `https://[user:password@]host:port[,host:port...]/index`, and the environment."""
        # No message repeats the URL, which may hold a password.
        parts = _URL.fullmatch(url.strip())
        if not parts:
            raise WordprintError(
                "The engine's URL must give a server and an index, as in http://localhost:9200/speakers."
            )
        if not _ALIAS.fullmatch(parts["alias"]):
            raise WordprintError(
                "The index in the engine's URL must be named with lower-case letters, digits, "
                "“-”, “_” and “.”, as in http://localhost:9200/speakers."
            )
        scheme, hosts, prefix = parts["scheme"].lower(), parts["hosts"].lower(), parts["prefix"]
        return cls(
            url=f"{scheme}://{hosts}{prefix}/{parts['alias']}",
            nodes=tuple(f"{scheme}://{_with_port(host, scheme)}{prefix}" for host in hosts.split(",")),
            alias=parts["alias"],
            authorization=_authorization(parts["login"]),
            ca_file=os.environ.get("WORDPRINT_ENGINE_CA") or None,
        )

    def __str__(self) -> str:
        return self.url


def _with_port(host: str, scheme: str) -> str:
    try:
        port = urlsplit(f"//{host}").port
    except ValueError:
        raise WordprintError(
            "The engine's URL must have a valid host and a port below 65536, which is usually 9200."
        ) from None
    return f"{host}:{443 if scheme == 'https' else 80}" if port is None else host


def _authorization(login: str | None) -> str | None:
    user, _, password = map(unquote, (login or "").partition(":"))
    key = os.environ.get("WORDPRINT_ENGINE_API_KEY", "").strip()
    if key and not user:
        if not re.fullmatch(r"[!-~]+", key):
            raise WordprintError("WORDPRINT_ENGINE_API_KEY is no API key: give it in its encoded form.")
        return f"ApiKey {_base64(key) if ':' in key else key}"
    user = user or os.environ.get("WORDPRINT_ENGINE_USER", "")
    password = password or os.environ.get("WORDPRINT_ENGINE_PASSWORD", "")
    return f"Basic {_base64(f'{user or _BUILT_IN_USER}:{password}')}" if password else None


def _base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()
