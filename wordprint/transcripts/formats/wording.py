"""Whether the words before a colon look like a speaker."""

import re

from wordprint.languages import any_of, word_list
from wordprint.transcripts.labels import fold, folded_words, is_placeholder, without_generic_role
from wordprint.transcripts.roles import name_and_note

_OF_SENTENCES = folded_words("dialogue.sentence_words")
_OPENERS = folded_words("dialogue.openers")
ALSO_SPEAKERS = folded_words("dialogue.also_speakers")
_NOT_INITIALS = word_list("dialogue.not_initials")
_PARTICLES = frozenset(word_list("dialogue.particles"))
_OPENING_NOUNS = folded_words("dialogue.numbered")
_ELISION = re.compile(f"^{any_of('dialogue.elisions')}")
_MOST_WORDS = 7


def _split(label: str) -> list[str]:
    """The words of the name itself, without `(host)` or Zoom's `| Acme`."""
    return re.split(r" [|/–-] ", without_generic_role(name_and_note(label)[0]))[0].split()


def could_be_label(label: str) -> bool:
    """False for the start of a sentence (`Here is the thing`) or a heading (`Note`, `Step 2`)."""
    words = _split(label)
    folded = [fold(word).replace("’", "'").strip(",.") for word in words]
    if not 0 < len(words) <= _MOST_WORDS or not (any(map(str.isalnum, label)) or set(label) == {"?"}):
        return False
    if len(words) == 1:
        is_initials = label.isupper() and len(label) <= 2 and label not in _NOT_INITIALS
        is_person = folded[0] in ALSO_SPEAKERS and label[0].isupper()
        return is_initials or is_person or (folded[0] not in _OPENERS and folded[0] not in _OF_SENTENCES)
    if all(word in _OPENERS or word in _OF_SENTENCES for word in folded):
        return False
    if len(words) == 2 and folded[0] in _OPENING_NOUNS and is_placeholder(f"speaker {words[1]}"):
        return False
    # So Yeon and He Wei are names: a capital excuses such a word.
    return is_name_shaped(label) or not _OF_SENTENCES.intersection(folded)


def is_name_shaped(label: str) -> bool:
    """Whether a label is written as names are: `Ann Lee`, `Charles de Gaulle`, `me011`, `SPEAKER_00`."""
    words = _split(label)
    if is_placeholder(label) or (len(words) == 1 and re.search(r"\w[\d_]|-\d", label)):
        return True
    capitalised = [not _ELISION.sub("", word)[:1].islower() for word in words]
    return (
        any(capitalised[-1:])
        and not re.search(r"[?!;]|\w{5}\. ", label)
        and all(capital or word in _PARTICLES for capital, word in zip(capitalised, words, strict=True))
    )
