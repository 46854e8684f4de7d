"""What is derived from an archive, on disk: its index, and the counts of each recording."""

import datetime
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from scipy.sparse import csc_array

from wordprint.indexer.bags import Bag, Speech
from wordprint.indexer.catalogue import Catalogue
from wordprint.indexer.counting import CountedRecording
from wordprint.indexer.engine import Index
from wordprint.indexer.packs import read_pack, write_pack
from wordprint.transcripts import Recording

_MATRIX_PARTS = ("data", "indices", "indptr", "shape")


def save_index(index: Index, path: Path) -> None:
    arrays = {f"catalogue-{name}": array for name, array in index.catalogue.arrays.items()}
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
    return Index(Catalogue(group("catalogue")), fields, group("vectors"))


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
    speech = {person: Speech(length, next(bags), next(bags)) for person, length in lengths.items()}
    return CountedRecording(
        show, date, turns, speech, dict(zip(led_in, bags, strict=True)), lower_case, fetch
    )
