"""The whole store as plain files. `restoring` reads them back."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import orjson

from wordprint.archive import biographies, history, traces
from wordprint.archive.aliases import Aliases
from wordprint.archive.people import person_names
from wordprint.archive.store import Store
from wordprint.transcripts.folders import EXPORT_FILE
from wordprint.transcripts.labels import fold, is_placeholder

FORMAT = 1
_ID_IN_FILE_NAME = 60

Row = dict[str, Any]


def write(store: Store, folder: Path) -> int:
    """Returns the number of transcripts. The list of contents comes last, and makes the folder an export."""
    names, entries = person_names(store), []
    (folder / "transcripts").mkdir(parents=True)
    (folder / "voices").mkdir()
    listed = _rows(
        store, "SELECT number, id, show, date, changed, source, stem, sketch FROM recordings ORDER BY number"
    )
    for place, entry in enumerate(listed, 1):
        number = entry.pop("number")
        if content := _lines(_turns(store, number, entry, names)):
            slug = re.sub(r"[^a-z0-9]+", "-", fold(entry["id"]))[:_ID_IN_FILE_NAME]
            entry |= {"file": f"{place:06}-{slug}.jsonl", "sha256": hashlib.sha256(content).hexdigest()}
            (folder / "transcripts" / entry["file"]).write_bytes(content)
        entries.append(entry | _details(store, number) | {"voices": _voices(store, number, folder, place)})
    (folder / "biographies.jsonl").write_bytes(_lines(map(asdict, biographies.stored(store))))
    news = "SELECT date, source, title, text FROM articles LEFT JOIN article_sources ON article = number"
    (folder / "articles.jsonl").write_bytes(_lines(_rows(store, news)))
    aliases = Aliases.kept_in(store)
    contents = {
        "format": FORMAT,
        "settings": store.settings,
        "aliases": dict(zip(aliases.spellings, aliases.names, strict=True)),
        "forgotten": dict(store.sql.execute("SELECT digest, person FROM forgotten")),
        **{table: store.sql.execute(f"SELECT * FROM {table}").fetchall() for table in traces.TABLES},
        "recordings": entries,
    }
    (folder / EXPORT_FILE).write_bytes(orjson.dumps(contents, option=orjson.OPT_INDENT_2))
    return sum("file" in entry for entry in entries)


def _turns(store: Store, number: int, entry: Row, names: Mapping[str, str]) -> Iterator[Row]:
    """Native turns, whose `speaker` is a known person or a placeholder, and whose `label` is the file's."""
    people = dict(store.sql.execute("SELECT label, person FROM speakers WHERE recording = ?", [number]))
    query = 'SELECT text, start, "end", role, label, moved_to FROM turns WHERE recording = ? ORDER BY place'
    strangers: dict[str, str] = {}
    for turn in _rows(store, query, number):
        label = turn.pop("moved_to") or turn["label"]
        if label in people:
            speaker = names[people[label]]
        elif label and not (label == turn["label"] and is_placeholder(label)):
            speaker = strangers.setdefault(label, f"Unnamed {len(strangers) + 1}")
        else:
            speaker = label
        given = {
            key: value
            for key, value in (turn | {"show": entry["show"], "date": entry["date"]}).items()
            if value is not None
        }
        yield {"recording": entry["id"], "speaker": speaker, **given}


def _details(store: Store, number: int) -> Row:
    decisions = [asdict(record) for record in history.records(store, "recording = ?", number)]
    return {
        "written": dict(store.sql.execute("SELECT label, since FROM written WHERE recording = ?", [number])),
        "decisions": [
            {k: v for k, v in each.items() if k not in ("number", "recording")} for each in decisions
        ],
        "forgotten": _rows(
            store, "SELECT fingerprint, turn, person FROM forgotten_speech WHERE recording = ?", number
        ),
    }


def _voices(store: Store, number: int, folder: Path, place: int) -> list[Row]:
    voices = _rows(
        store, "SELECT label, model, timing, seconds, array FROM voices WHERE recording = ?", number
    )
    for count, voice in enumerate(voices, 1):
        voice["file"] = f"{place:06}-{count}.npy"
        (folder / "voices" / voice["file"]).write_bytes(voice.pop("array"))
    return voices


def _rows(store: Store, query: str, *values: object) -> list[Row]:
    cursor = store.sql.execute(query, values)
    columns = [name for name, *_ in cursor.description]
    return [dict(zip(columns, row, strict=True)) for row in cursor]


def _lines(rows: Iterable[Row]) -> bytes:
    return b"".join(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
