"""Arrays as text that a cluster stores without reading it, and the ids under which it does."""

import base64
import io
import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordprint.indexer.bags import Floats
from wordprint.indexer.metadata import Arrays

_PAGE_BYTES = 1 << 20


class SparseRow(NamedTuple):
    """One person's row of a sparse matrix, in ascending order of columns."""

    columns: NDArray[np.int32]
    values: Floats

    @property
    def nbytes(self) -> int:
        return self.columns.nbytes + self.values.nbytes

    def at(self, columns: NDArray[Any]) -> Floats:
        if not len(self.columns):
            return np.zeros(len(columns), self.values.dtype)
        places = np.minimum(np.searchsorted(self.columns, columns), len(self.columns) - 1)
        return np.where(self.columns[places] == columns, self.values[places], 0)


def row_id(field: str, person: int) -> str:
    return f"row:{field}:{person}"


def vector_id(name: str, person: int) -> str:
    return f"vector:{name}:{person}"


def page_id(part: str, page: int) -> str:
    return f"metadata:{part}:{page}"


def pack(data: bytes | memoryview) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode()


def unpack(blob: str) -> bytes:
    return zlib.decompress(base64.b64decode(blob))


def pack_row(row: SparseRow) -> str:
    gaps = row.columns.astype("<i4")
    gaps[1:] -= row.columns[:-1]
    return pack(gaps.tobytes() + row.values.tobytes())


def unpack_row(blob: str, dtype: str) -> SparseRow:
    data = unpack(blob)
    size = len(data) // (4 + np.dtype(dtype).itemsize)
    columns = np.frombuffer(data, "<i4", size).cumsum(dtype=np.int32)
    return SparseRow(columns, np.frombuffer(data, dtype, offset=4 * size).copy())


def pack_pages(arrays: Arrays) -> list[str]:
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    data = file.getbuffer()
    return [pack(data[first : first + _PAGE_BYTES]) for first in range(0, len(data), _PAGE_BYTES)]


def unpack_pages(pages: Iterable[str]) -> Arrays:
    file = io.BytesIO()
    file.writelines(map(unpack, pages))
    file.seek(0)
    return dict(np.load(file))
