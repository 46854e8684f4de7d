"""Speaker labels: which are placeholders, and which spellings are one person."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from wordprint.languages import any_of, classes, word_list

NOBODY = "Unknown"
"""The label that a copy gives to speech which is known to be nobody's."""

_TITLES = classes("labels.titles")
"""Each stands for the titles that one person may have."""
_UNSPACED = "\u0e00-\u0eff\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""The scripts in which a whole name may have no space."""
_OPTIONAL_SPACE = re.compile(rf"(?<=[{_UNSPACED}])\s+(?=[{_UNSPACED}])")
_TITLE = "|".join(map(re.escape, _TITLES))
_ONE_WORD = re.compile(rf"(?i:(?:{_TITLE})\.? )?[^\s\d({_UNSPACED}]+(?: \([^()]*\))?")
_PARTICLES = f"(?i:{any_of('labels.particles')})"
_DEVICE = any_of("labels.devices")
_DECORATION = re.compile(
    rf"""[\s,]+{any_of("labels.pronouns")}\s*/.*
    |['’]s?\s+{_DEVICE}\b.*|^{_DEVICE}\s+{any_of("labels.device_of")}\s+
    |\s*(?:\||\s[-–—/]+\s|\[|,(?!\s*(?:{any_of("labels.suffixes")}|[ivx]+)\b)).*""",
    re.IGNORECASE | re.VERBOSE,
)
_LAST_NOTE = re.compile(r"(?:,| [-–—] |\[)([^,\[\]]{3,30})\]?\s*$")
_CODE = re.compile(r"[ _-]([A-Z]{2})$")  # `Speaker_AB`, but not `Man Ho`
_VOWEL = re.compile("[AEIOU]")
_INITIAL = re.compile(r"\s*[^\W\d_]\. ?[^\W\d_]{2}")
_LETTERS_WITHOUT_ACCENT = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_FOLDED_AT_ONCE = 500
_LATIN_ACCENT = re.compile("[\u0300-\u036f]")
_SURNAME_FIRST = re.compile(rf"\s*+((?:{_PARTICLES} )*[^\s,]++)\s*+,\s*+([^\W\d_][^,()]*+)")
_SEPARATORS = re.compile(r"[\s_\-‐‑–—.,'’`´\"“”()\[\]<>#:?*/+&]+")


@lru_cache(maxsize=1 << 16)
def fold(text: str) -> str:
    """`text` without case or accents."""
    # Normalising takes quadratic time over a run of accents, so a long text goes piece by piece.
    pieces = (text[first : first + _FOLDED_AT_ONCE] for first in range(0, len(text), _FOLDED_AT_ONCE))
    bare = _LATIN_ACCENT.sub("", "".join(unicodedata.normalize("NFKD", piece) for piece in pieces))
    return bare.casefold().translate(_LETTERS_WITHOUT_ACCENT)


@cache
def folded_words(key: str) -> frozenset[str]:
    """One of the lists in `languages`, without case or accents."""
    return frozenset(map(fold, word_list(key)))


def name_parts(name: str) -> list[str]:
    """The folded words of a name: `Jean-Luc_MÉLENCHON` gives jean, luc and melenchon."""
    return [part for part in _SEPARATORS.split(fold(name)) if part]


def letters_of(text: str) -> str:
    """A heading or a title without case, accents, spacing or punctuation."""
    return "".join(name_parts(text))


def show_key(show: str | None) -> str:
    return letters_of(show or "")


class Spelling(NamedTuple):
    """A name, split into what all of one person's spellings share, and what a writer may leave out."""

    key: str
    marks: tuple[str, ...]
    """The title, then each word that has accents. Where there are none, a mark is empty."""
    form: str
    """Everything but the case, the full stops and the order of `Surname, Given`."""


@lru_cache(maxsize=1 << 16)
def spelling_of(name: str) -> Spelling:
    plain = _OPTIONAL_SPACE.sub("", _plain(name)).casefold()
    words = [word for word in _SEPARATORS.split(plain) if word]
    title = _TITLES[words.pop(0)] if len(words) > 2 and words[0] in _TITLES else ""
    marks = (title, *("" if fold(word) == word else word for word in words))
    form = " ".join(plain.replace("_", " ").replace(".", " ").replace("’", "'").split())
    return Spelling(" ".join(map(fold, words)), marks, form)


def person_key(name: str) -> str:
    """What all spellings of one name have in common. Two people may share it: see `marks_agree`."""
    return spelling_of(name).key


def marks_agree(one: Sequence[str], other: Sequence[str]) -> bool:
    """José may be written Jose, and Ms. Lee as Lee, but Thúy is not Thủy, nor Mr. Lee Ms. Lee."""
    return all(first == second or not (first and second) for first, second in zip(one, other, strict=False))


def is_same_name(one: str, other: str) -> bool:
    first, second = spelling_of(one), spelling_of(other)
    return first.key == second.key and marks_agree(first.marks, second.marks)


@lru_cache(maxsize=1 << 16)
def is_one_word(name: str) -> bool:
    """Whether many people may go by it: `John`, `Mr. Lee` and `Alex (Acme)`, but not `me011`."""
    return bool(_ONE_WORD.fullmatch(display_name(name)))


def without_decoration(label: str) -> str:
    """The name in `Ann Lee she/her`, `Ann | Acme` or `Ann Lee's iPhone`."""
    return _DECORATION.sub("", display_name(label)) or label


def undecorated(label: str) -> str:
    """The same, but only for a full name: after one word, the rest may be what tells two people apart."""
    name = without_decoration(label)
    return label if name == display_name(label) or is_one_word(name) else name


@lru_cache(maxsize=1 << 16)
def is_placeholder(label: str) -> bool:
    """Whether a label stands in for a name: `3`, `B`, `L1`, `SPEAKER_00`, `Guest 2`, but not `me011`."""
    pieces = [piece for part in name_parts(label) for piece in re.findall(r"\d+|\D+", part)]
    words = [piece for piece in pieces if not piece.isdigit()]
    generic, qualifiers = folded_words("labels.placeholders"), folded_words("labels.qualifiers")
    if not any(word in generic for word in words) or _INITIAL.match(label):
        return (len("".join(words)) <= 1 and "".join(words).isascii()) or label.casefold() == "n/a"
    codes = {code.lower() for code in _CODE.findall(label)}
    return all(word in generic or word in qualifiers or word in codes or len(word) == 1 for word in words)


def display_name(label: str) -> str:
    """A label as a name is written: `Ada_OKAFOR` gives `Ada Okafor`. Pseudonyms and initials stay."""
    if any(character.isdigit() for character in label):
        return label.strip()
    words = _plain(label).replace("_", " ").split()
    if len(words) == 1:
        return words[0]
    # `AJ` opens a name as initials, unlike `JO`, and Roman numerals close one.
    return " ".join(
        word.title()
        if word.isupper() and word.strip("IVX") and (place or len(word) > 2 or _VOWEL.match(word, 1))
        else word
        for place, word in enumerate(words)
    )


def without_generic_role(label: str) -> str:
    """`Ada Okafor, host` and `Ada Okafor - Host` as `Ada Okafor`."""
    note = _LAST_NOTE.search(label)
    return label[: note.start()].rstrip() if note and note.start() and is_placeholder(note[1]) else label


def _plain(label: str) -> str:
    """A name alone, with the first name first."""
    name = without_generic_role(label)
    match = _SURNAME_FIRST.fullmatch(name.replace("_", " ")) if "," in name else None
    return f"{match[2].rstrip()} {match[1]}" if match else name
