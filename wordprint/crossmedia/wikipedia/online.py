"""Pages and searches from a wiki's API. Answers are read in both its shapes, `formatversion` 1 and 2."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from wordprint.crossmedia.wikipedia.client import WikiClient
from wordprint.crossmedia.wikipedia.pages import Page, address, articles_of

TITLES_PER_REQUEST = 50
_PAGES = {
    "prop": "revisions|info|pageprops",
    "rvprop": "ids|content",
    "rvslots": "main",
    "inprop": "url",
    "ppprop": "disambiguation",
    "redirects": "1",
}
_SEARCH = {"list": "search", "srnamespace": "0", "srlimit": "20", "srprop": "", "srinfo": "suggestion"}
_VALID_TITLE = re.compile(r"[^#<>\[\]|{}\x00-\x1f]{1,255}")
_WORD = re.compile(r"\w+(?:['’.-]\w+)*")


class Wiki:
    def __init__(self, client: WikiClient, language: str) -> None:
        self._client, self._language = client, language

    def pages(self, titles: Sequence[str]) -> dict[str, Page]:
        valid = list(filter(_VALID_TITLE.fullmatch, dict.fromkeys(titles)))
        found: dict[str, Page] = {}
        with self._reading():
            for start in range(0, len(valid), TITLES_PER_REQUEST):
                found.update(self._batch(valid[start : start + TITLES_PER_REQUEST]))
        return found

    def search(self, name: str) -> list[str]:
        if not (words := _WORD.findall(name.lower())):  # no operators such as intitle:, "…" or NOT
            return []
        with self._reading():
            query = self._client.query({**_SEARCH, "srsearch": " ".join(words)[:250]}).get("query", {})
            suggestion = query.get("searchinfo", {}).get("suggestion")
            return [str(hit["title"]) for hit in query.get("search", [])] or [suggestion] * bool(suggestion)

    def _batch(self, titles: Sequence[str]) -> Iterator[tuple[str, Page]]:
        entries, moves = self._entries(titles)
        for wanted in titles:
            title, section, passed = wanted, None, set()
            while title in moves and title not in passed:
                passed.add(title)
                title, section = moves[title]["to"], moves[title].get("tofragment") or section
            if (entry := entries.get(title, {})).get("revisions"):
                yield wanted, replace(self._page(entry), section=section)

    def _entries(self, titles: Sequence[str]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Each page's entry, and where each normalised or redirected title leads.

        Long pages do not all fit in one answer. Once all have come, to continue would fetch their history.
        """
        entries: dict[str, Any] = {}
        moves: dict[str, Any] = {}
        continuation: dict[str, str] = {}
        for _ in range(len(titles) + 2):
            answer = self._client.query({**_PAGES, "titles": "|".join(titles), **continuation})
            query = answer["query"]
            moves |= {
                move["from"]: move for kind in ("normalized", "redirects") for move in query.get(kind, [])
            }
            listed = query.get("pages", [])
            for entry in listed.values() if isinstance(listed, dict) else listed:
                entries[entry["title"]] = entry | entries.get(entry["title"], {})
            continuation = answer.get("continue", {})
            if not continuation or all(
                {"revisions", "missing", "invalid"} & set(e) for e in entries.values()
            ):
                return entries, moves
        raise self._client.unintelligible()

    def _page(self, entry: dict[str, Any]) -> Page:
        revision = entry["revisions"][0]
        slot = revision.get("slots", {}).get("main", revision)
        number = revision.get("revid", entry.get("lastrevid"))
        return Page(
            title=str(entry["title"]),
            source=str(slot.get("content", slot.get("*", ""))),
            revision=int(number) if number else None,
            url=str(entry.get("fullurl") or address(entry["title"], articles_of(self._language))),
            language=self._language,
            is_listed_as_disambiguation="disambiguation" in entry.get("pageprops", {}),
        )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise self._client.unintelligible() from error
