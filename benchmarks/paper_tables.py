"""The paper's tables for one corpus, as Markdown.

    python benchmarks/paper_tables.py CORPUS ARCHIVE_FOLDER

CORPUS is a folder with archive.jsonl.gz and test.jsonl.gz. The scorers are tuned on the archive's newest
recordings. If a recogniser's *.asr.jsonl.gz lie beside them, all five configurations are run, with a
simulated diarizer that gives 16% of the turns to another speaker, the error rate of the paper's own.
"""

import random
from pathlib import Path

from scripting import print_markdown, run

from wordprint import Archive, FrontEnd, Recording, Turn, read

WRONG_TURNS = 0.16


def simulated_diarization(recording: Recording) -> list[Turn]:
    rng = random.Random(recording.id)

    def heard(speaker: str | None) -> str | None:
        others = [turn.speaker for turn in rng.choices(recording.turns, k=20) if turn.speaker != speaker]
        return others[0] if others and rng.random() < WRONG_TURNS else speaker

    return [Turn(heard(turn.speaker), "", turn.start, turn.end) for turn in recording.turns]


def main(corpus: Path, archive_folder: Path) -> None:
    archive = Archive(archive_folder)
    archive.index(read(corpus / "archive.jsonl.gz"))
    print(archive.tune().settings)

    references, recognised = read(corpus / "test.jsonl.gz"), read(*corpus.glob("*.asr.jsonl.gz"))
    diarized = {each.id: simulated_diarization(each) for each in references if recognised}
    evaluation = archive.evaluate(
        references, front_end=FrontEnd({each.id: each for each in recognised}, diarized)
    )
    print(*evaluation.notes, sep="\n")
    for table in evaluation.tables:
        print_markdown(table.title, table.headings, table.cells())


if __name__ == "__main__":
    run(main)
