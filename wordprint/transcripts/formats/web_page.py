"""HTML, read as the text that a browser shows. A copy keeps all the markup."""

import html
import re
from html.parser import HTMLParser

from wordprint.transcripts.folders import suffix_of
from wordprint.transcripts.formats import dialogue
from wordprint.transcripts.formats.base import Draft, edited
from wordprint.transcripts.formats.lines import BULLET
from wordprint.transcripts.formats.pieces import Fragment, Piece, joined, renamed, scan
from wordprint.transcripts.formats.titles import title_in_html
from wordprint.transcripts.problems import UnreadableError
from wordprint.transcripts.renaming import Renamer
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import ENTITY, clock_time, unescape

SUFFIXES: tuple[str, ...] = (".html", ".htm", ".xhtml")

_OPENING = re.compile(r"\s*+<(?:!doctype html|html|cite)\b", re.IGNORECASE)
_NOT_SHOWN = {"script", "style", "title", "template", "noscript", "svg", "nav", "aside", "footer", "button"}
_NOT_SHOWN |= {"select", "textarea", "figcaption", "rt", "del"}
_BREAKS = {
    **dict.fromkeys(
        ("p", "div", "blockquote", "pre", "ul", "ol", "dl", "table", "header", "summary"), "\n\n"
    ),
    **dict.fromkeys(("br", "li", "tr", "dt", "dd"), "\n"),
    **dict.fromkeys(("hr", "main", "article"), "\n---\n"),
    "section": "\n\n",
}
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_CELLS = ("td", "th")
_SET_APART = re.compile(r"speaker|time|name", re.IGNORECASE)
_COMMENTS = re.compile(
    r"(?:post-)?comments?(?:[-_]?(?:list|area|section|thread|body))?|disqus_thread", re.IGNORECASE
)
_TOKEN = re.compile(
    rf"(?P<space>[ \t\r\n\f]{{2,}}|[\t\r\n\f])|{ENTITY.pattern}|(?:[^&\s]| (?![ \t\r\n\f]))++|."
)
_NOSCRIBE_TIME = re.compile(r"ts_(\d{1,9})_")

_Span = tuple[int, int]


def recognises(source: Source) -> bool:
    suffix = suffix_of(source.path)
    is_page = suffix in dialogue.SUFFIXES and bool(_OPENING.match(source.head))
    return is_page or (suffix in SUFFIXES and "<" in source.head)


def read(source: Source) -> list[Draft]:
    draft = scan(joined(_pieces(source.text))).draft
    draft.title = title_in_html(source.text) or draft.title
    return [draft]


def rename(source: Source, renamer: Renamer, *, explicit: bool = False) -> bytes:
    edits = [
        (*span, "".join(_markup(span, each) for each in fragments))
        for span, fragments in renamed(_pieces(source.text), renamer, explicit)
    ]
    return source.encode(edited(source.text, edits))


def _markup(own: _Span, fragment: Fragment[_Span]) -> str:
    text = _escaped(fragment.text)
    return text if fragment.like == own else text.replace("\n", "<br>")


def _escaped(text: str) -> str:
    """In ASCII, which is right whatever character set the page declares."""
    return html.escape(text, quote=False).encode("ascii", "xmlcharrefreplace").decode()


def _pieces(markup: str) -> list[Piece[_Span]]:
    page = _Page(markup)
    try:
        # Without `&` the parser hands over text as it stands. Without `close` it takes linear time.
        page.feed(markup.replace("&", "+") + "<br>")
    except AssertionError as fault:
        raise UnreadableError("the HTML is damaged; open it in a browser and save it again") from fault
    return page.pieces


def _sets_apart(tag: str, classes: str, opens_a_line: bool) -> bool:
    is_bold = opens_a_line and tag in ("b", "strong")
    return is_bold or tag in ("cite", "time") or bool(_SET_APART.search(classes))


def _holds_comments(tag: str, values: dict[str, str]) -> bool:
    """Only an element that must be closed can be skipped."""
    names = f"{values.get('id', '')} {values.get('class', '')}".split()
    return tag in ("div", "section", "article", "ol", "ul") and any(map(_COMMENTS.fullmatch, names))


class _Page(HTMLParser):
    def __init__(self, markup: str) -> None:
        super().__init__()
        self.pieces: list[Piece[_Span]] = []
        self._markup = markup
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", markup))]
        self._hidden, self._hidden_depth = "", 0
        self._is_preformatted = False
        self._line_is_empty = True
        self._bullet = ""
        self._apart: str | None = None
        """The element that holds a label or a time, and is followed by a tab."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {key: value or "" for key, value in attrs}
        if self._hidden_depth or tag in _NOT_SHOWN or _holds_comments(tag, values):
            self._hidden = self._hidden if self._hidden_depth else tag
            self._hidden_depth += tag == self._hidden
            return
        self._bullet = BULLET if tag == "li" else self._bullet
        self._is_preformatted |= tag == "pre"
        if tag in _HEADINGS:
            self._break("\n\n# ")
        elif tag in _BREAKS:
            self._break(_BREAKS[tag])
        elif self._line_is_empty and (time := _NOSCRIBE_TIME.match(values.get("name", ""))):
            self.pieces.append(Piece(f"[{clock_time(int(time[1]) / 1000)}] "))
            self._line_is_empty = False
        elif _sets_apart(tag, values.get("class", ""), self._line_is_empty):
            self._apart = tag

    def handle_endtag(self, tag: str) -> None:
        if self._hidden_depth:
            self._hidden_depth -= tag == self._hidden
            return
        self._is_preformatted &= tag != "pre"
        self._bullet = "" if tag == "li" else self._bullet
        if tag in _HEADINGS or (tag in _BREAKS and tag != "br"):
            self._break(_BREAKS.get(tag, "\n\n"))
        elif tag == self._apart or tag in _CELLS:
            self.pieces.append(Piece("\t"))
            self._apart = None

    def handle_data(self, data: str) -> None:
        if self._hidden_depth:
            return
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column
        for token in _TOKEN.finditer(self._markup, start, start + len(data)):
            text = " " if token["space"] and not self._is_preformatted else unescape(token[0])
            if self._is_preformatted or not (self._line_is_empty and text.isspace()):
                if self._bullet and self._line_is_empty:
                    self.pieces.append(Piece(self._bullet))
                self.pieces.append(Piece(text, token.span()))
                self._line_is_empty, self._bullet = False, ""

    def _break(self, text: str) -> None:
        self.pieces.append(Piece(text))
        self._line_is_empty = True
