"""Reading an export of any format, and checking each value before it is used."""

import datetime
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
import orjson

from wordprint.archive import upgrading, voices
from wordprint.archive.articles import Article
from wordprint.archive.biographies import Biography
from wordprint.archive.directory import Directory
from wordprint.archive.edits import with_speakers
from wordprint.archive.exporting import FORMAT, Row
from wordprint.archive.versions import Record, Version
from wordprint.errors import WordprintError
from wordprint.transcripts import Recording, Turn, read_text
from wordprint.transcripts.folders import EXPORT_FILE
from wordprint.transcripts.labels import is_placeholder
from wordprint.transcripts.matching import Fingerprint, Speech
from wordprint.transcripts.shapes import check_shape
from wordprint.transcripts.values import clean_name

_LARGEST_IN_A_VOICE = 1e15
"""The squares of larger numbers could overflow."""


def _name(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _count(value: object) -> bool:
    return type(value) is int and abs(value) < 2**62


def _seconds(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value < 2**63


def _hashes(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("(?:[0-9a-f]{8})+", value))


def _time(value: object) -> bool:
    return isinstance(value, str) and 1 < datetime.datetime.fromisoformat(value).year < datetime.MAXYEAR


_TEXT = (str, None)
_DECISION = {"label": str, "name": (_name, None), "ruled_out": bool, "turn": (_count, None)}
_DECISION |= {"fingerprint": _hashes, "made": _time, "undone": (_time, None), "number": (_count, None)}
_RECORDING = {
    "id": _name,
    **dict.fromkeys(("show", "date", "given_id", "stem", "file"), _TEXT),
    **dict.fromkeys(("fingerprint", "sketch"), (_hashes, None)),
    "decisions": [_DECISION],
    "forgotten": [{"fingerprint": _hashes, "turn": _count, "person": str, "label": _TEXT}],
    "voices": [{"label": str, "model": str, "timing": str, "seconds": _seconds, "file": str}],
}
_TURN = {"text": str, "start": (int, float, None), "end": (int, float, None)}
_TURN |= dict.fromkeys(("speaker", "role", "show", "date", "label", "written"), _TEXT)
_BIOGRAPHY = {"name": _name, "text": str, "revision": (_count, None)}
_BIOGRAPHY |= dict.fromkeys(("title", "url", "language"), _TEXT)
_ARTICLE = {"text": str, "title": str, "date": _TEXT, "source": _TEXT}
_FORMAT_1 = {"aliases": {str: _name}, "forgotten": {str: str}, "recordings": [{"written": {str: str}}]}
_TABLES: dict[str, list[Any]] = {
    "renamings": [_count, _name, _name, (bool, _count)],
    "guesses": [_hashes, (_hashes, lambda it: it == ""), _name, _TEXT],
    "forgotten_names": [str, str, str],
    "forgotten_labels": [_hashes, str],
    "forgotten_runs": [_count, _count, _count, _count, str],
}


def export_at(path: Path) -> Path | None:
    """The export's folder, if the path is that folder or its list of contents."""
    folder = path.parent if path.name == EXPORT_FILE else path
    return folder if (folder / EXPORT_FILE).is_file() else None


class Export:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with self._reading():
            self.contents = it = orjson.loads((folder / EXPORT_FILE).read_bytes())
            if it["format"] > FORMAT:
                raise WordprintError(
                    f"{folder} was exported by a newer wordprint: upgrade wordprint to read it."
                )
            check_shape(it, {"settings": {str: (int, float)}, "recordings": [_RECORDING]}, EXPORT_FILE)
            if it["format"] == 1:
                self._upgrade()
            check_shape(it["people"], {str: _name}, "people")
            for table, columns in _TABLES.items():
                rows = [dict(zip(map(str, range(len(columns))), row, strict=True)) for row in it[table]]
                check_shape(rows, [{str(place): each for place, each in enumerate(columns)}], table)
            self.directory = Directory(list(it["people"]), list(it["people"].values()))
            self.biographies = [Biography(**row) for row in self._rows("biographies.jsonl", _BIOGRAPHY)]
            news = self._rows("articles.jsonl", _ARTICLE)
            self.articles = [Article(it["text"], _date(it["date"]), it["source"], it["title"]) for it in news]

    def version(self, entry: Row) -> Version:
        """One of the `recordings`, with whatever was edited in its transcript."""
        with self._reading():
            rows = self._rows(f"transcripts/{Path(entry['file']).name}", _TURN) if entry.get("file") else []
            speakers = [clean_name(row.get("speaker")) for row in rows]
            turns = tuple(
                Turn(row.get("label") or speaker, row["text"], *map(row.get, ("start", "end", "role")))
                for row, speaker in zip(rows, speakers, strict=True)
            )
            show, is_file = entry["show"], bool(entry["named_after_file"])
            recording = Recording(
                entry["id"], turns, show, named_after_file=is_file, original_id=entry["given_id"]
            )
            version = Version(
                Speech(recording, Fingerprint.parse(entry["fingerprint"])),
                [row.get("written") for row in rows],
                [_record(each, rows) for each in entry["decisions"]],
                voices.placed([self._voice(each) for each in entry["voices"]], recording),
            )
            names = [None if not each or is_placeholder(each) else each for each in speakers]
            if self.contents["format"] == 1:
                version = upgrading.upgraded(version, entry["written"], names, self.directory)
            else:
                resolve = self.directory.resolve
                version = with_speakers(
                    version, names, self.directory, lambda name, it: resolve(name, show) == it
                )
            first = rows[0] if rows else entry
            return version.with_recording(show=first.get("show"), date=_date(first.get("date")))

    def _upgrade(self) -> None:
        it, used = self.contents, []
        check_shape(it, _FORMAT_1, EXPORT_FILE)
        for entry in it["recordings"]:
            entry |= {"given_id": entry["stem"], "named_after_file": entry["stem"]}
            entry["fingerprint"] = "0" * 8 + (entry["sketch"] or "")
            names = [*entry["written"], *(row["name"] for row in entry["decisions"])]
            used += [(name, entry["show"]) for name in names]
        it["renamings"] = upgrading.renamings_of(it["aliases"], used)
        directory = Directory.of([], it["renamings"])
        it |= {"people": dict(zip(directory.spellings, directory.names, strict=True)), "guesses": []}
        it["forgotten_names"] = [[digest, "", person] for digest, person in it["forgotten"].items()]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise WordprintError(
                f"The export in {self._folder} is damaged or incomplete ({error}): export the archive again, "
                f"or index {self._folder / 'transcripts'} for the names alone."
            ) from error

    def _rows(self, name: str, shape: Row) -> list[Row]:
        file = self._folder / name
        # A transcript may have been saved by an editor. The other files may be larger than any transcript.
        content = read_text(file).encode() if shape is _TURN and file.stat().st_size else file.read_bytes()
        rows = [orjson.loads(line) for line in content.splitlines() if line.strip()]
        check_shape(rows, [shape], name)
        return rows

    def _voice(self, row: Row) -> voices.Voice:
        """NumPy parses a header as Python. Mapping the file keeps a damaged one from asking for gigabytes."""
        file, model = self._folder / "voices" / Path(row["file"]).name, row["model"]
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
        return voices.Voice(row["label"], model, row["timing"], row["seconds"], voices.packed(array, model))


def _record(row: Row, turns: list[Row]) -> Record:
    made = datetime.datetime.fromisoformat(row["made"]).astimezone(datetime.UTC)
    number = row.get("number") or 0
    places = [place for place, turn in enumerate(turns) if number in turn.get("decisions", ())]
    given: Row = {key: row.get(key) for key in _DECISION}
    return replace(Record(**given), made=made.isoformat("T", "microseconds"), number=number, places=places)


def _date(text: str | None) -> datetime.date | None:
    return datetime.date.fromisoformat(text) if text else None
