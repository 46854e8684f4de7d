"""JSON as text: parsed as tools write it, and edited in place so that its layout survives."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import orjson

from wordprint.transcripts.problems import at_line

Place = tuple[str | int, ...]
"""The keys and indexes that lead to a value, as in `("segments", 3, "speaker")`."""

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


def edit_json(text: str, values: Mapping[Place, str], keys: Mapping[Place, str] | None = None) -> str:
    """`text` with new strings for the values and keys at the given places, and nothing else changed."""
    keys = keys or {}
    deepest = max(map(len, [*values, *keys]), default=0)
    pieces, done = [], 0
    for place, is_key, token in _scalars(text):
        if len(place) <= deepest and (new := (keys if is_key else values).get(tuple(place))) is not None:
            pieces += [text[done : token.start()], orjson.dumps(new).decode()]
            done = token.end()
    return "".join([*pieces, text[done:]])


def _scalars(text: str) -> Iterator[tuple[list[str | int], bool, re.Match[str]]]:
    """Each key and plain value of valid JSON: its place, whether it is a key, and its token."""
    place: list[str | int] = []
    key_is_next = False
    for token in _TOKEN.finditer(text):
        match token[0]:
            case "{" | "[" as opening:
                key_is_next = opening == "{"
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
