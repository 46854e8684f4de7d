"""Whether two transcripts hold the same speech, whatever their format or labels, and despite small edits."""

import re
import zlib
from collections.abc import Collection
from heapq import nsmallest

from wordprint.transcripts.model import Recording

_WORD = re.compile(r"[^\W_]+")
_SKETCH_SIZE = 32


def words_of(recording: Recording) -> list[str]:
    return _WORD.findall(" ".join(turn.text for turn in recording.turns).lower())


def sketch(recording: Recording) -> tuple[int, ...]:
    """The smallest hashes of a recording's word triples: a fixed-size sample of them (MinHash)."""
    words = words_of(recording)
    triples = {" ".join(words[start : start + 3]) for start in range(max(1, len(words) - 2))}
    return tuple(nsmallest(_SKETCH_SIZE, {zlib.crc32(triple.encode()) for triple in triples}))


def likeness(one: Collection[int], other: Collection[int]) -> float:
    """From two sketches, the share of word triples that their recordings have in common (Jaccard)."""
    sample = nsmallest(_SKETCH_SIZE, {*one, *other})
    return len({*sample} & {*one} & {*other}) / max(1, len(sample))
