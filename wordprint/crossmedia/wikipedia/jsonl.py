"""Biographies as JSON Lines: one object a line, with `text` and a `speaker` or a `title`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wordprint.crossmedia.wikipedia.pages import (
    LANGUAGE_CODE,
    Page,
    address,
    articles_of,
    as_title,
    has_markup,
)
from wordprint.transcripts.json_text import parse_json
from wordprint.transcripts.problems import UnreadableError, at_line, shown
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import clean_name

_REVISION = re.compile(r"[0-9]{1,18}")


def read_jsonl(path: Path, encoding: str | None) -> Iterator[Page | UnreadableError]:
    """A bad line is given as a fault, and costs none of the others."""
    for number, line in enumerate(Source(path, encoding).lines(), 1):
        if line := line.strip("\ufeff \t\r"):
            try:
                yield _page(parse_json(line, number), number)
            except UnreadableError as fault:
                yield fault


def _page(record: Any, line: int) -> Page:
    fields = {key.strip().lower(): value for key, value in record.items()} if isinstance(record, dict) else {}

    def given(*keys: str) -> str | None:
        try:
            return next(filter(None, (clean_name(fields.get(key)) for key in keys)), None)
        except UnreadableError as fault:
            raise at_line(line, fault) from None

    person, title, text = given("speaker", "name"), as_title(given("title") or ""), fields.get("text")
    if "recording" in fields:
        raise at_line(line, "this is a turn of a transcript; give transcripts to `wordprint index`")
    if not isinstance(text, str) or not (person or title):
        raise at_line(line, 'a field is missing; write {"speaker": "Ada Okafor", "text": "..."}')
    revision = given("revision", "revid")
    if revision and not _REVISION.fullmatch(revision):
        raise at_line(line, f"the revision {shown(revision)} is no whole number; correct it or leave it out")

    form, url = (given("format") or "").lower(), given("url")
    language = (given("lang", "language") or "").lower() or None
    is_wikitext = "wiki" in form if form else has_markup(text)
    if not url and is_wikitext and title and language and LANGUAGE_CODE.fullmatch(language):
        url = address(title, articles_of(language))
    return Page(
        title or person or "", text, is_wikitext, int(revision) if revision else None, url, language, person
    )
