"""Knowing forgotten speech by its words alone: in any recording, under any label, however it is cut."""

import zlib
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain

import orjson

from wordprint.archive.fingerprints import Passage, Speech
from wordprint.archive.store import Store
from wordprint.transcripts import Recording, Turn
from wordprint.transcripts.likeness import words_of

TABLES: dict[str, dict[str, type]] = {
    "forgotten_labels": {"fingerprint": str, "person": str},
    "forgotten_runs": {"hash": int, "turn": int, "place": int, "length": int, "person": str},
}
_RUN = 5
_FEWEST_RUNS = 3
_MOST_RUNS = 12
_DISTINCTIVE_WORDS = _RUN * _FEWEST_RUNS
"""Anyone might say something shorter."""
_LEAST_KEPT = 0.5
_DRIFT = 0.1
"""How far corrections may shift a run, as a share of its turn."""


def keep(store: Store, labels: Iterable[Passage], turns: Iterable[Turn], person: str) -> None:
    store.sql.executemany(
        "REPLACE INTO forgotten_labels VALUES (?, ?)",
        [(each.fingerprint, person) for each in labels if each.length >= _DISTINCTIVE_WORDS],
    )
    for words in map(_words, turns):
        if len(words) >= _DISTINCTIVE_WORDS:
            whole = _hash(words)
            store.sql.executemany(
                "REPLACE INTO forgotten_runs VALUES (?, ?, ?, ?, ?)",
                [(_hash(words[at : at + _RUN]), whole, at, len(words), person) for at in _places(len(words))],
            )


def found_in(store: Store, speech: Speech) -> set[int]:
    """The places of the segments that hold forgotten speech."""
    segments = speech.recording.turns
    labels = {
        label
        for (fingerprint,) in store.sql.execute("SELECT fingerprint FROM forgotten_labels")
        for label, own in speech.labels.items()
        if own.matches(fingerprint, _LEAST_KEPT)
    }
    found = {place for place, segment in enumerate(segments) if segment.speaker in labels}
    words = list(map(_words, segments))
    edges = [0, *accumulate(map(len, words))]
    for start, end in _spans(store, list(chain.from_iterable(words))):
        for place in range(max(0, bisect_right(edges, start) - 1), min(len(words), bisect_left(edges, end))):
            shared = min(end, edges[place + 1]) - max(start, edges[place])
            if 2 * shared >= min(len(words[place]), end - start):
                found.add(place)
    return found


def _spans(store: Store, words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Where at least half of the runs of a forgotten turn are, at about their old distances."""
    positions = defaultdict(list)
    for at in range(len(words) - _RUN + 1):
        positions[_hash(words[at : at + _RUN])].append(at)
    query = "SELECT hash, turn, place, length FROM json_each(?) JOIN forgotten_runs ON hash = value"
    sightings: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    for run, turn, place, length in store.sql.execute(query, [orjson.dumps(list(positions)).decode()]):
        sightings[turn, length] += [(at - place, run) for at in positions[run]]
    for (_, length), seen in sightings.items():
        needed = max(_FEWEST_RUNS, _LEAST_KEPT * len(_places(length)))
        seen.sort()
        for first, (start, _) in enumerate(seen):
            near = [each for each in seen[first : first + _MOST_RUNS] if each[0] - start <= _DRIFT * length]
            if len({run for _, run in near}) >= needed:
                yield start, near[-1][0] + length


def _places(length: int) -> list[int]:
    """Runs never overlap, so that their hashes cannot be chained back into the text."""
    count = min(_MOST_RUNS, length // _RUN)
    return [number * length // count for number in range(count)]


def _words(turn: Turn) -> list[str]:
    return words_of(Recording("", (turn,)))


def _hash(words: Sequence[str]) -> int:
    return zlib.crc32(" ".join(words).encode())
