"""What it costs to identify a batch together, beside apart, for a batch and for one ten times as large.

CORPUS is a folder with archive.jsonl.gz. docs/speed.md has the method.
"""

import tempfile
from itertools import chain, count, islice
from pathlib import Path

from copier import Copier
from scripting import print_markdown, run
from timing import apart, command

import wordprint
from wordprint.query.fusion.augmentation import anonymous

TIMES = 10
SWAPPED_SHARE = 0.4
"""With fewer of their words changed, the copies would be recognised as such, and cost less."""


def write_batches(corpus: Path, size: int, small: Path, large: Path) -> None:
    recordings = wordprint.read(corpus / "archive.jsonl.gz")
    copier = Copier(recordings, TIMES, SWAPPED_SHARE)
    batch = islice(chain(recordings, chain.from_iterable(map(copier.copy, count(1)))), size * TIMES)
    with small.open("w", encoding="utf-8") as tenth, large.open("w", encoding="utf-8") as whole:
        for number, recording in enumerate(batch):
            text = wordprint.write_transcripts([anonymous(recording).recording], "jsonl")
            whole.write(text)
            tenth.write("" if number % TIMES else text)


def main(corpus: Path, size: int = 500) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        files, rows = (Path(scratch, "small.jsonl"), Path(scratch, "large.jsonl")), []
        apart(write_batches, corpus, size, *files)
        costs = [
            [command("identify", file, way, "--format", "jsonl") for way in ("--apart", "--together")]
            for file in files
        ]
        for recordings, (alone, together) in zip((size, size * TIMES), costs, strict=True):
            ratios = together.seconds / alone.seconds, together.seconds / costs[0][1].seconds
            figures = alone.seconds, together.seconds, *ratios, together.gibibytes
            rows.append((f"{recordings:,}", *(f"{figure:.1f}" for figure in figures)))
        headings = "recordings", "apart, s", "together, s", "together / apart", "time / the first's", "GiB"
        print_markdown("`wordprint identify`, with no archive", headings, rows)


if __name__ == "__main__":
    run(main)
