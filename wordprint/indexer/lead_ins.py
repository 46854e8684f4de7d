"""What others say just before a person speaks: their office, their nickname, the questions put to them."""

from collections import defaultdict
from itertools import pairwise

from wordprint.indexer.bags import Bag, phrases_of
from wordprint.indexer.words import split_words
from wordprint.transcripts import Recording

_LEAD_IN_WORDS = 14
_SHORTEST_REPLY = 20


def lead_in_texts(recording: Recording) -> dict[str, list[str]]:
    """For each label, the ends of the turns that its longer turns follow."""
    texts = defaultdict(list)
    for before, turn in pairwise(recording.whole_turns()):
        if turn.speaker is not None and len(turn.text.split(maxsplit=_SHORTEST_REPLY)) >= _SHORTEST_REPLY:
            texts[turn.speaker].append(
                " ".join(before.text.rsplit(maxsplit=_LEAD_IN_WORDS)[-_LEAD_IN_WORDS:])
            )
    return texts


def lead_in_phrases(texts: list[str]) -> Bag:
    return Bag.of(phrases_of(split_words(" ".join(texts)).terms)).damped()
