"""Biographies from a MediaWiki API, by Wikimedia's rules for clients."""

import logging
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib import metadata
from typing import Any
from urllib.parse import urlencode

import orjson
import requests
from urllib3.exceptions import InvalidHeader, MaxRetryError
from urllib3.util import Retry

from wordprint.archive import biographies
from wordprint.archive.opening import writing
from wordprint.archive.tombstones import Tombstones
from wordprint.crossmedia.wikipedia.pages import Page, flaw, link, verify, wikipedia_url
from wordprint.crossmedia.wikipedia.people import Doubt, Wanted
from wordprint.crossmedia.wikipedia.storing import BiographyStore
from wordprint.errors import WordprintError
from wordprint.progress import Progress

_ALWAYS = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
_PAGES = {
    "prop": "revisions|info|pageprops",
    "rvprop": "ids|content",
    "rvslots": "main",
    "inprop": "url",
    "ppprop": "disambiguation",
    "redirects": "1",
}
_SEARCH = {"list": "search", "srnamespace": "0", "srlimit": "20", "srprop": "", "srinfo": "suggestion"}
_CONTACT = re.compile(r"[^\s@]+@[^\s@]+\.\w+|https?://\S+|User:\S")
_VALID_TITLE = re.compile(r"[^#<>\[\]|{}\x00-\x1f]{1,255}")
_BUSY = (429, 500, 502, 503, 504, "maxlag", "ratelimited", "cirrussearch-too-busy-error")
_LOST = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)
_TITLES_PER_REQUEST = 50
_ATTEMPTS = 6
_LEAST_WAIT_SECONDS = 5
_MOST_WAIT_SECONDS = 600
_TIMEOUT_SECONDS = 60
_ANSWER_BYTES = 128 << 20
_QUERY_CHARACTERS = 7000

_log = logging.getLogger(__name__)


class UnavailableError(WordprintError):
    """The wiki gives no answer that can be used, so the run must stop."""


