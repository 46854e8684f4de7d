"""Reading an export into a store, which may hold some of it already. The caller holds a transaction."""

import datetime
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError

import numpy as np
import orjson
from numpy.typing import NDArray

from wordprint.archive import (
    aliases,
    biographies,
    decisions,
    export_shapes,
    history,
    identity,
    recordings,
    traces,
    voices,
)
from wordprint.archive.aliases import Aliases
from wordprint.archive.articles import Article
from wordprint.archive.attribution import attribute
from wordprint.archive.biographies import Biography
from wordprint.archive.edits import decide_as_edited
from wordprint.archive.exporting import FORMAT, Row
from wordprint.archive.forgotten import digest_of, is_forgotten
from wordprint.archive.people import everyone
from wordprint.archive.recordings import Change
from wordprint.archive.settings import Settings
from wordprint.archive.standing import Decision
from wordprint.archive.store import Store
from wordprint.errors import WordprintError
from wordprint.transcripts import Recording, Turn, read_transcripts
from wordprint.transcripts.folders import EXPORT_FILE
from wordprint.transcripts.labels import is_placeholder, person_key
from wordprint.transcripts.shapes import check_shape

_LARGEST_IN_A_VOICE = 1e15
"""The squares of larger numbers could overflow."""


def export_at(path: Path) -> Path | None:
    """The export's folder, if the path is that folder or its list of contents."""
    folder = path.parent if path.name == EXPORT_FILE else path
    return folder if (folder / EXPORT_FILE).is_file() else None


def restore(store: Store, folder: Path) -> list[tuple[str, Change]]:
    """Everything but the articles, which `articles.add` keeps in a transaction of its own."""
    with _reading(folder):
        contents = orjson.loads((folder / EXPORT_FILE).read_bytes())
        if contents["format"] > FORMAT:
            raise WordprintError(f"{folder} was exported by a newer wordprint: upgrade wordprint to read it.")
        check_shape(contents, export_shapes.CONTENTS, EXPORT_FILE)
        if store.settings == Settings():
            store.keep_settings(Settings(**contents["settings"]))
        _restore_people(store, contents, folder)
        changes = [(entry, _restore_recording(store, entry, folder)) for entry in contents["recordings"]]
    return [(entry["id"], change) for entry, change in changes if "file" in entry]


def articles_in(folder: Path) -> list[Article]:
    with _reading(folder):
        return [
            Article(
                row["text"],
                _date(row["date"]),
                row["source"],
                row["title"],
            )
            for row in _checked_rows(folder / "articles.jsonl", export_shapes.ARTICLE)
        ]


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise WordprintError(
            f"The export in {folder} is damaged or incomplete ({error}): export the archive again, "
            f"or index {folder / 'transcripts'} for the names alone."
        ) from error


def _restore_people(store: Store, contents: Row, folder: Path) -> None:
    """What the store already says of a person stays: an export deletes and renames nobody."""
    present = [name for person in everyone(store) for name in (person.name, *person.aliases)]
    digests, keys = set(map(digest_of, present)), set(map(person_key, present))
    store.sql.executemany(
        "INSERT OR IGNORE INTO forgotten VALUES (?, ?)",
        [row for row in contents["forgotten"].items() if not digests.intersection(row)],
    )
    for table, columns in traces.TABLES.items():
        rows = [dict(zip(columns, row, strict=True)) for row in contents[table]]
        check_shape(rows, export_shapes.TRACES[table], table)
        values = ", ".join(f":{column}" for column in columns)
        store.sql.executemany(
            f"INSERT OR IGNORE INTO {table} SELECT {values} FROM forgotten WHERE digest = :person", rows
        )
    known = Aliases.kept_in(store)
    for spelling, name in contents["aliases"].items():
        if not (person_key(spelling) in keys or is_forgotten(store, spelling) or is_forgotten(store, name)):
            aliases.put(store, spelling, known.resolve(name))
    for row in _checked_rows(folder / "biographies.jsonl", export_shapes.BIOGRAPHY):
        biography = replace(Biography(**row), name=known.resolve(row["name"]))
        if not (is_forgotten(store, biography.name) or biographies.of_person(store, biography.name)):
            biographies.put(store, biography)


