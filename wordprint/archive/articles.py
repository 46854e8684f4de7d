"""News articles in the store. No speaker index is derived from them, so they leave its revision alone."""

import datetime
import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import orjson

from wordprint.archive.store import Store
from wordprint.transcripts.values import clean_text


@dataclass(frozen=True, slots=True)
class Article:
    text: str
    date: datetime.date | None = None
    source: str | None = None
    title: str = ""


@dataclass(frozen=True)
class NewsSource:
    name: str | None
    articles: int
    first_date: str | None
    last_date: str | None


def add(store: Store, articles: Iterable[Article]) -> int:
    """Add articles, all or none, and say how many were new.

    An article is known by its text. One that comes again gains the source, and takes a date or title given.
    """
    with store.transaction(outdating=False):
        before = count(store)
        for article in articles:
            digest = hashlib.sha256(clean_text(article.text).encode()).hexdigest()
            store.sql.execute(
                """
                INSERT INTO articles (digest, date, title, text) VALUES (?, ?, ?, ?)
                ON CONFLICT (digest) DO UPDATE SET (date, title)
                    = (coalesce(excluded.date, date), coalesce(nullif(excluded.title, ''), title))
                """,
                [digest, _day(article.date), article.title, article.text],
            )
            if article.source:
                query = "REPLACE INTO article_sources SELECT number, ? FROM articles WHERE digest = ?"
                store.sql.execute(query, [article.source, digest])
        return count(store) - before


def count(store: Store) -> int:
    return int(store.sql.execute("SELECT count(*) FROM articles").fetchone()[0])


def sources(store: Store) -> list[NewsSource]:
    query = """
        SELECT source, count(*), min(date), max(date)
        FROM articles LEFT JOIN article_sources ON article = number GROUP BY source ORDER BY source
    """
    return [NewsSource(*row) for row in store.sql.execute(query)]


def published(
    store: Store, by: Collection[str], since: datetime.date | None, until: datetime.date | None
) -> list[Article]:
    """The articles of some sources, or of all, in a period, without their sources.

    Their order does not depend on the order in which they were added.
    """
    rows = store.sql.execute(
        """
        SELECT text, date, title FROM articles
        WHERE (:since IS NULL OR date >= :since) AND (:until IS NULL OR date <= :until) AND (
            :sources = '[]' OR number IN (
                SELECT article FROM article_sources WHERE source IN (SELECT value FROM json_each(:sources))
            )
        )
        ORDER BY digest
        """,
        {"since": _day(since), "until": _day(until), "sources": orjson.dumps(list(by)).decode()},
    )
    return [
        Article(text, datetime.date.fromisoformat(date) if date else None, title=title)
        for text, date, title in rows
    ]


def _day(date: datetime.date | None) -> str | None:
    return date.isoformat()[:10] if date else None  # a datetime is a date too
