"""Names that point to nobody, whatever their place: those that are quoted, supposed or only spoken of."""

import re

import numpy as np

from wordprint.indexer.lookup import locate
from wordprint.query.names.contexts import Contexts, Target
from wordprint.query.names.mentions import Flags
from wordprint.query.names.phrases import cue_number
from wordprint.query.names.word_lists import word_lists
from wordprint.query.tokenized import Mark

_QUOTATION = re.compile(r'"(?<![\w.,!?]")(?=\S)[^"]{1,400}"|“[^“”]{1,400}”|«[^«»]{1,400}»')
_SUPPOSING_REACH = 3


def asides(contexts: Contexts) -> Flags:
    """For each mention and `Target`, whether the name is known not to mean that speaker."""
    tokens, mentions, before, lists = contexts.tokens, contexts.mentions, contexts.left, word_lists()
    edges = [edge for quotation in _QUOTATION.finditer(tokens.words.text) for edge in quotation.span()]
    is_quoted = np.searchsorted(edges, tokens.words.starts[mentions.firsts], side="right") % 2 == 1
    is_possessive = mentions.marks[mentions.stops - 1] == Mark.APOSTROPHE
    is_spoken_of = contexts.cue_before == cue_number("speaks_of")

    is_reported = locate(before, lists.reporting)[1]
    is_supposed = locate(before[:, :_SUPPOSING_REACH], lists.supposing)[1]
    void = np.tile((is_quoted | is_possessive | is_spoken_of)[:, None], len(Target))
    void[:, Target.SELF] |= is_reported.any(axis=1) | is_supposed.any(axis=1)
    return void
