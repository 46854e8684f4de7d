"""How time and memory grow: with an archive many times the size, and with ever longer recordings.

CORPUS is a folder with archive.jsonl.gz and test.jsonl.gz. docs/speed.md has the method.
"""

import re
import tempfile
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from scripting import print_markdown, run
from timing import apart, command, timed

import wordprint
from wordprint import IdentifyOptions, Recording, Turn
from wordprint.indexer.embedded import EmbeddedEngine
from wordprint.indexer.vocabulary import Vocabulary
from wordprint.query.identify import Identifier
from wordprint.query.knowledge import Knowledge
from wordprint.transcripts.labels import is_placeholder
from wordprint.transcripts.measures import WORDS_A_SECOND

WORD = re.compile(r"([^\W\d_]+)")
SWAPPED_SHARE = 0.2
"""Of a copy's words, those that are swapped for others, so that there are new pairs of words too."""
HOURS = (1, 2.5, 10)
LABELS_AN_HOUR = 20
EXCERPT_WORDS = 1500


class Copier:
    """Makes copies of an archive with people of their own, and as many new words as Heaps' law expects."""

    def __init__(self, recordings: Sequence[Recording], times: int) -> None:
        numbers: dict[str, int] = {}
        self._recordings = recordings
        # The odd pieces are words, and the even ones are what lies between them.
        self._pieces = [
            [
                np.array([numbers.setdefault(piece, len(numbers)) for piece in WORD.split(turn.text)])
                for turn in each.turns
            ]
            for each in recordings
        ]
        self._spellings = np.array(list(numbers), object)
        self._words = np.concatenate([turn[1::2] for turns in self._pieces for turn in turns])

        counts = np.bincount(self._words, minlength=len(numbers))
        size = np.count_nonzero(counts)
        growth = np.log2(size / len(np.unique(self._words[: len(self._words) // 2])))
        new_in_each = int(size * (times**growth - 1) / (times - 1))
        names = {word for each in recordings for label in each.labels for word in WORD.findall(label)}
        rarest = np.argsort(counts, kind="stable")[-size:][:new_in_each]
        self._respelt = np.union1d(rarest, [numbers[word] for word in names & numbers.keys()]).astype(int)

    def copy(self, number: int) -> Iterator[Recording]:
        chance, ending = (
            np.random.default_rng(number),
            "".join("aeiou"[int(d) % 5] + "xz"[int(d) // 5] for d in str(number)),
        )
        spellings = self._spellings.copy()
        spellings[self._respelt] += ending

        def copied(turn: Turn, pieces: np.ndarray) -> Turn:
            words = (pieces := pieces.copy())[1::2]
            swapped = chance.random(len(words)) < SWAPPED_SHARE
            words[swapped] = self._words[chance.integers(len(self._words), size=swapped.sum())]
            is_person = turn.speaker and not is_placeholder(turn.speaker)
            speaker = WORD.sub(rf"\1{ending}", turn.speaker) if is_person else turn.speaker
            return Turn(speaker, "".join(spellings[pieces]), turn.start, turn.end)

        for each, pieces in zip(self._recordings, self._pieces, strict=True):
            turns = tuple(map(copied, each.turns, pieces))
            yield Recording(f"{each.id}-{number}", turns, f"{each.show} {number}", each.date)


def write_archives(corpus: Path, times: int, small: Path, large: Path) -> None:
    recordings = wordprint.read(corpus / "archive.jsonl.gz")
    copier = Copier(recordings, times)
    small.write_text(wordprint.write_transcripts(recordings, "jsonl"), "utf-8")
    with large.open("w", encoding="utf-8") as file:
        for copy in (recordings, *map(copier.copy, range(1, times))):
            file.writelines(wordprint.write_transcripts([each], "jsonl") for each in copy)


def contents(folder: Path) -> list[str]:
    knowledge = Knowledge(EmbeddedEngine(wordprint.Archive(folder).upkeep.current()))
    words = knowledge.engine.catalogue.part("words", Vocabulary)
    sizes = (
        words.total,
        len(knowledge.people.names),
        len(words.terms),
        len(knowledge.phrases.vocabulary.terms),
    )
    return [f"{size:,.0f}" for size in sizes]


def long_recording(sources: Sequence[Recording], hours: float) -> Recording:
    """The openings of real recordings, one after another, with their speakers dealt over the labels."""
    turns, words, labels = [], 0, cycle(range(round(hours * LABELS_AN_HOUR)))
    for source in cycle(sources):
        own, until = (
            dict(zip(source.labels, labels, strict=False)),
            words + EXCERPT_WORDS * len(source.labels) // 4,
        )
        for turn in source.turns:
            turns.append(Turn(f"SPEAKER_{own.get(turn.speaker, 0):03}", turn.text))
            words += len(turn.text.split())
            if words >= hours * 3600 * WORDS_A_SECOND:
                return Recording(f"{hours} hours", tuple(turns))
            if words >= until:
                break
    raise ValueError("no recordings")


def long_recordings(corpus: Path, folder: Path) -> list[tuple[object, ...]]:
    """Each length is timed on ten hours in all, and on a fresh index, so that no name is cached."""
    sources, rows = wordprint.read(corpus / "test.jsonl.gz"), []
    for hours in HOURS:
        knowledge = Knowledge(EmbeddedEngine(wordprint.Archive(folder).upkeep.current()))
        identifier, pieces = Identifier(knowledge, IdentifyOptions(relabel=True)), round(max(HOURS) / hours)
        identifier.identify(sources[-1])
        asked = [long_recording(sources[piece * len(sources) // pieces :], hours) for piece in range(pieces)]
        seconds = sum(timed(identifier.identify, each)[0] for each in asked) / pieces
        rows.append((hours, len(asked[0].labels), seconds))
    return [
        (hours, labels, f"{seconds:.2f}", f"{seconds / hours / (rows[0][2] / rows[0][0]):.2f}")
        for hours, labels, seconds in rows
    ]


def main(corpus: Path, times: int = 10) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        files = Path(scratch, "small.jsonl"), Path(scratch, "large.jsonl")
        folders = [file.with_suffix("") for file in files]
        apart(write_archives, corpus, times, *files)
        costs = [
            command("index", file, "--archive", folder) for file, folder in zip(files, folders, strict=True)
        ]
        print_markdown(
            "`wordprint index`",
            ("words", "people", "distinct words", "distinct phrases", "seconds", "GiB", "time / the first's"),
            [
                (
                    *apart(contents, folder),
                    f"{seconds:.0f}",
                    f"{peak:.2f}",
                    f"{seconds / costs[0].seconds:.1f}",
                )
                for folder, (seconds, peak) in zip(folders, costs, strict=True)
            ],
        )
        print_markdown(
            "Identifying one long recording",
            ("hours", "labels", "seconds", "time an hour / the first's"),
            apart(long_recordings, corpus, folders[0]),
        )


if __name__ == "__main__":
    run(main)
