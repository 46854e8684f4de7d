"""Splitting a record of speech, such as a JSON object or a row, where part of it has moved."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from wordprint.transcripts.renaming import Portion
from wordprint.transcripts.times import seconds_or_none
from wordprint.transcripts.values import clock_time


class Keys(NamedTuple):
    """Where a record has each field, if it has it."""

    speaker: Any
    text: Any
    start: Any
    end: Any


def split_record(
    record: Mapping[Any, Any], keys: Keys, parts: Sequence[Portion], usual: str | None
) -> Iterator[dict[Any, Any]]:
    """A record for each part, with its share of the time. `usual` is the new label of what stays."""
    text = record.get(keys.text) or ""
    for start, stop, name in parts:
        new = {keys.speaker: label} if (label := name or usual) else {}
        if len(parts) > 1:
            new[keys.text] = text[start:stop].strip()
            for key, offset in ((keys.start, start), (keys.end, stop)):
                if 0 < offset < len(text) and key in record:
                    new[key] = _between(record, keys, offset / len(text), record[key])
        yield {**record, **new}


def _between(record: Mapping[Any, Any], keys: Keys, share: float, written: Any) -> Any:
    """A time in the unit and notation of the one that is `written`."""
    start, end = (seconds_or_none(record.get(key)) for key in (keys.start, keys.end))
    if start is None or end is None:
        return written
    time = round(start + share * (end - start), 3)
    if not isinstance(written, str):
        return round(time) if isinstance(written, int) else time
    return clock_time(time) if ":" in written else str(round(time) if written.isdecimal() else time)
