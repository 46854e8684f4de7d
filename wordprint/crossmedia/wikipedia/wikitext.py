"""Wikitext as a reader sees it: the prose, what the infoboxes say, and the marks that tell what a page is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from wordprint.crossmedia.wikipedia import templates
from wordprint.crossmedia.wikipedia.markup import HEADING, simplified
from wordprint.languages import any_of, word_list
from wordprint.transcripts.values import clean_text, unescape

_BACK_MATTER = word_list("wikipedia.back_matter")
_HIDDEN_NAMESPACES = word_list("wikipedia.hidden_namespaces")
_HIDDEN_FIELDS = re.compile(any_of("wikipedia.hidden_field_patterns"), re.IGNORECASE)
_SWITCHES = word_list("wikipedia.switches")
_MEDIA = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|webp|og[gav]|webm|pdf|wav|mp3|flac)\s*$", re.IGNORECASE)
_OTHER_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_QUOTES = re.compile(r"'{2,}")
_DEBRIS = re.compile(r"^[\s*#:;]+|^-{4,}|__[A-Z_]{2,30}__|\[\[|\]\]|\{\{|\}\}|https?://\S+")
_EMPTY_BRACKETS = re.compile(r" ?\([ ,;:–-]*+\)|(?<=\()[ ,;]++| (?=[,.)](?: |$))")
_TABLE_ROWS = ("|", "!")
_LETTER = re.compile(r"[^\W\d_]")


@dataclass
class ParsedPage:
    paragraphs: list[str] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)
    """The values in the infoboxes."""
    fields: dict[str, str] = field(default_factory=dict)
    """The same, by the name of their field."""
    categories: list[str] = field(default_factory=list)
    templates: list[nodes.Template] = field(default_factory=list)
    """The infoboxes, and the templates that show nothing: notes, banners and the like."""

    @property
    def text(self) -> str:
        return "\n".join([*self.paragraphs, *dict.fromkeys(self.facts)])


def read_wikitext(wikitext: str) -> ParsedPage:
    article = ParsedPage()
    text = _Parser(article).text(mwparserfromhell.parse(simplified(wikitext), skip_style_tags=True))
    article.paragraphs = _tidy("\n".join(_without_back_matter(text)))
    return article


def name_of(template: nodes.Template) -> str:
    return clean_text(str(template.name).replace("_", " "))


class _Parser:
    """Turns markup into text, and notes in an article whatever lies outside the prose."""

    def __init__(self, article: ParsedPage) -> None:
        self._article = article

    def text(self, code: Wikicode | None) -> str:
        return "".join(map(self._node, code.nodes)) if code else ""

    def _node(self, node: nodes.Node) -> str:
        match node:
            case nodes.Text() | nodes.HTMLEntity():
                return str(node)
            case nodes.Wikilink():
                return self._link(node)
            case nodes.Template():
                return self._template(node)
        return ""

    def _link(self, link: nodes.Wikilink) -> str:
        target = self.text(link.title).strip()
        prefix, colon, rest = target.partition(":")
        if colon and (prefix.strip().lower() in _HIDDEN_NAMESPACES or _MEDIA.search(rest)):
            if prefix.lower().startswith("cat"):
                self._article.categories.append(clean_text(rest.replace("_", " ")))
            return ""
        if colon and not link.text and _OTHER_LANGUAGE.fullmatch(prefix):
            return ""
        return self.text(link.text).strip() or target.lstrip(":")

    def _template(self, template: nodes.Template) -> str:
        name = name_of(template)
        if name.lower().startswith("formatnum:"):
            return name.partition(":")[2]
        if templates.is_shown(name):
            arguments = {str(each.name).strip(): self.text(each.value).strip() for each in template.params}
            return templates.shown(name, arguments)
        self._article.templates.append(template)
        if name.lower().startswith(("infobox", "persondata")):
            self._infobox(template)
        return ""

    def _infobox(self, template: nodes.Template) -> None:
        for parameter in template.params:
            key = clean_text(str(parameter.name).replace("_", " ")).lower()
            if not _HIDDEN_FIELDS.search(key) and (lines := _tidy(self.text(parameter.value), numbers=True)):
                self._article.fields.setdefault(key, " ".join(lines))
                self._article.facts += filter(_is_fact, lines)


def _is_fact(value: str) -> bool:
    return bool(_LETTER.search(value)) and not _MEDIA.search(value) and value.lower() not in _SWITCHES


def _without_back_matter(text: str) -> Iterator[str]:
    """The lines outside the notes and links. Headings go too: they are much the same on every page."""
    hidden_level = 0
    for line in text.split("\n"):
        if line.startswith(HEADING):
            heading = line.lstrip(HEADING)
            level = len(line) - len(heading)
            if not hidden_level or level <= hidden_level:
                hidden_level = level * (heading.strip().lower() in _BACK_MATTER)
        elif not hidden_level:
            yield line


def _tidy(text: str, *, numbers: bool = False) -> list[str]:
    lines = (line for line in text.split("\n") if not line.lstrip().startswith((*_TABLE_ROWS, HEADING)))
    plain = (unescape(_DEBRIS.sub("", _QUOTES.sub(_apostrophe, line))) for line in lines)
    tidied = (_EMPTY_BRACKETS.sub("", clean_text(line)).strip() for line in plain)
    return [line for line in tidied if _LETTER.search(line) or (numbers and line)]


def _apostrophe(quotes: re.Match[str]) -> str:
    """In `l'''Humanité''`, one of the three quotes is an apostrophe."""
    before, after = (
        quotes.string[quotes.start() - 1 : quotes.start()],
        quotes.string[quotes.end() : quotes.end() + 1],
    )
    is_elision = before.isalpha() and after.isalpha() and len(quotes[0]) in (3, 4, 6)
    return "'" if is_elision else ""
