"""Whether a file, before it is saved, reads back with the right words under each name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from wordprint.transcripts.formats.base import Draft, Format
from wordprint.transcripts.formats.columns import as_cell
from wordprint.transcripts.formats.detection import IN_COLUMNS, WORDLESS, detect
from wordprint.transcripts.model import Turn
from wordprint.transcripts.problems import UnreadableError
from wordprint.transcripts.roles import with_roles
from wordprint.transcripts.source import Source
from wordprint.transcripts.values import clean_name, nfc


def reads_back(path: Path, content: bytes, meant: Sequence[Draft]) -> bool:
    """Whether `content`, saved as `path`, gives what was `meant`, and is not skipped as notes."""
    file = Source(path, content=content)
    try:
        format = detect(file)
        found = format.read(file)
    except UnreadableError:
        return False
    if any(draft.may_be_notes for draft in found) and not any(draft.may_be_notes for draft in meant):
        return False
    return _speech(found, format) == _speech(meant, format)


def _speech(drafts: Iterable[Draft], format: Format) -> dict[str | None, Counter[str]]:
    """Each speaker's words, counted, since formats cut and order turns in their own ways."""
    speech: dict[str | None, Counter[str]] = defaultdict(Counter)
    for draft in drafts:
        speakers = _speakers(draft.labels, format)
        for turn in draft.turns:
            speaker = speakers.get(turn.speaker)
            if format in WORDLESS and speaker:  # it has only its turns to count
                speech[speaker][""] += 1
            elif format not in WORDLESS and (words := nfc(turn.text).split()):
                speech[speaker].update(words)
    return speech


def _speakers(labels: Sequence[str], format: Format) -> dict[str | None, str | None]:
    """Who each label is once it is spelled as the format must, and read apart from its role."""
    in_columns = format in IN_COLUMNS
    spelled = [as_cell(clean_name(label)) if in_columns else clean_name(label) or "" for label in labels]
    names = [turn.speaker or "" for turn in with_roles((Turn(label, "") for label in spelled), spelled)]
    return {
        label: (name.removesuffix("_") if in_columns else name) or None  # of `Ann_(host)`, `Ann_` is left
        for label, name in zip(labels, names, strict=True)
    }
