"""What a page is about: a person, a list of namesakes, or something else."""

import re
from collections.abc import Iterator

from wordprint.crossmedia.wikipedia.pages import Page, as_title, bare_key
from wordprint.crossmedia.wikipedia.wikitext import name_of
from wordprint.languages import any_of, classes, word_list
from wordprint.transcripts.labels import person_key

_DISAMBIGUATIONS = frozenset(word_list("wikipedia.disambiguations"))
_HATNOTES = {name: int(start) for name, start in classes("wikipedia.hatnotes").items()}
_LIFE_WORDS = re.compile(any_of("wikipedia.life_patterns"), re.I)
_LIFE_CATEGORY = re.compile(any_of("wikipedia.life_category_patterns"), re.I)
_NOT_HUMAN = re.compile(any_of("wikipedia.not_human_patterns"), re.I)
_PERSON_BOX = re.compile(any_of("wikipedia.person_box_patterns"), re.I)
_BIRTH_FIELD = re.compile(any_of("wikipedia.birth_field_patterns"))
_LIFE_IN_LEAD = re.compile(r"[^.]{0,100}?" + any_of("wikipedia.lead_patterns"))
_INITIAL = re.compile(r"\b(\w{1,2})\.")
_DEATH_CATEGORY = re.compile(any_of("wikipedia.death_category_patterns"))
_DEATH_FIELD = re.compile(any_of("wikipedia.death_field_patterns"))
_YEAR = re.compile(r"\b\d{3,4}\b")
_LISTED_LINK = re.compile(r"^[*#][^\[\n]*+\[\[([^\[\]|#:]+)[\]|]", re.MULTILINE)


def is_disambiguation(page: Page) -> bool:
    return page.is_listed_as_disambiguation or not _DISAMBIGUATIONS.isdisjoint(_template_names(page))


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
            return int("".join(found.groups("")))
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
        if (start := _HATNOTES.get(name_of(template).lower())) is not None:
            arguments = [each.value for each in template.params if str(each.name).strip().isdigit()][start:]
            links = [link.title for value in arguments for link in value.filter_wikilinks()]
            titles = [as_title(str(each).partition("{{")[0]) for each in links or arguments]
            yield from list(filter(None, titles)) or [page.title]


def is_namesake(title: str, name: str) -> bool:
    """Whether a title is this name, perhaps with a qualifier."""
    return person_key(name) in (bare_key(title), person_key(title))


def _template_names(page: Page) -> list[str]:
    return [name_of(template).lower() for template in page.article.templates]
