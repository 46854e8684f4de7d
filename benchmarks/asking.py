"""How right `who` is, and what `search` costs beside a bare FTS5 query and beside `identify`.

    python benchmarks/asking.py ARCHIVE UNSEEN_TRANSCRIPTS

A copy of ARCHIVE is asked. Prints two Markdown tables.
"""

import random
import shutil
import sqlite3
import statistics
import tempfile
from pathlib import Path

from scripting import print_markdown, run, speeches
from timing import command, timed

from wordprint import Archive, IdentifyOptions, Recording, Turn, read, write_transcripts
from wordprint.archive.opening import reading
from wordprint.archive.recordings import learned
from wordprint.archive.text_index import TEXT_FILE, delete_text_index
from wordprint.query.fusion.augmentation import anonymous
from wordprint.transcripts.labels import is_placeholder
from wordprint.transcripts.phrases import search_words

QUOTES, CLIPS, QUERIES = 200, 40, 100


def excerpts(
    texts: list[tuple[str, str]], size: int, count: int, rng: random.Random
) -> list[tuple[str, str]]:
    long = [(name, words) for name, text in texts if len(words := text.split()) > size]
    return [
        (name, " ".join(words[(first := rng.randrange(len(words) - size)) : first + size]))
        for name, words in rng.sample(long, count)
    ]


def accuracy(archive: Archive, turns: list[tuple[str, str]], unseen: Path, rng: random.Random) -> None:
    right = [archive.who(text)[0].name == name for name, text in excerpts(turns, 50, QUOTES, rng)]
    clips = [
        Recording(str(n), (Turn("A", it),))
        for n, (_, it) in enumerate(excerpts(speeches(unseen), 300, CLIPS, rng))
    ]
    answers = archive.identify(clips, IdentifyOptions(together=False))
    agreed = [
        archive.who(it.turns[0].text)[0].name == answer.candidates[0].name
        for it, answer in zip(clips, answers, strict=True)
    ]
    rows = [
        ("archived quotes of 50 words: right", sum(right), QUOTES),
        ("unseen clips of 300 words: as `identify`", sum(agreed), CLIPS),
    ]
    print_markdown("The first person that `who` gives", ("texts", "count", "of"), rows)


def speed(archive: Archive, turns: list[tuple[str, str]], episode: Path, rng: random.Random) -> None:
    """The peer has the same index, on a connection that is already open, and fetches the same passages."""
    sql, rows = sqlite3.connect(archive.folder / TEXT_FILE), []
    bare = """
        SELECT text FROM (SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT 10) AS hit
        JOIN passages ON number = hit.rowid
    """
    for title, size, template in (
        ("one word", 1, "{}"),
        ("two words", 2, "{}"),
        ("a phrase of four words", 4, '"{}"'),
    ):
        texts = (search_words(text) for _, text in excerpts(turns, size, QUERIES, rng))
        queries = [template.format(" ".join(words)) for words in texts if words]
        ours = [timed(archive.search, it)[0] for it in queries]
        theirs = [timed(lambda it: sql.execute(bare, [it]).fetchall(), it)[0] for it in queries]
        rows.append((f"warm: {title}", *map(statistics.median, (ours, theirs))))
    whole = [("search", '"open source"'), ("identify", episode)]
    medians = (
        statistics.median(command(*it, "--archive", archive.folder).seconds for _ in range(5)) for it in whole
    )
    rows.append(("the command, beside `identify` of one episode", *medians))
    cells = [
        (title, f"{1000 * own:.1f}", f"{1000 * peer:.1f}", f"{own / peer:.2f}") for title, own, peer in rows
    ]
    print_markdown("`search`", ("job", "median, ms", "peer, ms", "ratio"), cells)


def main(archive: Path, unseen: Path) -> None:
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        copy = Archive(shutil.copytree(archive, Path(folder, "archive")))
        copy.refresh()
        delete_text_index(copy.folder)
        print(f"The first search takes {timed(copy.search, 'the')[0]:.1f} s.")
        with reading(copy.folder) as store:
            whole = (turn for each in learned(store) for turn in each.whole_turns())
            turns = [(it.speaker, it.text) for it in whole if it.speaker and not is_placeholder(it.speaker)]
        turns = rng.sample(turns, min(len(turns), 20_000))
        (episode := Path(folder, "episode.jsonl")).write_text(
            write_transcripts([anonymous(read(unseen)[0]).recording], "jsonl")
        )
        speed(copy, turns, episode, rng)
        accuracy(copy, turns, unseen, rng)


if __name__ == "__main__":
    run(main)
