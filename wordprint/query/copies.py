"""Named copies of transcripts, from answers and the decisions behind them."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson

from wordprint.archive.decision_log import Guess, GuessLog
from wordprint.archive.directory import Directory
from wordprint.archive.opening import open_store
from wordprint.archive.tombstones import Tombstones
from wordprint.errors import WordprintError
from wordprint.parallel import in_parallel
from wordprint.progress import silent
from wordprint.query.answers import REFUTED, UNCONFIRMED, Answer, MovedTurn
from wordprint.transcripts import ReadOptions, Recording, Turn, write_named_copies
from wordprint.transcripts.labels import NOBODY, display_name, is_placeholder, person_key
from wordprint.transcripts.matching import Speech
from wordprint.transcripts.minhash import minhash, sample, to_hex
from wordprint.transcripts.reading import read_transcripts
from wordprint.transcripts.roles import labels_with_roles
from wordprint.transcripts.sentences import Move, with_moves


class _Naming:
    """What the answers say of one recording's labels."""

    def __init__(self, recording: Recording, answers: Sequence[Answer]) -> None:
        self.names: dict[str, str] = {}
        self.confirmed: set[str] = set()
        self.moves: list[Move] = []
        labels, guessed = labels_with_roles(recording.turns), set(recording.guesses)
        for answer in (each for each in answers if each.label in labels):
            label, kinds = answer.label, {clue.kind for clue in answer.evidence}
            for clue in answer.evidence:
                if isinstance(clue, MovedTurn):
                    self.moves.append(clue.move)
            if UNCONFIRMED in kinds:  # a guess stays one in a copy of a copy
                guessed.add(label)
            if answer.status == "confirmed":
                self.confirmed.add(label)
            is_wrong = answer.status == "confirmed" or REFUTED in kinds
            if answer.name is None and is_wrong and not is_placeholder(label):
                self.names[label] = NOBODY
                self.confirmed.add(label)
            if answer.name and not _shows(label, answer.name) and labels[label][1] != answer.name:
                self.names[label] = answer.name
        self.recording = replace(recording, guesses=frozenset(guessed))

    def moved(self) -> list[tuple[Turn, str | None]]:
        """Each segment, with what to write before it if it has left its label."""

        def label(move: Move) -> str:
            return self.names.get(move.to, move.to) if move.to else move.name or NOBODY

        return [(turn, label(it) if it else None) for turn, it in with_moves(self.recording, self.moves)]

    def guesses(self, speech: Speech, directory: Directory, earlier: Mapping[str, str | None]) -> list[Guess]:
        """The guesses, and the names that an unmerge could make wrong. The decisions tell of the rest."""
        final = {label: self.names.get(label, label) for label in self.recording.labels}
        bearers, show, found = Counter(final.values()), self.recording.show, []
        whole = to_hex(minhash(each for own in speech.labels.values() for each in own.hashes))
        for label, name in final.items():
            own = to_hex(sample(speech.labels[label].hashes))
            is_renamed = label in self.names
            if label not in self.confirmed and (is_renamed or label in self.recording.guesses):
                found.append(Guess(whole, own, name, None))
            elif is_renamed and bearers[name] == 1 and directory.aliases(directory.resolve(name, show)):
                alias = earlier.get(label, label) if directory.is_same(label, name, show) else None
                found.append(Guess(whole, own, name, alias))
        return found


def _shows(label: str, name: str) -> bool:
    """Whether a label is the name already, be it in capitals or with a title."""
    return person_key(name) == person_key(label) and (name == label or name in display_name(label))


def write_copies(
    recordings: Sequence[Recording],
    answers: Sequence[Answer],
    out: Path | str,
    options: ReadOptions | None = None,
) -> list[Path]:
    """Copy the recordings' files into `out` with the names in, beside a manifest of those that are guesses.

    The archive that gave the answers remembers the guesses too, so no copy of them is learned as a fact.
    """
    by_id = defaultdict(list)
    for answer in answers:
        by_id[answer.recording].append(answer)
    namings = [_Naming(each, by_id[each.id]) for each in recordings]
    written = write_named_copies(
        [each.recording for each in namings],
        {each.recording.id: each.names for each in namings},
        Path(out),
        options or ReadOptions(),
        confirmed={each.recording.id: each.confirmed for each in namings},
        moved={each.recording.id: each.moved() for each in namings if each.moves},
    )
    if changed := [each for each in namings if each.names or each.recording.guesses]:
        for folder in {answer.archive for answer in answers if answer.archive}:
            _remember(folder, changed)
    return written


def named_result(
    result: Mapping[str, Any], identify: Callable[[list[Recording]], list[Answer]]
) -> dict[str, Any]:
    """A tool's result, which is named as its JSON file would be."""
    with TemporaryDirectory() as folder:
        try:
            content = orjson.dumps(result, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)
        except TypeError as fault:
            raise WordprintError(f"The result is not plain data, as WhisperX's is: {fault}.") from None
        (path := Path(folder, "result.json")).write_bytes(content)
        if not (recordings := (batch := read_transcripts([path])).recordings):
            if isinstance(result, Mapping) and result.get("segments") == []:  # a silent clip
                return orjson.loads(content)
            raise WordprintError(f"The result cannot be named: {batch.failures[0].reason}.")
        [copy] = write_copies(recordings, identify(recordings), Path(folder, "named"))
        if copy.suffix != path.suffix:
            raise WordprintError("The result has no place for the speech that you moved: use write_copies.")
        return orjson.loads(copy.read_bytes())


def _remember(folder: Path, namings: Sequence[_Naming]) -> None:
    """A failure is only a warning, as a read-only archive can still be asked."""
    try:
        with open_store(folder, create=True) as store:
            log = GuessLog(store, directory := Directory.kept_in(store))
            speeches = [Speech(each.recording) for each in namings]
            earlier = list(map(log.labels_in, speeches))

            def guesses(place: int) -> list[Guess]:
                return namings[place].guesses(speeches[place], directory, earlier[place])

            found = in_parallel(guesses, range(len(namings)), silent, "")
            with store.transaction(outdating=False):
                is_forgotten = Tombstones(store, directory).person
                for each, own in zip(namings, found, strict=True):
                    log.add(it for it in own if not is_forgotten(it.name, each.recording.show))
    except WordprintError as error:
        logging.getLogger("wordprint").warning(
            "The archive could not note the guesses, so keep the copies with their manifest. %s", error
        )
