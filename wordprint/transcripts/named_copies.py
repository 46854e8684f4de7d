"""Copies of transcripts in their own format, with names in place of labels and nothing else changed."""

import gzip
import hashlib
import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import MappingProxyType

from wordprint.errors import WordprintError
from wordprint.transcripts.diarization import read_diarization
from wordprint.transcripts.folders import MANIFEST_NAME, as_id, stem_of
from wordprint.transcripts.formats.columns import as_cell
from wordprint.transcripts.formats.detection import detect
from wordprint.transcripts.identity import telling_folders
from wordprint.transcripts.likeness import sketch
from wordprint.transcripts.manifest import Copy, Guesses, Manifest
from wordprint.transcripts.model import Recording
from wordprint.transcripts.options import ReadOptions
from wordprint.transcripts.problems import blaming
from wordprint.transcripts.roles import name_and_note
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import clean_name

_Names = Mapping[str, Mapping[str, str]]


@dataclass(slots=True)
class _Job:
    """One file to write: a transcript, or the diarization that holds its labels."""

    original: Path
    target: Path
    recordings: list[Recording]
    is_diarization: bool = False


def write_named_copies(
    recordings: Sequence[Recording],
    names: _Names,
    out: Path,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (frozen)
    *,
    confirmed: Mapping[str, Collection[str]] = MappingProxyType({}),
) -> list[Path]:
    """Copy each recording's file into `out`, renamed by `names` (recording id, then label), and list them.

    Every name is noted as a guess in a manifest, save for the labels in `confirmed`, which a person
    decided. Nothing is overwritten but an earlier, unedited copy of the same original.
    """
    try:
        folders = _Folders()
        jobs = _plan(recordings, Path(out), folders)
        contents = [_named_content(job, names, options) for job in jobs]
        for job, content in zip(jobs, contents, strict=True):
            folders.note(job, content, [_guesses(job, one, names, confirmed) for one in job.recordings])
        # The manifests go first, so that an interruption never leaves a guess that looks like a fact.
        folders.save()
        for job, content in zip(jobs, contents, strict=True):
            _write(job.target, content)
    except OSError as fault:
        where = fault.filename or out
        raise WordprintError(f"{where}: {fault.strerror}; choose a folder that you can write to.") from fault
    return [job.target for job in jobs]


class _Folders:
    """The manifests of the folders being written to."""

    def __init__(self) -> None:
        self._manifests: dict[Path, Manifest] = {}
        self._new: dict[Path, dict[str, list[Guesses]]] = defaultdict(dict)

    def manifest(self, folder: Path) -> Manifest:
        if folder not in self._manifests:
            with blaming(folder):
                self._manifests[folder] = Manifest.load(folder)
        return self._manifests[folder]

    def holds_another(self, target: Path, original: Path) -> bool:
        """Whether `target` is wordprint's copy of some other original."""
        copy = self.manifest(target.parent).copies.get(as_id(target.name))
        if not copy or not target.exists():
            return False
        return copy.original_path != _path_digest(original) and copy.original != _digest(original)

    def check_free(self, target: Path, original: Path) -> None:
        if not os.path.lexists(target):
            return
        copy = self.manifest(target.parent).copies.get(as_id(target.name))
        if copy is None or self.holds_another(target, original) or target.samefile(original):
            raise WordprintError(f"{target} is there already and would be lost; choose another --out folder.")
        if copy.written != _digest(target):
            raise WordprintError(
                f"{target} was edited since it was written; move it or choose another --out."
            )

    def note(self, job: _Job, content: bytes, guesses: list[Guesses]) -> None:
        name = as_id(job.target.name)
        copy = Copy(hashlib.sha256(content).hexdigest(), _digest(job.original), _path_digest(job.original))
        self.manifest(job.target.parent).copies[name] = copy
        self._new[job.target.parent][name] = [] if job.is_diarization else guesses

    def save(self) -> None:
        for folder, by_file in self._new.items():
            manifest = self._manifests[folder]
            new = [entry for entries in by_file.values() for entry in entries]
            current = set(new)
            older = [
                replace(entry, file=None) if entry.file in by_file else entry
                for entry in manifest.guesses
                if entry not in current and (entry.names or entry.file not in by_file)
            ]
            manifest.guesses = list(dict.fromkeys([*older, *new]))
            _write(folder / MANIFEST_NAME, manifest.to_bytes())


