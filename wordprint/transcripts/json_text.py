"""JSON as text: parsed as tools write it, and edited in place so that its layout survives."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import orjson

from wordprint.transcripts.problems import at_line

Place = tuple[str | int, ...]
"""The keys and indexes that lead to a value, as in `("segments", 3, "speaker")`."""
Replacement = str | Sequence[Mapping[str, Any]]
"""A string for a plain value, or some objects for one object in a list."""

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_TOKEN = re.compile(rf'{_STRING}|[{{}}\[\],]|[^\s"{{}}\[\],:]+', re.DOTALL)
_NON_NUMBER = re.compile(rf"({_STRING})|NaN|-?Infinity", re.DOTALL)


def parse_json(text: str, first_line: int = 1) -> Any:
    """Parse JSON. `NaN` and `Infinity`, which Python tools write though JSON forbids them, become None."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as fault:
        if "NaN" in text or "Infinity" in text:
            strict = _NON_NUMBER.sub(lambda found: found[1] or "null", text)
            if strict != text:
                return parse_json(strict, first_line)
        line = first_line + fault.lineno - 1
        raise at_line(line, f"the JSON is damaged ({fault.msg}); repair it or export it again") from None


def edit_json(text: str, values: Mapping[Place, Replacement], keys: Mapping[Place, str] | None = None) -> str:
    """`text` with new values and keys at the given places, and nothing else changed."""
    keys = keys or {}
    deepest = max(map(len, [*values, *keys]), default=0)
    pieces, done = [], 0
    for place, is_key, token in _tokens(text):
        new = (keys if is_key else values).get(tuple(place)) if len(place) <= deepest else None
        if new is None or token.start() < done:
            continue
        pieces.append(text[done : token.start()])
        if isinstance(new, str):
            pieces.append(orjson.dumps(new).decode())
            done = token.end()
        else:
            done = json.JSONDecoder().raw_decode(text, token.start())[1]
            pieces.append(_laid_out(new, text[token.start() : done]))
    return "".join([*pieces, text[done:]])


def like_object(value: Mapping[str, Any], old: str) -> str:
    """An object with the spacing, indentation and line ends of another."""
    lines = old.splitlines(keepends=True)
    if len(lines) < 3:
        separators = (", ", ": ") if '": ' in old else (",", ":")
        return json.dumps(value, ensure_ascii=False, separators=separators)
    inner, outer = (line[: len(line) - len(line.lstrip(" \t"))] for line in (lines[1], lines[-1]))
    written = json.dumps(value, ensure_ascii=False, indent=inner.removeprefix(outer))
    return written.replace("\n", lines[0][len(lines[0].rstrip("\r\n")) :] + outer)


def _laid_out(objects: Sequence[Mapping[str, Any]], old: str) -> str:
    gap = re.search(r"\r?\n[ \t]*(?=}$)", old)
    return f",{gap[0] if gap else ' '}".join(like_object(each, old) for each in objects)


def _tokens(text: str) -> Iterator[tuple[list[str | int], bool, re.Match[str]]]:
    """Each key, plain value and `{` of valid JSON: its place, whether it is a key, and its token."""
    place: list[str | int] = []
    key_is_next = False
    for token in _TOKEN.finditer(text):
        match token[0]:
            case "{" | "[" as opening:
                if key_is_next := opening == "{":
                    yield place, False, token
                place.append("" if key_is_next else 0)
            case "}" | "]":
                place.pop()
            case ",":
                key_is_next = isinstance(place[-1], str)
                if isinstance(place[-1], int):
                    place[-1] += 1
            case scalar:
                if key_is_next:
                    place[-1] = orjson.loads(scalar)
                yield place, key_is_next, token
                key_is_next = False