class Wiki:
    """Answers are read in both of the API's shapes, `formatversion` 1 and 2."""

    def __init__(self, url: str, language: str, contact: str | None) -> None:
        if not (contact and contact.isascii() and contact.isprintable() and _CONTACT.search(contact)):
            raise WordprintError(
                "Wikimedia asks for a way to reach whoever runs a program like this: "
                "give your email or web address, in ASCII, as --contact or WORDPRINT_CONTACT."
            )
        if not url.startswith(("http://", "https://")):
            raise WordprintError(f"“{url}” is no web address: give one like https://example.org/w/api.php.")
        version = next((each.version for each in metadata.distributions(name="wordprint")), "dev")
        self.url, self.language = url, language
        self._has_answered = False
        self.session = requests.Session()
        self.session.headers["User-Agent"] = (
            f"wordprint/{version} ({contact}) requests/{requests.__version__}"
        )

    def search(self, name: str) -> list[str]:
        # Plain words in lower case hold no operators, such as intitle:, "…" or NOT.
        if not (words := re.findall(r"\w+(?:['’.-]\w+)*", name.lower())):
            return []
        with self._explaining():
            query = self._query({**_SEARCH, "srsearch": " ".join(words)[:250]}).get("query", {})
            suggestion = query.get("searchinfo", {}).get("suggestion")
            hits = [str(hit["title"]) for hit in query.get("search", [])]
        return [suggestion] if suggestion and not hits else hits

    def page(self, title: str) -> Page | None:
        return self.pages([title]).get(title)

    def pages(self, titles: Iterable[str]) -> dict[str, Page]:
        """The page that each of a batch of titles leads to, for those that lead to one."""
        valid = list(filter(_VALID_TITLE.fullmatch, dict.fromkeys(titles)))
        if not valid:
            return {}
        found = {}
        with self._explaining():
            entries, moves = self._entries(valid)
            for asked in valid:
                title, section, passed = asked, None, set()
                while title in moves and title not in passed:
                    passed.add(title)
                    title, section = moves[title]["to"], moves[title].get("tofragment") or section
                if entries.get(title, {}).get("revisions"):
                    found[asked] = self._page(entries[title], section)
        return found

    def _entries(self, titles: Sequence[str]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Each page's entry, and where each normalised or redirected title leads.

        Long pages do not all fit in one answer. Once all have come, to continue would fetch their history.
        """
        entries: dict[str, Any] = {}
        moves = {}
        continuation: dict[str, str] = {}
        for _ in range(len(titles) + 2):
            answer = self._query({**_PAGES, "titles": "|".join(titles), **continuation})
            query = answer["query"]
            continuation = answer.get("continue", {})
            for move in [*query.get("normalized", []), *query.get("redirects", [])]:
                moves[move["from"]] = move
            listed = query.get("pages", [])
            for entry in listed.values() if isinstance(listed, dict) else listed:
                entries[entry["title"]] = entry | entries.get(entry["title"], {})
            have_come = ({"revisions", "missing", "invalid"} & set(each) for each in entries.values())
            if not continuation or all(have_come):
                return entries, moves
        raise ValueError("the continuation never ends")

    def _page(self, entry: dict[str, Any], section: str | None) -> Page:
        revision = entry["revisions"][0]
        slot = revision.get("slots", {}).get("main", revision)
        number = revision.get("revid", entry.get("lastrevid"))
        return Page(
            title=str(entry["title"]),
            source=str(slot.get("content", slot.get("*", ""))),
            revision=int(number) if number else None,
            url=str(entry.get("fullurl") or wikipedia_url(self.language, entry["title"])),
            language=self.language,
            is_listed_as_disambiguation="disambiguation" in entry.get("pageprops", {}),
            section=section,
        )

    def _query(self, parameters: Mapping[str, str]) -> Any:
        for attempt in range(1, _ATTEMPTS + 1):
            seconds: float = _LEAST_WAIT_SECONDS * 2 ** (attempt - 1)
            try:
                response, answer = self._send({**_ALWAYS, **parameters})
            except _LOST as fault:
                # A wiki that has never been reached is more likely mistyped than busy.
                is_unreached = not self._has_answered and isinstance(fault.args[0], MaxRetryError)
                if is_unreached or attempt == _ATTEMPTS:
                    raise
                _wait(seconds, type(fault).__name__)
                continue
            self._has_answered = True
            error = answer.get("error") if isinstance(answer, dict) else None
            code = error.get("code") if isinstance(error, dict) else error  # it comes with HTTP 200
            if response.status_code not in _BUSY and code not in _BUSY:
                break
            with suppress(InvalidHeader):
                seconds = max(seconds, Retry().parse_retry_after(response.headers.get("Retry-After", "0")))
            if attempt == _ATTEMPTS or seconds > _MOST_WAIT_SECONDS:
                raise UnavailableError(f"{self.url} is busy: try again in {seconds:,.0f} seconds or more.")
            _wait(seconds, code or response.status_code)
        if code or not response.ok:
            cause = error.get("info", code) if isinstance(error, dict) else f"HTTP {response.status_code}"
            raise UnavailableError(
                f"{self.url} refused a request ({cause!s:.200}): check the address and --contact."
            )
        return answer

    def _send(self, parameters: dict[str, str]) -> tuple[requests.Response, Any]:
        method, query, form = "GET", parameters, {}
        if len(urlencode(parameters)) > _QUERY_CHARACTERS:
            method, query, form = "POST", {}, parameters
        response = self.session.request(method, self.url, query, form, timeout=_TIMEOUT_SECONDS, stream=True)
        body = bytearray()
        with response:
            for block in response.iter_content(1 << 16):
                body += block
                if len(body) > _ANSWER_BYTES:
                    raise ValueError("the answer is too long")
        with suppress(orjson.JSONDecodeError):
            return response, orjson.loads(body)
        return response, None

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except requests.RequestException as error:
            raise UnavailableError(
                f"Cannot reach {self.url} ({type(error).__name__}): check the connection, or use --from."
            ) from error
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise UnavailableError(
                f"{self.url} does not answer as a MediaWiki API does: check the address."
            ) from error


def _wait(seconds: float, cause: object) -> None:
    _log.warning("The wiki is busy (%s): waiting %.0f seconds.", cause, seconds)
    time.sleep(seconds)


def fetch(people: Sequence[Wanted], wiki: Wiki, target: BiographyStore, progress: Progress) -> None:
    """Each lookup leaves a checkpoint until the run ends, so that it can be resumed."""
    keys = {each.name: orjson.dumps([wiki.url, each.name, each.pin]).decode() for each in people}
    pending = list(_pending(people, keys, wiki.language, target))
    batches = [pending[at : at + _TITLES_PER_REQUEST] for at in range(0, len(pending), _TITLES_PER_REQUEST)]
    try:
        with wiki.session:
            for batch in progress(batches, "Fetching"):
                for links in filter(None, _link_batch(batch, wiki, target)):
                    doubts = target.save(links, by_name=True)
                    _checkpoint([keys[wanted.name] for wanted, _ in links], doubts, target)
    except UnavailableError as error:
        target.report.failures.append(f"{error} The same command will go on from here.")
        return
    if pending or target.checkpoints.keys() & keys.values():
        with writing(target.folder, create=True) as store:
            biographies.drop_lookups(store, keys.values())


def _pending(
    people: Sequence[Wanted], keys: Mapping[str, str], language: str, target: BiographyStore
) -> Iterator[Wanted]:
    """Those about whom neither the archive nor a checkpoint has the answer. The others are reported."""
    for wanted, stored in target.stored(people).items():
        doubt = target.checkpoints.get(keys[wanted.name])
        was_found = keys[wanted.name] in target.checkpoints and not doubt
        if stored and (was_found or (not target.replace and wanted.pin in (None, stored.title))):
            target.report.add_match(stored, "unchanged")
        elif doubt:
            fields = orjson.loads(doubt)
            target.report.doubts.append(Doubt(wanted.name, fields["reason"], tuple(fields["choices"])))
        elif stored and stored.url and stored.language == language and not wanted.pin:
            yield replace(wanted, pin=stored.title)  # the user may have had to pin that page
        else:
            yield wanted


def _link_batch(
    people: Sequence[Wanted], wiki: Wiki, target: BiographyStore
) -> Iterator[list[tuple[Wanted, Page | Doubt]]]:
    """First all those with no sign of a namesake. Each of the others costs a search, and comes alone."""
    pages = wiki.pages(each.title for each in people)
    plain, doubtful = [], []
    for each in people:
        page = pages.get(each.title)
        if page and not flaw(page) and (each.pin or not page.may_have_namesakes()):
            plain.append((each, verify(each, page, target.first_heard(each.name), search=list)))
        else:
            doubtful.append(each)
    yield plain
    for each in doubtful:
        yield [(each, link(each, pages.get(each.title), wiki, target.first_heard(each.name)))]


def _checkpoint(keys: Sequence[str], doubts: Sequence[Doubt | None], target: BiographyStore) -> None:
    with writing(target.folder, create=True) as store:
        is_forgotten = Tombstones(store, target.directory).person
        allowed = {
            key: orjson.dumps(doubt).decode() if doubt else None
            for key, doubt in zip(keys, doubts, strict=True)
            if not any(map(is_forgotten, orjson.loads(key)))
        }
        biographies.keep_lookups(store, allowed)
