"""Wikitext cut down to what is worth parsing.

References and tables are most of a page, and the parser takes exponential time over brackets and tags that
are never closed. So it is only given text, links and templates, all well nested.
"""

import re
from collections.abc import Iterator

from wordprint.transcripts.problems import UnreadableError

PAGE_CHARACTERS = 4_000_000
"""Twice what Wikipedia allows."""

NESTING = 20

PARTS = 40_000
"""Links, templates and their fields, outside references and tables. Each costs the parser a node."""

HEADING = "\ue000"
"""Starts the line of a heading, once for each level."""

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_UNREAD_TAG = re.compile(
    r"<(/?)(ref|references|gallery|math|chem|timeline|score|imagemap|graph|mapframe|templatestyles"
    r"|syntaxhighlight|source|includeonly|table)(?:\s[^<>]*+|/)?>",
    re.IGNORECASE,
)
_OTHER_TAG = re.compile(r"</?([a-z][a-z0-9]*+)(?:\s[^<>]*+|/)?>", re.IGNORECASE)
_LINE_TAGS = frozenset({"br", "p", "div", "li", "hr", "dd", "dt", "blockquote"})
_HEADING = re.compile(r"^(=++)(.*)", re.MULTILINE)
_DEEP_LIST = re.compile(rf"^([*#:;]{{{NESTING}}})[*#:;]++", re.MULTILINE)  # each mark costs the parser a node
_WEB_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+((?:[^\[\]\n]|\[\[[^\[\]\n]*+\]\])*+)\]")
_BRACKET = re.compile(r"\{\{|\}\}|\[\[|\]\]|[{}\[\]<]")
_OPENERS = {"}}": "{{", "]]": "[["}
_ITALIC = re.compile(r"(?<!')''([^'](?:[^']|'(?!'))*+)''(?!')")


def simplified(wikitext: str) -> str:
    text = _without_unread_tags(_COMMENT.sub("", wikitext.replace(HEADING, "")))
    text = _OTHER_TAG.sub(lambda tag: "\n" * (tag[1].lower() in _LINE_TAGS), text)
    text = _WEB_LINK.sub(r"\1", "\n".join(_without_tables(text)))
    text = _HEADING.sub(lambda line: HEADING * len(line[1]) + line[2].rstrip().rstrip("="), text)
    # A dropped bracket can leave `=` at the start of a line, and a long heading overflows the parser's stack.
    text = re.sub(r"(?m)^=", "&#61;", _well_nested(text))
    if sum(map(text.count, ("|", "[[", "{{"))) > PARTS:
        raise UnreadableError(f"a page has over {PARTS:,} links, templates and fields; cut it down")
    return _DEEP_LIST.sub(r"\1", text)


def too_long() -> UnreadableError:
    return UnreadableError(f"a page is over the limit of {PAGE_CHARACTERS:,} characters; cut it down")


def _without_unread_tags(wikitext: str) -> str:
    """A tag that is never closed hides nothing but itself."""
    kept, done, opened = [], 0, None
    for tag in _UNREAD_TAG.finditer(wikitext):
        closes, name = tag[1], tag[2].lower()
        if opened and closes and name == opened[0]:
            del kept[opened[1] :]
            opened = None
        else:
            kept.append(wikitext[done : tag.start()])
            if not closes and not tag[0].endswith("/>") and (not opened or name == opened[0]):
                opened = name, len(kept)
        done = tag.end()
    return "".join([*kept, wikitext[done:]])


def _without_tables(wikitext: str) -> Iterator[str]:
    """Tables are mostly figures. What they set in italics stays: the titles of shows, films and books."""
    depth = 0
    for line in wikitext.split("\n"):
        start = line.lstrip(" :")
        if start.startswith("{|"):
            depth += 1
        elif depth and start.startswith("|}"):
            depth -= 1
            yield start[2:]
        elif depth and not start.startswith("=="):
            yield from (title for title in _ITALIC.findall(line) if title.count("{{") == title.count("}}"))
        else:
            depth = 0  # a template may have closed the table
            yield line


def _well_nested(text: str) -> str:
    """Without the double brackets that have no partner, and with single ones as entities."""
    pieces: list[str] = []
    opened: list[tuple[str, int, int]] = []  # each bracket, its place in pieces, and the depth within it
    done = 0
    for found in _BRACKET.finditer(text):
        bracket = found[0]
        pieces += [text[done : found.start()], f"&#{ord(bracket)};" if len(bracket) == 1 else ""]
        done = found.end()
        if bracket in _OPENERS.values():
            opened.append((bracket, len(pieces) - 1, 0))
        elif bracket in _OPENERS and any(each[0] == _OPENERS[bracket] for each in opened[-NESTING:]):
            depth = 0
            while not pieces[-1]:
                opener, place, within = opened.pop()
                depth = max(depth, within)
                if opener == _OPENERS[bracket]:
                    pieces[place], pieces[-1] = f"{opener} ", bracket  # {{{{ would start a parameter
            if depth >= NESTING:
                raise UnreadableError(f"a page nests templates or links over {NESTING} deep; repair it")
            if opened:
                opened[-1] = *opened[-1][:2], max(opened[-1][2], depth + 1)
    return "".join([*pieces, text[done:]])
