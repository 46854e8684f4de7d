"""Pages set aside from files, to be looked up as Wikipedia's are."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from wordprint.crossmedia.wikipedia.files import Files
from wordprint.crossmedia.wikipedia.pages import Page, bare_key, is_qualified, is_same_page
from wordprint.transcripts.labels import person_key

_REDIRECTS_IN_A_ROW = 2


class PageStore:
    def __init__(self) -> None:
        self._pages: dict[str, Page] = {}
        self._titles: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._given: defaultdict[str, dict[str, Page]] = defaultdict(dict)
        self.shared_titles: set[str] = set()
        """Those that different pages have: it holds only the first of them by its title."""

    @classmethod
    def of(cls, files: Files, titles: Collection[str]) -> "PageStore":
        """The pages with these titles, their namesakes and, by reading again, where they redirect to."""
        store = cls()
        for _ in range(1 + _REDIRECTS_IN_A_ROW):
            if keys := {bare_key(title) for title in titles}:
                for page, _ in files.pages():
                    if not keys.isdisjoint(_keys_of(page)):
                        store.add(page)
            targets = {page.redirect.partition("#")[0] for page in store._pages.values() if page.redirect}
            titles = targets - store._pages.keys() - set(titles)
        return store

    def add(self, page: Page) -> None:
        first = self._pages.setdefault(page.title, page)
        if first.source != page.source:
            if not is_same_page(first, page) or first.person != page.person:
                self.shared_titles.add(page.title)
            elif (page.revision or 0) >= (first.revision or 0):
                self._pages[page.title] = page
        for key in _keys_of(page):
            self._titles[key][page.title] = None
        if page.person and not page.redirect:
            self._given[person_key(page.person)][page.title] = page

    def pages(self, titles: Sequence[str]) -> dict[str, Page]:
        return {title: page for title in titles if (page := self._followed(title))}

    def given_to(self, name: str) -> dict[str, Page]:
        """The pages that their files give to this person, by title."""
        return self._given.get(person_key(name), {})

    def search(self, name: str) -> list[str]:
        """A redirect is a further choice only if it has a qualifier, and leads to none of the others."""
        titles = self._named(name)
        return [
            title
            for title in titles
            if not (target := self._pages[title].redirect) or (is_qualified(title) and target not in titles)
        ]

    def _named(self, name: str) -> list[str]:
        return list(self._titles.get(bare_key(name), ()))

    def _followed(self, title: str) -> Page | None:
        spellings = [each for each in self._named(title) if person_key(each) == person_key(title)]
        page, section = self._pages.get(spellings[0] if len(spellings) == 1 else title), ""
        for _ in range(_REDIRECTS_IN_A_ROW):
            target, _, part = ((page and page.redirect) or "").partition("#")
            if target in self._pages:
                page, section = self._pages[target], part or section
        return replace(page, section=section) if page and section else page


def _keys_of(page: Page) -> set[str]:
    return {bare_key(page.title), bare_key(page.person or page.title)}
