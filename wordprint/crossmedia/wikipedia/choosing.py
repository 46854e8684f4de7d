"""Which page, if any, is a person's biography. Whatever is in doubt is left to the user."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from wordprint.crossmedia.wikipedia import subject
from wordprint.crossmedia.wikipedia.pages import Page, is_qualified
from wordprint.crossmedia.wikipedia.wanted import Wanted
from wordprint.transcripts.labels import display_name, is_placeholder, name_parts, person_key
from wordprint.transcripts.problems import UnreadableError

_NEAR_MISSES = 5


class PageSource(Protocol):
    """Somewhere to look pages up: Wikipedia itself, or files."""

    def pages(self, titles: Sequence[str]) -> dict[str, Page]:
        """The page that each title leads to, for those that lead to one."""

    def search(self, name: str) -> list[str]:
        """The titles of the pages that may be about this name, best first."""


@dataclass(frozen=True)
class Doubt:
    """Why a name got no biography, and the titles among which the user may choose."""

    name: str
    reason: str
    choices: tuple[str, ...] = ()


def title_to_try(wanted: Wanted) -> str:
    return wanted.title or display_name(wanted.name)


def is_plain_to_see(wanted: Wanted, page: Page | None) -> bool:
    """Whether there is no sign of a namesake, so that a search would only cost the wiki a request."""
    if page is None or flaw(page):
        return False
    return bool(wanted.title) or not (is_qualified(page.title) or any(subject.hatnote_titles(page)))


def choose(wanted: Wanted, page: Page | None, library: PageSource, first_heard: int | None) -> Page | Doubt:
    """Judge the page that a name led to. `first_heard` is the year of the person's first recording."""
    if page is None:
        return _without_a_page(wanted, library, first_heard)
    return judge(wanted, page, first_heard, lambda: library.search(wanted.name))


def judge(
    wanted: Wanted, page: Page, first_heard: int | None, search: Callable[[], list[str]]
) -> Page | Doubt:
    name = wanted.name
    if reason := flaw(page):
        listed = subject.listed_titles(page) if reason.endswith("disambiguation page") else []
        return _doubt(
            name, reason, listed or _likely([each for each in search() if each != page.title], name)
        )
    if wanted.title:
        return page

    pointers = [title for title in subject.hatnote_titles(page) if subject.is_namesake(title, name)]
    others = [title for title in search() if title != page.title and subject.is_namesake(title, name)]
    died = subject.year_of_death(page)
    if not subject.is_about_a_person(page):
        return _doubt(name, f"“{page.title}” does not seem to be about a person", others)
    if pointers or others:
        return _doubt(
            name, "others have the same name", [page.title, *others, *filter(is_qualified, pointers)]
        )
    if died and first_heard and died < first_heard:
        return _doubt(name, f"“{page.title}” died in {died}, before the first recording", [page.title])
    if _only_mentions(page, name):
        return _doubt(name, f"it redirects to “{page.title}”, who may be someone else", [page.title])
    return page


def flaw(page: Page) -> str | None:
    """What keeps a page from being anyone's biography, even if the user says that it is."""
    try:
        if page.redirect:
            return f"“{page.title}” only redirects to “{page.redirect}”"
        if subject.is_disambiguation(page):
            return f"“{page.title}” is a disambiguation page"
        if page.section:
            return f"it redirects to the section “{page.section}” of “{page.title}”"
        return None if page.article.text else f"“{page.title}” has no text"
    except UnreadableError as fault:
        return str(fault)


def unfit_name(name: str) -> Doubt | None:
    return Doubt(name, "this is a placeholder, not a name") if is_placeholder(name) else None


def maybe_known(title: str, person: str) -> Doubt:
    """For a page that would make a second candidate of someone whom the archive has."""
    return Doubt(title, f"this may be the archive's {person}; if so, write “{person}={title}”", (title,))


def _without_a_page(wanted: Wanted, library: PageSource, first_heard: int | None) -> Page | Doubt:
    """Titles are strict about case and accents, but names are not."""
    title = title_to_try(wanted)
    hits = library.search(title)
    spellings = [hit for hit in hits if person_key(hit) == person_key(title)]
    if len(spellings) == 1 and (page := library.pages(spellings).get(spellings[0])):
        return judge(wanted, page, first_heard, lambda: hits)
    reason = "several pages have this name" if len(spellings) > 1 else f"there is no page “{title}”"
    return _doubt(wanted.name, reason, _likely(hits, title))


def _only_mentions(page: Page, name: str) -> bool:
    """The names of spouses and children redirect too, but unlike a nickname they only come up later on."""
    given = "".join(name_parts(display_name(name))[:1])
    introduction = name_parts(" ".join([page.title, *page.article.paragraphs[:1]])[:300])
    return not any(word.startswith(given) for word in introduction) and given in name_parts(page.article.text)


def _likely(hits: Sequence[str], name: str) -> Sequence[str]:
    return [hit for hit in hits if subject.is_namesake(hit, name)] or hits[:_NEAR_MISSES]


def _doubt(name: str, reason: str, choices: Sequence[str]) -> Doubt:
    """A list of namesakes is only worth offering when there is little else to look at."""
    titles = list(dict.fromkeys(choices))
    pages = [title for title in titles if not title.endswith(("(disambiguation)", "(homonymie)"))]
    return Doubt(name, reason, tuple(pages if len(pages) > 1 else titles))
