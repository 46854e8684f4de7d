"""What the values in an export must be, in the notation of `check_shape`."""

import datetime
import re

from wordprint.archive import traces


def _is_name(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**63


def _is_seconds(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value < 2**63


def _is_hashes(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("(?:[0-9a-f]{8})+", value))


def _is_time(value: object) -> bool:
    return isinstance(value, str) and 1 < datetime.datetime.fromisoformat(value).year < datetime.MAXYEAR


_TEXT = (str, None)
_DECISION = {
    "label": str,
    "name": (_is_name, None),
    "ruled_out": bool,
    "turn": (_is_count, None),
    "fingerprint": _is_hashes,
    "made": _is_time,
    "undone": (_is_time, None),
}
_RECORDING = {
    "id": _is_name,
    **dict.fromkeys(("show", "date", "changed", "source", "stem", "file", "sha256"), _TEXT),
    "sketch": (_is_hashes, None),
    "written": {str: str},
    "decisions": [_DECISION],
    "forgotten": [{"fingerprint": _is_hashes, "turn": _is_count, "person": str}],
    "voices": [{"label": str, "model": str, "timing": str, "seconds": _is_seconds, "file": str}],
}
CONTENTS = {
    "settings": {str: (int, float)},
    "aliases": {str: _is_name},
    "forgotten": {str: str},
    **{table: [list] for table in traces.TABLES},
    "recordings": [_RECORDING],
}
_TRACE = {"fingerprint": _is_hashes, "person": str}
TRACES = {
    table: [{name: _TRACE.get(name, _is_count) for name in columns}]
    for table, columns in traces.TABLES.items()
}
BIOGRAPHY = {
    "name": _is_name,
    "text": str,
    "revision": (_is_count, None),
    **dict.fromkeys(("title", "url", "language"), _TEXT),
}
ARTICLE = {"text": str, "title": str, "date": _TEXT, "source": _TEXT}
