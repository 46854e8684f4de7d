"""What a page is about: a person, a list of namesakes, or something else."""

import re
from collections.abc import Iterator

from wordprint.crossmedia.wikipedia.conventions import DISAMBIGUATIONS, HATNOTES
from wordprint.crossmedia.wikipedia.pages import Page, as_title, bare_key
from wordprint.crossmedia.wikipedia.wikitext import name_of
from wordprint.transcripts.labels import person_key

_LIFE_WORDS = re.compile(
    r"birth|born|death|died|living|naissance|décès|née? |biograph|person|\d\) [iw]a?s ", re.I
)
_LIFE_CATEGORY = re.compile(
    r"(?:\d.*) (?:births|deaths)|living people|year of (?:birth|death) .*|(?:naissance|décès) (?:en|à|au) .*",
    re.I,
)
_NOT_HUMAN = re.compile(
    r"^fictional |(?:animal|racehorse) (?:births|deaths)|^individual (?!people)|^personnage (?:de |d'|fictif)"
    r"|^infobox (?:.*character|personnage|.*horse|animal|cheval)",
    re.I,
)
_PERSON_BOX = re.compile(r"persondata|infobox (?:person|officeholder|biographie2?|personnalité.*)", re.I)
_BIRTH_FIELD = re.compile(r"birth ?(?:date|place|name)|date of birth|(?:date|lieu|nom) ?de ?naissance")
_LIFE_IN_LEAD = re.compile(
    r"[^.]{0,100}?(?:"
    r"\((?:[^()]{0,80}[;,] )?born "  # (born 3 May 1950)
    r"| \(?née? (?:le|en|à|vers) "  # , née le 3 mai 1950
    r"|\([^()]{0,60}\d,? [A-Za-z ]{0,10}\d{4} ?[–-][^()]{0,40}\d{4}\) was an? "  # two dates
    r"(?![^.]{0,60}\b(?:war|battle|conflict|campaign|period|siege|revolution|series)\b))"
)
_INITIAL = re.compile(r"\b(\w{1,2})\.")
_DEATH_CATEGORY = re.compile(r"(\d{3,4}) deaths|Décès en (?:\w+ )?(\d{3,4})")
_DEATH_FIELD = re.compile(r"death ?date|date ?de ?décès")
_YEAR = re.compile(r"\b\d{3,4}\b")
_LISTED_LINK = re.compile(r"^[*#][^\[\n]*+\[\[([^\[\]|#:]+)[\]|]", re.MULTILINE)


def is_disambiguation(page: Page) -> bool:
    return page.is_listed_as_disambiguation or not DISAMBIGUATIONS.isdisjoint(_template_names(page))


def is_about_a_person(page: Page) -> bool:
    """Plain text has no marks to go by, and is taken on trust."""
    if not page.is_wikitext:
        return True
    if page.redirect or not _LIFE_WORDS.search(page.source) or is_disambiguation(page):
        return False
    article, names = page.article, _template_names(page)
    if any(map(_NOT_HUMAN.search, [*article.categories, *names])):
        return False
    return (
        any(map(_LIFE_CATEGORY.fullmatch, article.categories))
        or any(map(_PERSON_BOX.fullmatch, names))
        or any(map(_BIRTH_FIELD.fullmatch, article.fields))
        or bool(_LIFE_IN_LEAD.match(_INITIAL.sub(r"\1", "".join(article.paragraphs[:1]))))
    )


def year_of_death(page: Page) -> int | None:
    for category in page.article.categories:
        if found := _DEATH_CATEGORY.fullmatch(category):
            return int(found[1] or found[2])
    for field, value in page.article.fields.items():
        if _DEATH_FIELD.fullmatch(field) and (found := _YEAR.search(value)):
            return int(found[0])
    return None


def listed_titles(page: Page) -> list[str]:
    """The entries of a disambiguation page."""
    return [as_title(title) for title in _LISTED_LINK.findall(page.source)]


def hatnote_titles(page: Page) -> Iterator[str]:
    """Where the notes at the top of a page send those who were looking for someone or something else."""
    for template in page.article.templates:
        if (start := HATNOTES.get(name_of(template).lower())) is not None:
            arguments = [each.value for each in template.params if str(each.name).strip().isdigit()][start:]
            links = [link.title for value in arguments for link in value.filter_wikilinks()]
            titles = [as_title(str(each).partition("{{")[0]) for each in links or arguments]
            yield from list(filter(None, titles)) or [page.title]


def is_namesake(title: str, name: str) -> bool:
    """Whether a title is this name, perhaps with a qualifier."""
    return person_key(name) in (bare_key(title), person_key(title))


def _template_names(page: Page) -> list[str]:
    return [name_of(template).lower() for template in page.article.templates]
