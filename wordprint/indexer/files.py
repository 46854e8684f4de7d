"""What is derived from an archive, on disk: its index, and the counts of each recording."""

import datetime
import hashlib
import math
import mmap
import sys
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from scipy.sparse import csc_array
from xxhash import xxh3_64

from wordprint.indexer.bags import Bag, SpeechCounts
from wordprint.indexer.counting import CountedRecording
from wordprint.indexer.engines.protocol import Index
from wordprint.indexer.metadata import Arrays, IndexMetadata
from wordprint.transcripts import Recording

_MATRIX_PARTS = ("data", "indices", "indptr", "shape")


def save_index(index: Index, path: Path) -> None:
    arrays = {f"metadata-{name}": array for name, array in index.metadata.arrays.items()}
    arrays |= {f"vectors-{name}": array for name, array in index.vectors.items()}
    for name, matrix in index.fields.items():
        arrays |= {f"{part}-{name}": np.asarray(getattr(matrix, part)) for part in _MATRIX_PARTS}
    write_pack(path, arrays)


def load_index(path: Path) -> Index | None:
    """None if it is missing or damaged."""
    if not (arrays := read_pack(path)):
        return None

    def group(kind: str) -> dict[str, NDArray[Any]]:
        return {
            name.partition("-")[2]: array for name, array in arrays.items() if name.startswith(f"{kind}-")
        }

    fields = {
        name: csc_array(tuple(group(part)[name] for part in _MATRIX_PARTS[:3]), shape=tuple(shape))
        for name, shape in group("shape").items()
    }
    return Index(IndexMetadata(group("metadata")), fields, group("vectors"))


def save_counts(counted: CountedRecording, path: Path) -> None:
    speech = counted.speech.values()
    listing = [
        counted.turns,
        {person: said.length for person, said in counted.speech.items()},
        [*counted.lead_ins],
    ]
    bags = [counted.lower_case, *(bag for said in speech for bag in (said.words, said.phrases))]
    bags += counted.lead_ins.values()
    write_pack(
        path,
        {
            "listing": np.frombuffer(orjson.dumps(listing), np.uint8),
            "bounds": np.cumsum([0, *(len(bag.terms) for bag in bags)]),
            "terms": np.concatenate([bag.terms for bag in bags]),
            "counts": np.concatenate([bag.counts for bag in bags]),
        },
    )


def load_counts(
    path: Path, show: str | None, date: datetime.date | None, fetch: Callable[[], Recording]
) -> CountedRecording | None:
    """None if they are missing or damaged."""
    if not (arrays := read_pack(path)):
        return None
    turns, lengths, led_in = orjson.loads(arrays["listing"].data)
    bags = (
        Bag(arrays["terms"][first:stop], arrays["counts"][first:stop])
        for first, stop in pairwise(arrays["bounds"].tolist())
    )
    lower_case = next(bags)
    speech = {person: SpeechCounts(length, next(bags), next(bags)) for person, length in lengths.items()}
    return CountedRecording(
        show, date, turns, speech, dict(zip(led_in, bags, strict=True)), lower_case, fetch
    )


_ALIGNMENT = 64
_CHECKSUM, _LISTING_SIZE = slice(0, 8), slice(8, 16)
_WORTH_MAPPING = math.inf if sys.platform == "win32" else 1 << 22
"""A map keeps its file open: small packs come in thousands, and Windows cannot replace an open file."""


def write_pack(path: Path, arrays: Arrays) -> None:
    """The file appears whole or not at all, and those who have mapped an older one keep it."""
    listing = orjson.dumps([(name, array.dtype.str, array.shape) for name, array in arrays.items()])
    checksum, draft = xxh3_64(), path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:

            def write(data: bytes | memoryview) -> None:
                file.write(data)
                checksum.update(data)

            file.seek(_CHECKSUM.stop)
            write(len(listing).to_bytes(8) + listing)
            for array in arrays.values():
                write(bytes(-file.tell() % _ALIGNMENT))
                write(array.ravel().view(np.uint8).data)
            file.seek(0)
            file.write(checksum.digest())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_pack(path: Path) -> Arrays | None:
    """The arrays in a pack, read-only, or None if it is missing or damaged."""
    try:
        with path.open("rb") as file:
            # Hashing the map instead would count the whole file towards the process's memory.
            if file.read(_CHECKSUM.stop) != hashlib.file_digest(file, xxh3_64).digest():
                return None
            is_large = file.tell() >= _WORTH_MAPPING
            file.seek(0)
            data = memoryview(
                mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if is_large else file.read()
            )
    except OSError:
        return None
    place = _LISTING_SIZE.stop + int.from_bytes(data[_LISTING_SIZE])
    arrays = {}
    for name, dtype, shape in orjson.loads(data[_LISTING_SIZE.stop : place]):
        place += -place % _ALIGNMENT
        arrays[name] = np.frombuffer(data, dtype, math.prod(shape), place).reshape(shape)
        place += arrays[name].nbytes
    return arrays
