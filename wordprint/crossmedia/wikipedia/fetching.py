"""A run against a wiki's API, which can be stopped at any point and taken up again."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace

import orjson

from wordprint.archive.biographies import Biography
from wordprint.crossmedia.wikipedia.choosing import Doubt, choose, is_plain_to_see, judge, title_to_try
from wordprint.crossmedia.wikipedia.client import UnavailableError, WikiClient
from wordprint.crossmedia.wikipedia.keeping import Find, find_of
from wordprint.crossmedia.wikipedia.ledger import Ledger
from wordprint.crossmedia.wikipedia.online import TITLES_PER_REQUEST, Wiki
from wordprint.crossmedia.wikipedia.pages import Page
from wordprint.crossmedia.wikipedia.wanted import Wanted
from wordprint.progress import Progress


def fetch(
    people: Sequence[Wanted], client: WikiClient, language: str, ledger: Ledger, progress: Progress
) -> None:
    questions = {each.name: orjson.dumps([client.url, each.name, each.title]).decode() for each in people}
    stored = ledger.stored(questions)
    pending = [
        _again(each, stored.get(each.name), language)
        for each in people
        if not _is_settled(each, stored.get(each.name), questions[each.name], ledger)
    ]
    batches = [pending[at : at + TITLES_PER_REQUEST] for at in range(0, len(pending), TITLES_PER_REQUEST)]
    try:
        with closing(client):
            for batch in progress(batches, "Fetching"):
                _fetch_batch(batch, Wiki(client, language), questions, ledger)
    except UnavailableError as error:
        ledger.report.failures.append(f"{error} The same command will go on from here.")
    else:
        ledger.forget(questions.values())


def _is_settled(wanted: Wanted, stored: Biography | None, question: str, ledger: Ledger) -> bool:
    """Report the answer, if the archive or an unfinished run already has it."""
    doubt = ledger.lookups.get(question)
    was_found = question in ledger.lookups and not doubt
    if stored and (was_found or (not ledger.replace and wanted.title in (None, stored.title))):
        ledger.report.note(Find(stored, is_matched=True), "unchanged")
        return True
    if doubt:
        fields = orjson.loads(doubt)
        ledger.report.doubts.append(Doubt(wanted.name, fields["reason"], tuple(fields["choices"])))
    return bool(doubt)


def _again(wanted: Wanted, stored: Biography | None, language: str) -> Wanted:
    """A biography is renewed from the page that it came from, which the user may have had to pin."""
    if stored and stored.url and stored.language == language and not wanted.title:
        return replace(wanted, title=stored.title)
    return wanted


def _fetch_batch(people: Sequence[Wanted], wiki: Wiki, questions: Mapping[str, str], ledger: Ledger) -> None:
    """The plain cases are kept at once. Each of the others takes a search, and is kept after it."""

    def settle(verdicts: Mapping[Wanted, Page | Doubt]) -> None:
        doubts = ledger.write(find_of(wanted, verdict) for wanted, verdict in verdicts.items())
        ledger.remember(
            {
                questions[wanted.name]: orjson.dumps(doubt).decode() if doubt else None
                for wanted, doubt in zip(verdicts, doubts, strict=True)
            }
        )

    by_title = wiki.pages([title_to_try(each) for each in people])
    pages = {each: by_title.get(title_to_try(each)) for each in people}
    plain = {each: page for each, page in pages.items() if page and is_plain_to_see(each, page)}
    settle({each: judge(each, page, ledger.first_heard(each.name), list) for each, page in plain.items()})
    for each, page in pages.items():
        if each not in plain:
            settle({each: choose(each, page, wiki, ledger.first_heard(each.name))})
