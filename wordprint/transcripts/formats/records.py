"""Turns from records with named fields: lines of JSON Lines, rows of a table, items of a JSON list."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from wordprint.transcripts.dates import DateColumn
from wordprint.transcripts.formats.base import Draft
from wordprint.transcripts.formats.splitting import Keys, split_record
from wordprint.transcripts.model import Recording, Turn
from wordprint.transcripts.problems import UnreadableError, shown
from wordprint.transcripts.renaming import Renamer
from wordprint.transcripts.tables import match_headings
from wordprint.transcripts.times import seconds_or_none
from wordprint.transcripts.values import clean_name, is_blank, nfc

FIELDS = {
    "recording": ("session id",),
    "speaker": ("speaker name", "speaker label", "speaker id"),
    "text": ("words", "sentence", "utterance"),
    "start": ("start time",),
    "end": ("end time",),
    "role": (),
    "show": (),
    "date": (),
}
"""The native fields, and what SegLST and others call them. Other keys are ignored."""

_SPLIT = "correct one, or give each recording its own id"


@lru_cache(maxsize=256)
def keys_of_fields(keys: tuple[str, ...]) -> dict[str, str]:
    """Which of a record's keys holds each field."""
    return {field: keys[position] for field, position in match_headings(keys, FIELDS).items()}


@lru_cache(maxsize=256)
def _picker(keys: tuple[str, ...]) -> Callable[[list[Any]], tuple[Any, ...]]:
    """Takes all the `FIELDS` from a record's values in one step; an absent field gets the last value."""
    positions = match_headings(keys, FIELDS)
    if "text" not in positions:
        raise UnreadableError('a turn has no "text"; give every turn a speaker and a text')
    return itemgetter(*(positions.get(field, -1) for field in FIELDS))


def is_turn(record: object) -> bool:
    return isinstance(record, dict) and "text" in keys_of_fields(tuple(record))


def are_native(items: list[Any]) -> bool:
    """Whether a list of turns has fields that no tool's segments have, or SegLST's `words`."""
    if not items or not is_turn(items[0]):
        return False
    text_key = keys_of_fields(tuple(items[0]))["text"]
    layouts = {tuple(item) for item in items if isinstance(item, dict)}
    is_described = any(
        keys_of_fields(keys).keys() & {"recording", "role", "show", "date"} for keys in layouts
    )
    return not isinstance(items[0][text_key], list) and (is_described or text_key == "words")


def collect(records: Iterable[tuple[int, Any]], unit: str) -> list[Draft]:
    """The recordings in numbered records. `unit` says what the numbers count, as in "line"."""
    drafts: dict[str | None, Draft] = {}
    dates: dict[tuple[str | None, str | None], int] = {}
    draft, last_heading = Draft(), None
    for number, record in records:
        try:
            if type(record) is not dict:
                raise UnreadableError(f"{shown(record)} is not a turn; write an object with speaker and text")
            name, speaker, text, start, end, role, show, date = _picker(tuple(record))(
                [*record.values(), None]
            )
            if (heading := (name, show, date)) != last_heading:
                draft, last_heading = _draft_for(drafts, clean_name(name), clean_name(show)), heading
                if not is_blank(date):
                    dates.setdefault((draft.id, clean_name(date)), number)
            if type(text) is not str:
                text = _as_text(text)
            draft.turns.append(
                Turn(
                    clean_name(speaker),
                    nfc(text.strip()),
                    None if start is None else seconds_or_none(start),
                    None if end is None else seconds_or_none(end),
                    None if role is None else clean_name(role),
                )
            )
        except UnreadableError as fault:
            raise UnreadableError(f"on {unit} {number}, {fault}") from None
    _set_dates(drafts, dates, unit)
    return list(drafts.values())


def _draft_for(drafts: dict[str | None, Draft], name: str | None, show: str | None) -> Draft:
    draft = drafts.setdefault(name, Draft(name))
    if None in drafts and len(drafts) > 1:
        raise UnreadableError("only some turns say which recording they are in; fill it in for all")
    if show and draft.show not in (None, show):
        raise UnreadableError(f"one recording has two shows, {shown(draft.show)} and {shown(show)}; {_SPLIT}")
    draft.show = draft.show or show
    return draft


def _set_dates(
    drafts: Mapping[str | None, Draft], dates: Mapping[tuple[str | None, str | None], int], unit: str
) -> None:
    column = DateColumn(text or "" for _, text in dates)
    for (name, text), number in dates.items():
        draft = drafts[name]
        try:
            date = column.parse(text or "")
            draft.date = draft.date or date
            if abs(date - draft.date).days > 1:  # a sitting may run past midnight
                raise UnreadableError(f"one recording has two dates, {draft.date} and {date}; {_SPLIT}")
        except UnreadableError as fault:
            raise UnreadableError(f"on {unit} {number}, {fault}") from None


def _as_text(value: object) -> str:
    if isinstance(value, dict | list):
        raise UnreadableError(f"the text is {shown(value)}; write it as a string")
    return "" if value is None else str(value)


def new_label(record: Mapping[str, Any], renamer: Renamer) -> Iterator[tuple[str, str]]:
    """The key of a record's label and what to put there, unless it stays."""
    if (label := _field(record, "speaker")) and (new := renamer(_field(record, "recording"), label)):
        yield keys_of_fields(tuple(record))["speaker"], new


def moved_records(records: Sequence[Mapping[str, Any]], renamer: Renamer) -> dict[int, list[dict[str, Any]]]:
    """What replaces each record that has moved speech."""
    found = {}
    for id in renamer.moves:
        own = [number for number, each in enumerate(records) if each and _field(each, "recording") == id]
        layouts = [keys_of_fields(tuple(records[number])) for number in own]
        texts = [_as_text(records[number][keys["text"]]) for number, keys in zip(own, layouts, strict=True)]
        for at, parts in renamer.parts(id, texts).items():
            record, layout = records[own[at]], {"speaker": "speaker"} | layouts[at]
            usual = renamer(id, _field(record, "speaker"))
            found[own[at]] = list(split_record(record, Keys(*map(layout.get, Keys._fields)), parts, usual))
    return found


def _field(record: Mapping[str, Any], field: str) -> str | None:
    return clean_name(record.get(keys_of_fields(tuple(record)).get(field, "")))


def record_of(recording: Recording, turn: Turn) -> dict[str, Any]:
    """A turn as the native format has it."""
    optional = {
        "start": turn.start,
        "end": turn.end,
        "show": recording.show,
        "date": recording.date and recording.date.isoformat(),
        "role": turn.role,
    }
    stated = {"recording": recording.id} if recording.id else {}
    required = {"speaker": turn.speaker, "text": turn.text}
    return stated | required | {key: value for key, value in optional.items() if value is not None}
