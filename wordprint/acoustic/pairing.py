"""Finding audio files, and the one that belongs to each recording."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from wordprint.errors import WordprintError
from wordprint.transcripts import Recording
from wordprint.transcripts.folders import as_id, files_in, stem_of
from wordprint.transcripts.media import SUFFIXES_BEST_FIRST, is_audio
from wordprint.transcripts.problems import blaming


def audio_in(folder: Path) -> list[Path]:
    """The audio and video in and below a folder. Of `ep1.wav` and `ep1.mp3`, only the better form."""
    with blaming(folder):
        folder.stat()
    forms = defaultdict(list)
    for path in filter(is_audio, files_in(folder, _refuse)):
        forms[path.with_suffix("")].append(path)
    if not forms:
        raise WordprintError(f"{folder} holds no audio or video: check the path.")
    return list(map(_best_form, forms.values()))


def pair(recordings: Iterable[Recording], folder: Path | str) -> dict[str, Path]:
    """The audio of each recording that has some, by id. Letter case does not matter."""
    namesakes = defaultdict(list)
    for path in audio_in(Path(folder)):
        for name in {_key(stem_of(path)), _key(path.name)}:
            namesakes[name].append(path)
    paired: dict[str, Path] = {}
    claims = defaultdict(list)
    for recording in recordings:
        if candidates := namesakes.get(_key(PurePosixPath(recording.id).name)):
            path = _closest(recording, candidates)
            claims[path].append(recording)
    for path, rivals in claims.items():
        kinship = [_kinship(recording, path) for recording in rivals]
        if kinship.count(max(kinship)) > 1:
            raise WordprintError(
                f"{path} could be the audio of {rivals[0].id} or of {rivals[1].id}: "
                "put it in a folder that is named like its transcript's."
            )
        paired[rivals[kinship.index(max(kinship))].id] = path
    return paired


def beside(recordings: Sequence[Recording]) -> dict[str, Path]:
    """The audio that lies beside each transcript of one recording, under the same name in any case."""
    held = Counter(each.source for each in recordings)
    forms = defaultdict(list)
    for folder in {source.parent for source in held if source}:
        for path in filter(is_audio, sorted(folder.glob("*"))):
            forms[folder, _key(stem_of(path))].append(path)
    return {
        each.id: _best_form(found)
        for each in recordings
        if each.source and held[each.source] == 1
        if (found := forms.get((each.source.parent, _key(stem_of(each.source)))))
    }


def _best_form(paths: Iterable[Path]) -> Path:
    return min(paths, key=lambda path: SUFFIXES_BEST_FIRST.index(path.suffix.lower()))


def _closest(recording: Recording, candidates: list[Path]) -> Path:
    best, *others = sorted(candidates, key=lambda path: _kinship(recording, path), reverse=True)
    if others and _kinship(recording, others[0]) == _kinship(recording, best):
        raise WordprintError(
            f"Both {best} and {others[0]} could be the audio of {recording.id}: "
            "put the right one in a folder that is named like the transcript's, or rename the other."
        )
    return best


def _kinship(recording: Recording, audio: Path) -> int:
    """How many folders of the audio are named like the recording's own, or like its show."""
    own = [*PurePosixPath(recording.id).parent.parts, recording.show or ""]
    if recording.source:
        own += recording.source.absolute().parent.parts
    return len(set(map(_key, own)) & set(map(_key, audio.absolute().parent.parts)))


def _key(name: str) -> str:
    return as_id(name).casefold()


def _refuse(path: Path, fault: OSError) -> None:
    with blaming(path):
        raise fault
