"""People whom only the recording itself names."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from wordprint.indexer.bags import Floats
from wordprint.indexer.vocabulary import locate
from wordprint.indexer.words import paired
from wordprint.query.candidates import Candidate, Pool
from wordprint.query.knowledge import Knowledge
from wordprint.query.names.mentions import Mentions
from wordprint.query.names.roster import Link, Roster, Spoken, spoken
from wordprint.query.scene import Scene

_FULL_NAME_PRESENCE = 0.01
_BARE_NAME_PRESENCE = 0.25


def newcomers(
    scene: Scene,
    mentions: Mentions,
    places: Mapping[Spoken, list[int]],
    present: Floats,
    rosters: Sequence[Roster],
) -> list[Candidate]:
    """The names that could be a speaker's and are on no roster, each in its likeliest spelling.

    `rosters` are the archive's and then the guest list's. A near-miss of a guest is that guest, but a
    near-miss of someone in the archive may well be another person, so both are considered.
    """
    archived, guests = rosters
    presence = {words: present[own].sum() for words, own in places.items()}
    chosen = Roster([])
    for words in sorted(places, key=lambda words: (len(words) == 1, -presence[words])):
        if presence[words] < (_FULL_NAME_PRESENCE if len(words) > 1 else _BARE_NAME_PRESENCE):
            continue
        if len(words) == 1 and mentions.opens_sentence[places[words]].all():
            continue  # its capital says nothing: "Honestly, …"
        if Link.FULL in archived.links(words).values() or guests.links(words) or chosen.links(words):
            continue
        place = places[words][0]
        name = " ".join(scene.words.span(mentions.firsts[place], mentions.stops[place]).split())
        chosen.add(name.title() if name.islower() or name.isupper() else name)
    return [Candidate(name, partial=len(spoken(name)) == 1) for name in chosen.names]


def name_features(
    pool: Pool, scene: Scene, mentions: Mentions, full_links: csr_array, knowledge: Knowledge
) -> dict[str, ArrayLike]:
    """What tells a new person's name from that of a product, a place or a show."""
    roster, terms = knowledge.roster, scene.words.terms
    names = [spoken(candidate.name) for candidate in pool.candidates]
    is_new = ~pool.is_archived & np.array([bool(name) for name in names])
    new_names = [name if new else ("",) for name, new in zip(names, is_new, strict=True)]

    columns, found = locate(
        paired(terms[mentions.firsts], terms[mentions.stops - 1]), knowledge.phrases.terms
    )
    said_before = np.zeros(len(mentions))
    said_before[found] = knowledge.phrases.counts[columns[found]]

    def mean(values: ArrayLike) -> ArrayLike:
        return is_new * (np.asarray(values, float) @ full_links) / np.maximum(full_links.sum(axis=0), 1)

    return {
        "one_word": [len(name) == 1 for name in names],
        "many_words": is_new * [len(name) > 2 for name in names],
        "known_first_name": np.log1p([roster.with_first_name(name[0]) for name in new_names]),
        "known_surname": np.log1p([roster.with_surname(name[-1]) for name in new_names]),
        "acronym": is_new
        * [any(word.isupper() for word in each.name.split() if len(word) > 2) for each in pool.candidates],
        "ordinary_words": mean(2 * mentions.ordinary),
        "opens_sentences": mean(mentions.opens_sentence),
        "titled": mean(mentions.leads < mentions.firsts),
        "said_before": mean(np.log1p(said_before) / 2),
        "resembles_archived": [Link.NEAR_FULL in roster.links(name).values() for name in new_names],
    }
