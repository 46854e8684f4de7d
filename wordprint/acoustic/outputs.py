"""Transcript files: where each goes, whether it is already done, and that no edit of the user's is lost."""

import hashlib
import os
import uuid
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from wordprint.errors import WordprintError
from wordprint.transcripts.folders import stem_of
from wordprint.transcripts.identity import telling_folders
from wordprint.transcripts.problems import UnreadableError, blaming
from wordprint.transcripts.source import Source

_ORIGIN = "transcribed_by_wordprint"


def targets(files: Mapping[Path, Path], out: Path | None) -> dict[Path, Path]:
    """Beside each file, or under `out` at its path within the folder that was asked for, which `files` gives.

    Namesakes from different places go under their folders' names.
    """
    namesakes = defaultdict(list)
    for audio, inner in files.items():
        namesakes[_json_for(out / inner if out else audio)].append(audio)
    found = {}
    for target, group in namesakes.items():
        parents = [audio.parent.resolve() for audio in group]
        for audio, folders in zip(group, telling_folders(parents), strict=True):
            found[audio] = target.parent.joinpath(*folders, target.name) if len(set(parents)) > 1 else target
    return {audio: found[audio] for audio in files}


class Output:
    """The transcript of one audio file."""

    def __init__(self, audio: Path, path: Path) -> None:
        self._audio, self.path = audio, path
        with blaming(audio), audio.open("rb") as file:
            self._audio_digest = hashlib.file_digest(file, "sha256").hexdigest()

    def is_done(self, asked: Mapping[str, object]) -> bool:
        """Whether the file is there, made with each setting that is not None. If not, it may be written."""
        if self.made_with(asked):
            return True
        self._require_replaceable()
        return False

    def made_with(self, asked: Mapping[str, object]) -> tuple[dict[str, Any], dict[str, Any]] | None:
        """The document and its settings, if it has each one that is not None."""
        found = self._on_file()
        return found if found and _agrees(found[1], asked) else None

    def prepare(self) -> None:
        """Finds a folder that cannot be written to before the work, not after."""
        with blaming(self.path.parent):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            probe = self._staged()
            probe.touch()
            probe.unlink()

    def write(self, document: Mapping[str, object], settings: Mapping[str, object]) -> None:
        """The file appears whole or not at all, so that an interrupted batch resumes where it stopped."""
        plain = orjson.loads(orjson.dumps(document, option=orjson.OPT_SERIALIZE_NUMPY))
        origin = {**settings, "audio": self._audio_digest, "content": _digest(plain)}
        self._require_replaceable()  # again, as a pass can take hours
        staged = self._staged()
        try:
            with blaming(self.path):
                staged.write_bytes(orjson.dumps(plain | {_ORIGIN: origin}, option=orjson.OPT_INDENT_2))
                staged.replace(self.path)
        finally:
            staged.unlink(missing_ok=True)

    def _staged(self) -> Path:
        return self.path.with_name(f".{uuid.uuid4().hex}.part")

    def _require_replaceable(self) -> None:
        if found := self._on_file():
            document, origin = found
            if origin.get("content") != _digest(document):
                raise WordprintError(
                    f"{self.path} was made with other options and edited since: "
                    "move it, or choose another --out."
                )

    def _on_file(self) -> tuple[dict[str, Any], dict[str, Any]] | None:
        """The document and its settings. A file that was not made from this audio is an error."""
        if not os.path.lexists(self.path):
            return None
        with blaming(self.path), suppress(UnreadableError):
            document = Source(self.path).json
            origin = document.pop(_ORIGIN, None) if isinstance(document, dict) else None
            if isinstance(origin, dict) and origin.get("audio") == self._audio_digest:
                return document, origin
        raise WordprintError(
            f"{self.path} is there already, and wordprint did not make it from {self._audio}: "
            "move it, or choose another --out folder."
        )


def _agrees(made: object, asked: object) -> bool:
    """None asks for nothing, at any depth."""
    if isinstance(made, Mapping) and isinstance(asked, Mapping):
        return all(_agrees(made.get(key), value) for key, value in asked.items())
    return asked is None or made == asked


def _json_for(audio: Path) -> Path:
    return audio.with_name(f"{stem_of(audio)}.json")


def _digest(document: Mapping[str, object]) -> str:
    return hashlib.sha256(orjson.dumps(document)).hexdigest()
