"""Telling an archive which names have gone into copies."""

import logging
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from wordprint.archive import guesses
from wordprint.archive.directory import Directory
from wordprint.archive.guesses import Guess, GuessLog
from wordprint.archive.locking import beside_the_writer
from wordprint.archive.tombstones import Tombstones
from wordprint.errors import WordprintError
from wordprint.parallel import in_parallel
from wordprint.progress import silent
from wordprint.transcripts import Recording
from wordprint.transcripts.matching import Speech
from wordprint.transcripts.minhash import minhash, to_hex


def remember_copies(
    folder: Path,
    recordings: Sequence[Recording],
    names: Mapping[str, Mapping[str, str]],
    confirmed: Mapping[str, Collection[str]],
) -> None:
    """`names` and `confirmed` go by recording and label. A read-only archive can still be asked."""
    changed = [each for each in recordings if names[each.id] or each.guesses]
    if not changed:
        return
    try:
        with beside_the_writer(folder, create=True) as store:
            directory, log = Directory.kept_in(store), GuessLog(guesses.remembered(store))

            def written(each: Recording) -> list[Guess]:
                return list(_written(Speech(each), names[each.id], confirmed[each.id], directory, log))

            found = in_parallel(written, changed, silent, "")
            with store.transaction(outdating=False):
                is_forgotten = Tombstones(store, directory).person
                for each, own in zip(changed, found, strict=True):
                    guesses.remember(store, (it for it in own if not is_forgotten(it.name, each.show)))
    except WordprintError as error:
        logging.getLogger("wordprint").warning(
            "The archive could not note the guesses, so keep the copies with their manifest. %s", error
        )


def _written(
    speech: Speech, names: Mapping[str, str], confirmed: Collection[str], directory: Directory, log: GuessLog
) -> Iterator[Guess]:
    """The guesses, and the names that an unmerge could make wrong. The decisions tell of the rest."""
    recording, show, earlier = speech.recording, speech.recording.show, log.labels_in(speech)
    final = {label: names.get(label, label) for label in recording.labels}
    bearers = Counter(final.values())
    marks = {label: own.fingerprint.hashes for label, own in speech.labels.items()}
    whole = to_hex(minhash(each for own in marks.values() for each in own))
    for label, name in final.items():
        own = to_hex(marks[label])
        if label not in confirmed and (label in names or label in recording.guesses):
            yield Guess(whole, own, name, None)
        elif label in names and bearers[name] == 1 and directory.aliases(directory.resolve(name, show)):
            yield Guess(
                whole, own, name, earlier.get(label, label) if directory.is_same(label, name, show) else None
            )