def _restore_recording(store: Store, entry: Row, folder: Path) -> Change:
    recording, written, is_edited = _recording(entry, folder)
    changed = _when_edited(entry, folder) if is_edited else entry.get("changed") or ""
    recording_id = identity.place(store, recording, "")
    change = recordings.put_as_of(store, recording, written, changed)
    number = identity.number_of(store, recording_id)

    changes = store.sql.total_changes
    if change == "added":
        store.sql.execute("UPDATE recordings SET sketch = ? WHERE number = ?", [entry["sketch"], number])
        store.sql.executemany(
            "UPDATE written SET since = ? WHERE recording = ? AND label = ?",
            [(since, number, label) for label, since in written.items() if since],
        )
    elif change != "superseded" and entry["sketch"] and recording.turns:
        recordings.keep_sketch(store, number, recording, replace=False)
    _restore_decisions(store, number, entry)
    if is_edited and change != "superseded":
        decide_as_edited(store, number, {row["made"] for row in entry["decisions"]})
    for voice in entry["voices"]:
        array = _voice(folder / "voices" / Path(voice["file"]).name, voice["model"])
        voices.restore(
            store, number, voice["label"], voice["model"], voice["timing"], voice["seconds"], array
        )
    if store.sql.total_changes != changes:
        attribute(store, number, Aliases.kept_in(store))
        recordings.release(store, number)
    return change


def _recording(entry: Row, folder: Path) -> tuple[Recording, dict[str, str], bool]:
    """The recording as it was indexed, since when each name has been written in it, and if it was edited.

    A transcript that was edited after the export is read like any other, so that the edits count.
    """
    date, source = _date(entry["date"]), Path(entry["source"]) if entry["source"] else None
    recording = Recording(entry["id"], (), entry["show"], date, source, named_after_file=bool(entry["stem"]))
    if "file" not in entry:
        return recording, {}, False
    file = _transcript(entry, folder)
    content = file.read_bytes().replace(b"\r\n", b"\n")  # as a copy by way of Windows may have
    if hashlib.sha256(content).hexdigest() == entry["sha256"]:
        turns = (
            Turn(r.get("label"), r["text"], r.get("start"), r.get("end"), r.get("role"))
            for r in _rows(content)
        )
        return replace(recording, turns=tuple(turns)), entry["written"], False
    batch = read_transcripts([file])
    if batch.failures:
        raise WordprintError(str(batch.failures[0]))
    [edited] = batch.recordings
    names = (label for label in edited.labels if not is_placeholder(label))
    recording = replace(recording, turns=edited.turns, show=edited.show, date=edited.date)
    return recording, dict.fromkeys(names, ""), True


def _transcript(entry: Row, folder: Path) -> Path:
    return folder / "transcripts" / Path(entry["file"]).name


def _when_edited(entry: Row, folder: Path) -> str:
    """When the file was saved. Whatever its clock says, that sorts after the version that was exported."""
    saved = datetime.datetime.fromtimestamp(_transcript(entry, folder).stat().st_mtime, datetime.UTC)
    return max(saved.isoformat("T", "microseconds"), f"{entry.get('changed') or ''}+")


def _restore_decisions(store: Store, number: int, entry: Row) -> None:
    held = {(r.made, r.label, r.name, r.turn): r for r in history.records(store, "recording = ?", number)}
    for row in entry["decisions"]:
        each = Decision(row["label"], row["name"], row["ruled_out"], row["turn"])
        made = (
            datetime.datetime.fromisoformat(row["made"])
            .astimezone(datetime.UTC)
            .isoformat("T", "microseconds")
        )
        is_wanted = not any(name and is_forgotten(store, name) for name in (each.name, each.label))
        same = held.get((made, each.label, each.name, each.turn))
        if is_wanted and not same:
            decisions.insert(store, number, each, row["fingerprint"], made, row["undone"])
        elif same and row["undone"] and not same.undone:
            store.sql.execute(
                "UPDATE decisions SET undone = ? WHERE number = ?", [row["undone"], same.number]
            )
    store.sql.executemany(
        """
        INSERT OR IGNORE INTO forgotten_speech SELECT ?, ?, ?, person FROM forgotten WHERE digest = ?
        """,
        [(number, row["fingerprint"], row["turn"], row["person"]) for row in entry["forgotten"]],
    )


def _rows(content: bytes) -> Iterator[Row]:
    return map(orjson.loads, filter(bytes.strip, content.splitlines()))


def _checked_rows(file: Path, shape: Row) -> list[Row]:
    rows = list(_rows(file.read_bytes()))
    check_shape(rows, [shape], file.name)
    return rows


def _date(text: str | None) -> datetime.date | None:
    return datetime.date.fromisoformat(text) if text else None


def _voice(file: Path, model: str) -> NDArray[np.floating]:
    """NumPy parses a header as Python. Mapping the file keeps a damaged one from asking for gigabytes."""
    try:
        array = np.array(np.lib.format.open_memmap(file, "r"))
    except (SyntaxError, TokenError, OverflowError, RecursionError, MemoryError) as fault:
        raise ValueError(f"{file.name} is no array") from fault
    size = model.rpartition("/")[2]
    if (
        array.dtype.kind != "f"
        or array.ndim != (2 if model == voices.CEPSTRA else 1)
        or (size.isdecimal() and len(array) != int(size))
        or not float(np.abs(array).max(initial=0)) < _LARGEST_IN_A_VOICE
    ):
        raise ValueError(f"{file.name} is no voice of its model")
    return array
