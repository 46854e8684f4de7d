"""Packs: files of named arrays under a checksum, which are read without copying."""

import hashlib
import math
import mmap
import sys
from pathlib import Path

import numpy as np
import orjson
from xxhash import xxh3_64

from wordprint.indexer.metadata import Arrays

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
