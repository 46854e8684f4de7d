"""The shipped word lists, one TOML file for each language. All of them apply to every recording."""

import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from wordprint.indexer.words import Terms, split_words
from wordprint.query.names.phrases import Phrases
from wordprint.transcripts.labels import fold


@dataclass(frozen=True)
class WordLists:
    title_words: frozenset[str]
    titles: Terms
    particles: Terms
    common: Terms
    """Words that are no names, even where they open a sentence."""
    reporting: Terms
    supposing: Terms
    not_personal: frozenset[str]
    before: Phrases
    after: Phrases


@cache
def word_lists() -> WordLists:
    listed: dict[str, str] = defaultdict(str)
    cues: dict[str, dict[tuple[int, ...], str]] = {"before": {}, "after": {}}
    for path in sorted(Path(__file__).parent.glob("*.toml")):
        language = tomllib.loads(path.read_text(encoding="utf-8"))
        for kind in ("titles", "particles", "openers", "reporting", "supposing", "not_personal"):
            listed[kind] += f" {language[kind]}"
        for side, classes in cues.items():
            for kind, phrases in language[side].items():
                classes |= {tuple(split_words(phrase).terms.tolist()): kind for phrase in phrases.split(",")}
    cue_openers = np.array([phrase[0] for phrase in cues["before"]], np.uint64)
    return WordLists(
        title_words=frozenset(fold(listed["titles"]).replace(",", " ").split()),
        titles=np.unique(split_words(listed["titles"]).terms),
        particles=np.unique(split_words(listed["particles"]).terms),
        common=np.union1d(split_words(listed["openers"]).terms, cue_openers),
        reporting=np.unique(split_words(listed["reporting"]).terms),
        supposing=np.unique(split_words(listed["supposing"]).terms),
        not_personal=frozenset(fold(listed["not_personal"]).replace(",", " ").split()),
        before=Phrases.of({phrase[::-1]: kind for phrase, kind in cues["before"].items()}),
        after=Phrases.of(cues["after"]),
    )
