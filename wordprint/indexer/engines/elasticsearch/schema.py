"""How an index is stored on a server.

Each person has a document to be searched. Exact rows, vectors and metadata are blobs, which the server keeps
unread and which are fetched by id. A manifest in the mapping's `_meta` says what there is.
"""

import base64
import io
import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple, NotRequired, Self, TypedDict

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wordprint.indexer.arrays import Floats, locate
from wordprint.indexer.metadata import Arrays

FORMAT = 1
_PAGE_BYTES = 1 << 20


class ShardLayout(TypedDict):
    shards: int
    replicas: int | None
    """None for one replica if there is a second node."""


class Shape(TypedDict):
    width: int
    dtype: str


class PartInfo(TypedDict):
    arrays: list[str]
    pages: int


class WeightingInfo(TypedDict):
    width: int
    longest: int
    """The most values in one person's vector."""
    signed: bool


class IndexManifest(TypedDict):
    format: int
    index: str
    """A copy of the index under another name is someone else's."""
    alias: str
    edition: dict[str, str]
    """The `release`, the `revision`, and a digest of the `contents`, by which an archive knows it."""
    layout: ShardLayout
    parts: dict[str, PartInfo]
    fields: dict[str, Shape]
    vectors: dict[str, Shape]
    methods: dict[str, WeightingInfo]
    has_text: NotRequired[bool]


class SparseRow(NamedTuple):
    """One person's row of a sparse matrix, in ascending order of columns."""

    columns: NDArray[Any]
    values: Floats

    @classmethod
    def of(cls, matrix: csr_array, row: int) -> Self:
        first, stop = matrix.indptr[row : row + 2]
        return cls(matrix.indices[first:stop], matrix.data[first:stop])

    @property
    def nbytes(self) -> int:
        return self.columns.nbytes + self.values.nbytes

    def at(self, columns: NDArray[Any]) -> Floats:
        if not len(self.columns):
            return np.zeros(len(columns), self.values.dtype)
        places, found = locate(columns, self.columns)
        return np.where(found, self.values[places], 0)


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
