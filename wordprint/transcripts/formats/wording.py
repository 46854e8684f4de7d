"""Whether the words before a colon look like a speaker, in English and French."""

import re

from wordprint.transcripts.labels import fold, is_placeholder, without_generic_role
from wordprint.transcripts.roles import name_and_note


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_OF_SENTENCES = _words(
    """
    i i'm i'll i've i'd you you're we we're we'll they it it's he she my your our this that that's these
    those there there's here here's what what's who why how when where which is are was were be been has
    have had does did can could would should said says say asked like so but because if then just not let's
    about to for with je j'ai tu il elle nous vous ils ce c'est cela ca voici voila est sont ont dit dis
    dire que qui quoi mais donc alors pour par avec dans sur pas
    """
)
_OPENERS = _words(
    """
    note notes nb ps warning caution important reminder remember example problem solution tip hint
    update edit fact result reason rule step lesson point quote spoiler disclaimer summary conclusion todo
    action agenda first second third next last finally also again anyway actually basically honestly
    seriously look listen imagine see well okay ok yes yeah no now so and but plus translation correction
    one two three remarque attention exemple resultat probleme bref premierement deuxiemement enfin
    ensuite oui non title subtitle date time duration length show episode season series podcast source link
    links url website email http https topic topics subject keywords tags description location language
    license licence copyright author transcript transcription recorded published file audio attendees
    participants speakers guests hosts titre emission duree lieu sujet
    """
)
ALSO_SPEAKERS = frozenset({"you", "he", "she", "elle", "tu", "can"})
"""Alone and with a capital, these words of sentences are names, or what a caption calls someone."""
_PARTICLES = _words(
    "de du des la le les van von der den ter da di do dos das del al el bin ben ibn y e of the and et &"
)
_OPENING_NOUNS = _words("step part chapter rule tip lesson number point episode season question day option")
_ELISION = re.compile(r"^(?:[dl]['’]|al-|el-)")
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
        is_initials = label.isupper() and len(label) <= 2 and label not in ("NB", "PS", "OK")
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
