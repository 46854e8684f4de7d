"""Which recordings of a batch are one and the same, and an id of its own for each of the rest."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from wordprint.transcripts.folders import as_id, suffix_of
from wordprint.transcripts.labels import is_placeholder, person_key
from wordprint.transcripts.likeness import likeness, sketch, words_of
from wordprint.transcripts.model import Recording
from wordprint.transcripts.problems import Problem, shown

_ALIKE_IN_ONE_FOLDER = 0.3
_ALIKE_ELSEWHERE = 0.9
_TELLING_CHARACTERS = 200
"""Speech shorter than this may be the same in two recordings by chance."""


@dataclass(eq=False)
class Found:
    """A recording and the file that it was found in."""

    recording: Recording
    path: Path
    format_rank: int
    """Lower for a format that keeps more: times, words, voices."""

    @cached_property
    def folder(self) -> Path:
        return self.path.parent.resolve()

    @cached_property
    def sketch(self) -> tuple[int, ...]:
        return sketch(self.recording)

    @cached_property
    def people(self) -> set[str]:
        known = set(self.recording.labels) - self.recording.guesses
        return {person_key(label) for label in known if not is_placeholder(label)}

    @property
    def merit(self) -> tuple[int, ...]:
        """Of two forms of one episode, the better has more known people, fewer guesses, labels of its own."""
        own_labels = bool(self.recording.labels) and not self.recording.diarization
        return len(self.people), -len(self.recording.guesses), own_labels, -self.format_rank


def settle_ids(found: list[Found]) -> tuple[list[Recording], list[Problem], list[Problem]]:
    """The distinct recordings in their order, those whose id is ambiguous, and the repeats."""
    repeats = dict(_repeats_under_one_id(found))
    repeats |= _exports_under_other_names([one for one in found if one not in repeats])
    namesakes = defaultdict(list)
    for one in found:
        if one not in repeats:
            namesakes[one.recording.id].append(one)
    ids = {one: new_id for group in namesakes.values() for one, new_id in _distinct_ids(group).items()}
    holders = defaultdict(list)
    for one in found:
        if one in ids:
            holders[ids[one]].append(one)
    recordings, failures = [], []
    for new_id, (first, *others) in holders.items():
        if not others:
            recordings.append(replace(first.recording, id=new_id))
            continue
        for one, rival in [(first, others[0]), *((other, first) for other in others)]:
            reason = f"a different recording in {rival.path} is also called {shown(new_id)}; rename one"
            failures.append(Problem(one.path, reason))
    skipped = [
        Problem(one.path, f"{shown(one.recording.id)} is read from {kept.path}, which holds the same speech")
        for one, kept in repeats.items()
    ]
    return recordings, failures, skipped


def _repeats_under_one_id(found: list[Found]) -> Iterator[tuple[Found, Found]]:
    namesakes = defaultdict(list)
    for one in found:
        namesakes[one.recording.id].append(one)
    for group in (group for group in namesakes.values() if len(group) > 1):
        # Thousands of files may be called transcript.srt: compare only those that share a hash.
        kept: dict[int, list[Found]] = defaultdict(list)
        for one in sorted(group, key=lambda one: one.merit, reverse=True):
            near = dict.fromkeys(other for value in one.sketch for other in kept[value][-8:])
            if same := next((other for other in near if _is_repeat(one, other)), None):
                yield one, same
            else:
                for value in one.sketch:
                    kept[value].append(one)


def _is_repeat(one: Found, kept: Found) -> bool:
    if not any(turn.text for turn in one.recording.turns):  # a diarization has no words to go by
        return one.recording.turns == kept.recording.turns
    alike = likeness(one.sketch, kept.sketch)
    other_format = suffix_of(one.path) != suffix_of(kept.path)
    if one.folder == kept.folder and other_format:
        return alike >= _ALIKE_IN_ONE_FOLDER
    dates = {one.recording.date, kept.recording.date} - {None}
    if len(dates) > 1 or not one.people <= kept.people:
        return False
    return alike >= _ALIKE_ELSEWHERE if other_format else words_of(one.recording) == words_of(kept.recording)


def _exports_under_other_names(found: list[Found]) -> dict[Found, Found]:
    """`ep1.json` and `ep1_subtitles.srt`: two formats in one folder with the very same words."""
    folders = defaultdict(list)
    for one in found:
        if one.recording.named_after_file:
            folders[one.folder].append(one)
    repeats = {}
    for neighbours in folders.values():
        if len({suffix_of(one.path) for one in neighbours}) == 1:
            continue
        best: dict[int, Found] = {}
        for one in sorted(neighbours, key=lambda one: one.merit, reverse=True):
            speech = "".join(words_of(one.recording))
            kept = best.setdefault(hash(speech), one)
            if len(speech) >= _TELLING_CHARACTERS and suffix_of(kept.path) != suffix_of(one.path):
                repeats[one] = kept
    return repeats


def _distinct_ids(namesakes: list[Found]) -> dict[Found, str]:
    """Ids with as few folders before them as tell the files apart. An id that a file states stays."""
    ids = {one: one.recording.id for one in namesakes}
    if len(namesakes) > 1:
        movable = [one for one in namesakes if one.recording.named_after_file]
        prefixes = telling_folders([one.folder for one in movable])
        ids |= {
            one: "/".join([*map(as_id, prefix), one.recording.id])
            for one, prefix in zip(movable, prefixes, strict=True)
        }
    return ids


def telling_folders(folders: list[Path]) -> list[tuple[str, ...]]:
    """The last parts of each folder's path: at least one, and enough to tell different folders apart."""
    depth, paths = 1, [folder.parts[1:] for folder in folders]
    while len({parts[-depth:] for parts in paths}) < len(set(paths)):
        depth += 1
    return [parts[-depth:] for parts in paths]