def _plan(recordings: Sequence[Recording], out: Path, folders: _Folders) -> list[_Job]:
    by_source: dict[Path, list[Recording]] = defaultdict(list)
    for recording in recordings:
        if recording.source is None:
            raise WordprintError(
                f"{recording.id!r} was not read from a file; write it with write_transcripts."
            )
        by_source[recording.source].append(recording)
    jobs = [_Job(source, target, by_source[source]) for source, target in _targets(by_source, out, folders)]
    jobs += _diarization_jobs(jobs)
    taken: dict[str, _Job] = {}
    originals = {job.original.resolve() for job in jobs}
    for job in jobs:
        rival = taken.setdefault(str(job.target).casefold(), job)
        if rival is not job:
            raise WordprintError(
                f"{rival.original} and {job.original} would both be {job.target}; rename one."
            )
        if job.target.resolve() in originals:
            raise WordprintError(
                f"{job.target} is an original and would be lost; choose another --out folder."
            )
        folders.check_free(job.target, job.original)
    return jobs


def _targets(sources: Collection[Path], out: Path, folders: _Folders) -> list[tuple[Path, Path]]:
    """Each file goes straight into `out`. Namesakes go under their folders' names, as in their ids."""
    namesakes = defaultdict(list)
    for source in sources:
        namesakes[stem_of(source).casefold()].append(source)
    targets = {}
    for group in namesakes.values():
        parents = [source.parent.resolve() for source in group]
        prefixes = telling_folders(parents) if len(set(parents)) > 1 else [()] * len(group)
        for source, parent, prefix in zip(group, parents, prefixes, strict=True):
            depths = range(len(prefix), len(parent.parts))
            places = [
                out.joinpath(*parent.parts[len(parent.parts) - depth :], source.name) for depth in depths
            ]
            targets[source] = next(
                (one for one in places if not folders.holds_another(one, source)), places[0]
            )
    return [(source, targets[source]) for source in sources]


def _diarization_jobs(jobs: list[_Job]) -> Iterator[_Job]:
    """Each diarization goes beside the copies that need it, under a name by which they will find it."""
    users: dict[tuple[Path, Path], list[tuple[_Job, Recording]]] = defaultdict(list)
    for job in jobs:
        for recording in job.recordings:
            if recording.diarization:
                users[recording.diarization, job.target.parent].append((job, recording))
    for (original, folder), using in users.items():
        stems = {stem_of(job.target) for job, _ in using}
        stem = stems.pop() if len(stems) == 1 else stem_of(original)
        with blaming(original):
            suffix = detect(Source(original)).SUFFIXES[0]
        yield _Job(original, folder / f"{stem}{suffix}", [one for _, one in using], is_diarization=True)


def _named_content(job: _Job, names: _Names, options: ReadOptions) -> bytes:
    by_id = {_stated_id(recording): recording for recording in job.recordings}
    if job.is_diarization:
        ids = list(read_diarization(job.original))
        by_id = {
            ids[0] if len(ids) == 1 else as_cell(_stated_id(one) or one.id.rpartition("/")[2]): one
            for one in job.recordings
        }
    renamings = {key: _renaming(recording, names) for key, recording in by_id.items()}

    def renamer(recording: str | None, label: str | None) -> str | None:
        renaming = renamings.get(recording, {})
        if label is None or label in renaming:
            return renaming.get(label or "")
        bare, role = name_and_note(label)
        return f"{name} ({role})" if role and (name := renaming.get(bare)) else None

    with blaming(job.original):
        source = Source(job.original, None if job.is_diarization else options.encoding)
        content = detect(source).rename(source, renamer)
    return gzip.compress(content, 6, mtime=0) if source.gzipped and not job.is_diarization else content


def _renaming(recording: Recording, names: _Names) -> dict[str, str | None]:
    """The new name of each of a recording's labels; None where it stays."""
    given = {label: clean_name(names.get(recording.id, {}).get(label)) for label in recording.labels}
    return {label: None if name == label else name for label, name in given.items()}


def _guesses(
    job: _Job, recording: Recording, names: _Names, confirmed: Mapping[str, Collection[str]]
) -> Guesses:
    """A guess stays one when it is copied again, and a name is one if any of its labels was guessed."""
    guessed = {
        name or label
        for label, name in _renaming(recording, names).items()
        if (name or label in recording.guesses) and label not in confirmed.get(recording.id, ())
    }
    return Guesses(as_id(job.target.name), _stated_id(recording), tuple(sorted(guessed)), sketch(recording))


def _stated_id(recording: Recording) -> str | None:
    return None if recording.named_after_file else recording.id


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _path_digest(path: Path) -> str:
    """The manifest travels with the copies, so it does not spell out where the originals are."""
    return hashlib.sha256(os.fsencode(path.resolve())).hexdigest()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".wordprint-{os.getpid()}.part")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
