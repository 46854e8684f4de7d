"""A page, wherever it comes from, and its title."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from wordprint.archive.biographies import Biography
from wordprint.crossmedia.wikipedia.markup import PAGE_CHARACTERS, too_long
from wordprint.crossmedia.wikipedia.wikitext import ParsedPage, read_wikitext
from wordprint.languages import any_of
from wordprint.transcripts.labels import person_key
from wordprint.transcripts.values import clean_text

LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z]{1,12}){0,2}|simple")
_REDIRECT = re.compile(rf"\s*+#{any_of('wikipedia.redirects')}[\s:]*+\[\[([^\[\]|]+)", re.IGNORECASE)
_MARKUP = re.compile(r"\{\{|\[\[|'''|<ref|^==", re.MULTILINE)
_QUALIFIER = re.compile(r" ?\([^()]*\)$")


@dataclass(frozen=True)
class Page:
    title: str
    source: str
    is_wikitext: bool = True
    revision: int | None = None
    url: str | None = None
    language: str | None = None
    person: str | None = None
    """Whose biography this is, where its file says so."""
    is_listed_as_disambiguation: bool = False
    section: str | None = None
    """The part of this page that a redirect led to."""

    @cached_property
    def article(self) -> ParsedPage:
        if len(self.source) > PAGE_CHARACTERS:
            raise too_long()
        if self.is_wikitext:
            return read_wikitext(self.source)
        return ParsedPage([line for line in map(clean_text, self.source.splitlines()) if line])

    @property
    def redirect(self) -> str | None:
        """The title that this page leads to, with any `#section`."""
        found = _REDIRECT.match(self.source)
        return as_title(found[1]) if found else None

    def is_given_to(self, name: str) -> bool:
        return self.person is not None and person_key(self.person) == person_key(name)

    def biography_of(self, name: str) -> Biography:
        return Biography(name, self.article.text, self.title, self.revision, self.url, self.language)


def is_same_page(one: Page | Biography, other: Page | Biography) -> bool:
    """Someone's own notes are not the Wikipedia page of the same title, which may be about a namesake."""
    languages = {one.language, other.language} - {None}
    return one.title == other.title and len(languages) <= 1 and bool(one.url) == bool(other.url)


def has_markup(text: str) -> bool:
    return bool(_MARKUP.search(text))


def as_title(text: str) -> str:
    return clean_text(text.replace("_", " "))


def bare_key(title: str) -> str:
    """The key of the name in a title: the same for `Adam Smith` and `Adam Smith (politician)`."""
    return person_key(bare_name(title))


def bare_name(title: str) -> str:
    return _QUALIFIER.sub("", title)


def is_qualified(title: str) -> bool:
    return bool(_QUALIFIER.search(title))


def address(title: str, articles: str) -> str:
    """The address of a page, given the part that all the articles of its wiki share."""
    return articles + quote(title.replace(" ", "_"), safe="(),:/")


def articles_of(language: str) -> str:
    return f"https://{language}.wikipedia.org/wiki/"
