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
from wordprint.transcripts.minhash import minhash, sample, to_hex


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
            directory = Directory.kept_in(store)
            log, speeches = GuessLog(store, directory), list(map(Speech, changed))
            earlier = [log.labels_in(each) for each in speeches]

            def written(place: int) -> list[Guess]:
                id = changed[place].id
                return list(_written(speeches[place], names[id], confirmed[id], directory, earlier[place]))

            found = in_parallel(written, range(len(changed)), silent, "")
            with store.transaction(outdating=False):
                is_forgotten = Tombstones(store, directory).person
                for each, own in zip(changed, found, strict=True):
                    guesses.remember(store, (it for it in own if not is_forgotten(it.name, each.show)))
    except WordprintError as error:
        logging.getLogger("wordprint").warning(
            "The archive could not note the guesses, so keep the copies with their manifest. %s", error
        )


def _written(
    speech: Speech,
    names: Mapping[str, str],
    confirmed: Collection[str],
    directory: Directory,
    earlier: Mapping[str, str | None],
) -> Iterator[Guess]:
    """The guesses, and the names that an unmerge could make wrong. The decisions tell of the rest."""
    recording, show = speech.recording, speech.recording.show
    final = {label: names.get(label, label) for label in recording.labels}
    bearers = Counter(final.values())
    whole = to_hex(minhash(each for own in speech.labels.values() for each in own.hashes))
    for label, name in final.items():
        own = to_hex(sample(speech.labels[label].hashes))
        if label not in confirmed and (label in names or label in recording.guesses):
            yield Guess(whole, own, name, None)
        elif label in names and bearers[name] == 1 and directory.aliases(directory.resolve(name, show)):
            yield Guess(
                whole, own, name, earlier.get(label, label) if directory.is_same(label, name, show) else None
            )
