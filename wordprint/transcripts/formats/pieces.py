"""Documents whose text lies in many pieces, as in Word and HTML, read and edited as one text."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from wordprint.transcripts.formats import cues, passages
from wordprint.transcripts.formats.base import Scan
from wordprint.transcripts.formats.relabelling import changes
from wordprint.transcripts.renaming import Renamer

Place = TypeVar("Place")


class Piece(NamedTuple, Generic[Place]):
    text: str
    place: Place | None = None
    """Where the document keeps it. A break or a tab that stands for the document's structure has none."""


def scan(text: str) -> Scan:
    return cues.scan(text) if cues.fits(text) else passages.scan(text)


def joined(pieces: Sequence[Piece[Place]]) -> str:
    return "".join(piece.text for piece in pieces)


class Fragment(NamedTuple, Generic[Place]):
    text: str
    like: Place | None
    """The piece whose styling it has. A new paragraph has none."""


def renamed(
    pieces: Sequence[Piece[Place]], renamer: Renamer, explicit: bool
) -> Iterator[tuple[Place, list[Fragment[Place]]]]:
    """What replaces each piece that changes, in order. A name goes into the first piece of its label."""
    text, starts = joined(pieces), [0, *accumulate(len(piece.text) for piece in pieces)]

    def holding(start: int, end: int) -> list[int]:
        indexes = range(bisect_right(starts, start) - 1, bisect_right(starts, max(start, end - 1)))
        return [index for index in indexes if index < len(pieces) and pieces[index].place is not None]

    def styled(offset: int) -> Place | None:
        """The piece there or, if that only stands for the document's structure, the next."""
        places = (pieces[index].place for index in range(bisect_right(starts, offset) - 1, len(pieces)))
        return next((place for place in places if place is not None), None)

    def copied(start: int, end: int) -> Iterator[Fragment[Place]]:
        for index in range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1)):
            if own := text[max(start, starts[index]) : min(end, starts[index + 1])]:
                yield Fragment(own, styled(starts[index]))

    edits, insertions = changes(text, scan(text), renamer, explicit)
    new = [(start, end, [Fragment(name, styled(start))]) for start, end, name in edits]
    for each in insertions:
        name = Fragment(each.name, styled(each.model.start))
        label = [*copied(each.before, each.model.start), name, *copied(each.model.end, each.after)]
        new.append((each.start, each.end, [Fragment[Place]("\n", None)] * bool(each.line_break) + label))
    changed = defaultdict(list)
    for start, end, fragments in sorted(new, key=lambda it: it[:2]):
        for count, index in enumerate(holding(start, end)):
            changed[index].append(
                (max(0, start - starts[index]), end - starts[index], [] if count else fragments)
            )
    for index, own in sorted(changed.items()):
        (old, place), result, done = pieces[index], [], 0
        for start, end, fragments in own:
            result += [Fragment(old[done:start], place), *fragments]
            done = end
        if place is not None:
            yield place, [*result, Fragment(old[done:], place)]
