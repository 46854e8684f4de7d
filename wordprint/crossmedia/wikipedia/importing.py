"""A run over files: the people who are asked for, or else everyone in them."""

from collections.abc import Sequence
from dataclasses import replace

from wordprint.archive.biographies import Biography
from wordprint.crossmedia.wikipedia.choosing import Doubt, choose, flaw, title_to_try, unfit_name
from wordprint.crossmedia.wikipedia.files import Files
from wordprint.crossmedia.wikipedia.keeping import Find, find_of
from wordprint.crossmedia.wikipedia.ledger import Ledger
from wordprint.crossmedia.wikipedia.page_store import PageStore
from wordprint.crossmedia.wikipedia.pages import Page, bare_key
from wordprint.crossmedia.wikipedia.subject import is_about_a_person, is_namesake
from wordprint.crossmedia.wikipedia.wanted import Wanted
from wordprint.transcripts.labels import person_key
from wordprint.transcripts.problems import UnreadableError

_BATCH_PAGES = 200


def import_people(people: Sequence[Wanted], files: Files, ledger: Ledger) -> None:
    titles = [each.title for each in ledger.stored(each.name for each in people).values() if each.title]
    _look_up(people, PageStore.of(files, [*map(title_to_try, people), *titles]), ledger)


def import_all(files: Files, ledger: Ledger) -> None:
    """Pages that bear the name of one of the archive's speakers wait until all their namesakes are known."""
    pages_read, batch = PageStore(), []
    speakers: dict[str, Wanted] = {}
    for page, in_dump in files.pages():
        key = next((k for k in (person_key(page.title), bare_key(page.title)) if k in ledger.speakers), None)
        if key and not page.person:
            pages_read.add(page)
        if _is_passed_over(page, in_dump):
            ledger.report.other_pages += 1
        elif key and not page.person:
            speakers[key] = Wanted(ledger.speakers[key])
        else:
            batch.append(_as_it_is(page))
        if len(batch) == _BATCH_PAGES:
            ledger.write(batch)
            batch = []
    ledger.write(batch)
    _look_up(list(speakers.values()), pages_read, ledger)


def _is_passed_over(page: Page, in_dump: bool) -> bool:
    try:
        return not is_about_a_person(page) if in_dump else bool(page.redirect and not page.person)
    except UnreadableError:
        return False


def _as_it_is(page: Page) -> Find | Doubt:
    name = page.person or page.title
    if reason := flaw(page):
        return Doubt(name, reason)
    if not (page.person or is_about_a_person(page)):
        return Doubt(name, f"“{page.title}” does not seem to be about a person", (page.title,))
    return unfit_name(name) or Find(page.biography_of(name), is_given=bool(page.person))


def _look_up(people: Sequence[Wanted], pages_read: PageStore, ledger: Ledger) -> None:
    stored = ledger.stored(each.name for each in people)
    ledger.write(
        find_of(each, _verdict(each, stored.get(each.name), pages_read, ledger.first_heard(each.name)))
        for each in people
    )


def _verdict(
    wanted: Wanted, stored: Biography | None, pages_read: PageStore, first_heard: int | None
) -> Page | Doubt:
    given = pages_read.given_to(wanted.name)
    only_title = next(iter(given)) if len(given) == 1 else None
    known = replace(wanted, title=wanted.title or _title_again(stored, pages_read) or only_title)
    title = title_to_try(known)
    if title in given:
        return choose(known, given[title], pages_read, first_heard)
    verdict = choose(known, pages_read.pages([title]).get(title), pages_read, first_heard)
    if isinstance(verdict, Page) and (shared := pages_read.shared_titles & {title, verdict.title}):
        return Doubt(wanted.name, f"the files have different pages called “{min(shared)}”; give only one")
    return verdict


def _title_again(stored: Biography | None, pages_read: PageStore) -> str | None:
    """A biography is renewed from the page that it came from, which the user may have had to pin."""
    if not (stored and stored.title):
        return None
    page = pages_read.given_to(stored.name).get(stored.title) or pages_read.pages([stored.title]).get(
        stored.title
    )
    if not page or bool(page.url) != bool(stored.url):
        return None
    if page.person and not page.is_given_to(stored.name) and not is_namesake(page.title, page.person):
        # The title of someone else's row may be no more than a job that the two share.
        return stored.title if page.url and page.url == stored.url else None
    return stored.title
