"""How well wording alone links the speakers who recur in a batch.

CORPUS is a folder with archive.jsonl.gz and test.jsonl.gz. The test labels of people who are not in the
archive are linked, and the figures are over pairs of labels.
"""

from collections import Counter
from itertools import combinations
from math import comb
from pathlib import Path

from scripting import run

from wordprint import Answer, read
from wordprint.archive import Settings
from wordprint.indexer.counting import count_all
from wordprint.indexer.documents import build_index
from wordprint.indexer.engines.embedded import EmbeddedEngine
from wordprint.query.index_reader import IndexReader
from wordprint.query.linking import link


def main(corpus: Path) -> None:
    counted = count_all(read(corpus / "archive.jsonl.gz"))
    reader, batch = (
        IndexReader(EmbeddedEngine(build_index(counted, Settings()))),
        read(corpus / "test.jsonl.gz"),
    )
    unknown = [
        Answer(recording.id, label, "unknown")
        for recording in batch
        for label in recording.labels
        if reader.candidate(label).person is None
    ]
    links = [
        one[1] == other[1] for group in link(batch, unknown, reader) for one, other in combinations(group, 2)
    ]
    recurrences = sum(comb(times, 2) for times in Counter(answer.label for answer in unknown).values())
    print(f"{len(unknown)} labels, {recurrences} pairs of one person; {len(links)} links, {sum(links)} right")


if __name__ == "__main__":
    run(main)
