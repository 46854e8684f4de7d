"""Speaker labels: which are placeholders, and which spellings are one person."""

import re
import unicodedata
from functools import lru_cache

_GENERIC_WORDS = frozenset(
    """
    speaker speakers spk spkr sp voice voices person participant attendee talker channel ch track cluster
    unknown unidentified unnamed unassigned anonymous other others someone nobody none null multiple several
    guest host cohost co caller interviewer interviewee respondent moderator presenter narrator announcer
    anchor reporter panelist panellist audience member members crowd all both everyone male female man woman
    question answer crosstalk
    inaudible music jingle jingles label applause laughter intro outro break sponsor voiceover
    locuteur locutrice intervenant intervenante orateur oratrice invite invitee animateur animatrice voix off
    presentateur presentatrice journaliste auditeur auditrice inconnu inconnue homme femme public plusieurs
    sprecher sprecherin gast unbekannt hablante orador locutor invitado desconocido falante parlante spreker
    """.split()  # noqa: SIM905
)
_NUMBER_WORDS = frozenset("one two three four five six seven eight nine ten un une deux trois no".split())  # noqa: SIM905
_LETTERS_WITHOUT_ACCENT = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_LATIN_ACCENT = re.compile("[\u0300-\u036f]")
_SURNAME_FIRST = re.compile(r"\s*([^\s,]+)\s*,\s*([^\W\d_][^,()]*?)\s*")
_SEPARATORS = re.compile(r"[\s_\-‐‑–—.,'’`´\"“”()\[\]<>#:?*/]+")


@lru_cache(maxsize=1 << 16)
def fold(text: str) -> str:
    """`text` without case or accents."""
    bare = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return bare.casefold().translate(_LETTERS_WITHOUT_ACCENT)


def name_parts(name: str) -> list[str]:
    """The folded words of a name: `Jean-Luc_MÉLENCHON` gives jean, luc and melenchon."""
    return [part for part in _SEPARATORS.split(fold(name)) if part]


@lru_cache(maxsize=1 << 16)
def person_key(name: str) -> str:
    """What all variants of a name's case, accents and spacing have in common."""
    return "".join(name_parts(_first_name_first(name)))


@lru_cache(maxsize=1 << 16)
def is_placeholder(label: str) -> bool:
    """Whether a label stands in for a name: `3`, `B`, `L1`, `SPEAKER_00`, `Guest 2`, but not `me011`."""
    pieces = [piece for part in name_parts(label) for piece in re.findall(r"\d+|\D+", part)]
    words = [piece for piece in pieces if not piece.isdigit()]
    if not any(word in _GENERIC_WORDS for word in words):
        return len("".join(words)) <= 1 and "".join(words).isascii()
    return all(word in _GENERIC_WORDS or word in _NUMBER_WORDS or len(word) == 1 for word in words)


def display_name(label: str) -> str:
    """A label as a name is written: `Ada_OKAFOR` gives `Ada Okafor`. Pseudonyms and initials stay."""
    if any(character.isdigit() for character in label):
        return label.strip()
    words = _first_name_first(label).replace("_", " ").split()
    if len(words) == 1:
        return words[0]
    # Two capitals that open a name are initials, and Roman numerals close one.
    return " ".join(
        word.title() if word.isupper() and word.strip("IVX") and (place or len(word) > 2) else word
        for place, word in enumerate(words)
    )


def _first_name_first(name: str) -> str:
    """`Okafor, Ada` as `Ada Okafor`. After more than one word, a comma brings a degree or a job."""
    match = _SURNAME_FIRST.fullmatch(name.replace("_", " ")) if "," in name else None
    return f"{match[2]} {match[1]}" if match else name
