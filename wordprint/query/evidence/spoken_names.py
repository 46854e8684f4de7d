"""Spoken names: introductions, hand-overs and thanks, and that people seldom say their own name otherwise."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import add

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from wordprint.indexer.bags import Floats
from wordprint.indexer.words import Indices
from wordprint.query.answers import Clue
from wordprint.query.candidates import Candidate, Findings, Grid, Pool, best_few, best_of_the_rest
from wordprint.query.knowledge import Knowledge
from wordprint.query.names.contexts import Target, target_labels
from wordprint.query.names.cues import PRESENT
from wordprint.query.names.mentions import find_mentions
from wordprint.query.names.newcomers import name_features, newcomers
from wordprint.query.names.roster import Link, Roster
from wordprint.query.scene import NOBODY, Scene

_FORMS = {"full": (Link.FULL, Link.NEAR_FULL), "short": (Link.FIRST, Link.SURNAME, Link.NEAR_SHORT)}
_TRUST = {Link.FULL: 1.0, Link.NEAR_FULL: 0.7, Link.FIRST: 1.0, Link.SURNAME: 1.0, Link.NEAR_SHORT: 0.3}
_WORTH_PROPOSING = 0.15
_MOST_NAMESAKES = 40
_WORTH_QUOTING = 0.1
_QUOTES = 2


class SpokenNames:
    def __init__(self, scene: Scene, knowledge: Knowledge, expected: Sequence[Candidate]) -> None:
        """`expected` are the people on the guest list, and those whom labels already name."""
        self._scene, self._knowledge = scene, knowledge
        guests = [candidate for candidate in expected if candidate.person is None]
        rosters = [knowledge.roster, Roster([guest.name for guest in guests])]
        self._mentions = mentions = find_mentions(scene, knowledge.spelling, rosters)
        pointing = knowledge.cues.pointing(scene, mentions, knowledge.roster)
        self._present = pointing[:, PRESENT]
        self._targets = target_labels(scene, mentions)
        # On this scale, independent chances add up.
        self._strengths = -np.log1p(-0.98 * pointing[:, :PRESENT]) * (self._targets != NOBODY)

        places = defaultdict(list)
        for place, words in enumerate(mentions.spoken):
            places[words].append(place)
        self._newcomers = guests + newcomers(scene, mentions, places, self._present, rosters)
        local = Roster([newcomer.name for newcomer in self._newcomers])
        self._links: dict[Candidate, list[tuple[Link, list[int]]]] = defaultdict(list)
        self._proposed = set(self._newcomers)
        for words, own_places in places.items():
            archived = {
                knowledge.numbered(person): link for person, link in knowledge.roster.links(words).items()
            }
            new = {self._newcomers[number]: link for number, link in local.links(words).items()}
            for candidate, link in (archived | new).items():
                self._links[candidate].append((link, own_places))
            presence, is_telling = self._present[own_places].sum(), len(archived) <= _MOST_NAMESAKES
            self._proposed.update(
                candidate
                for candidate, link in archived.items()
                if link in _FORMS["full"]
                or (
                    is_telling and candidate.person is not None and presence * _TRUST[link] > _WORTH_PROPOSING
                )
            )

    def proposals(self) -> Iterable[Candidate]:
        return self._proposed

    def weigh(self, pool: Pool) -> Findings:
        links = self._link_matrices(pool)
        aimed = {
            target: self._by_label(self._strengths[:, target], self._targets[:, target]) for target in Target
        }
        at_label = sum(aimed.values())
        said_by = self._by_label(np.exp(-self._strengths[:, Target.SELF]), self._targets[:, Target.SELF])
        features: dict[str, ArrayLike] = {}
        for link, matrix in links.items():
            features[f"{link.name.lower()}_aimed"] = _soft((at_label @ matrix).toarray())
            features[f"{link.name.lower()}_said"] = np.log1p(matrix.sum(axis=0))

        totals = {}
        for form, own_links in _FORMS.items():
            matrix = reduce(add, (_TRUST[link] * links[link] for link in own_links))
            for target, strengths in aimed.items():
                features[f"{form}_{target.name.lower()}"] = _soft((strengths @ matrix).toarray())
            totals[form] = total = (at_label @ matrix).toarray()
            own_sayings = (said_by @ matrix).toarray()
            features[f"{form}_own_sayings"] = np.log1p(own_sayings)
            features[f"{form}_own_share"] = 2 * own_sayings / (matrix.sum(axis=0) + 1)
            features[f"{form}_present"] = _soft(self._present @ matrix)
            features[f"{form}_elsewhere"] = _soft(best_of_the_rest(total, axis=0))
            features[f"{form}_rival"] = _soft(best_of_the_rest(total, axis=1))
            features[f"{form}_share"] = 2 * total / (total.sum(axis=0) + 0.2)
            features[f"{form}_words_covered"] = 2 * self._words_covered(matrix)
        features |= self._namesake_features(links)
        features |= name_features(pool, self._scene, self._mentions, links[Link.FULL], self._knowledge)

        presence = np.asarray(features["full_present"]) * (1 + np.asarray(features["short_present"]))
        shortlist = best_few(totals["full"], 5, above=0.01) | best_few(presence, 3, above=0.05)
        shortlist |= best_few(totals["short"] * (1 + presence), 14, above=0.08)
        return Findings(features, shortlist)

    def clues(self, label: int, candidate: Candidate) -> list[Clue]:
        """The quotes that point to the label most strongly, with one for the full name if it is said."""
        aimed = (self._strengths * (self._targets == label)).sum(axis=1)
        said = [(link, place) for link, places in self._links.get(candidate, ()) for place in places]
        said.sort(key=lambda each: -(aimed[each[1]] + self._present[each[1]] / 100) * _TRUST[each[0]])
        full = [place for link, place in said if link in _FORMS["full"]]
        pointed = [place for link, place in said if aimed[place] * _TRUST[link] > _WORTH_QUOTING]
        places = list(dict.fromkeys(pointed[:1] + full[:1] + pointed))[:_QUOTES]
        return [
            self._scene.quote(self._mentions.firsts[place], self._mentions.stops[place]) for place in places
        ]

    def _link_matrices(self, pool: Pool) -> dict[Link, csr_array]:
        """For each kind of link, which mentions (rows) could mean which candidates."""
        cells = [
            (link, place, column)
            for column, candidate in enumerate(pool.candidates)
            for link, places in self._links.get(candidate, ())
            for place in places
        ]
        kinds, places, columns = np.array(cells, np.intp).reshape(-1, 3).T
        size = len(self._mentions)
        stacked = csr_array(
            (np.ones(len(cells)), (kinds * size + places, columns)), (len(Link) * size, len(pool))
        )
        return {link: stacked[link * size : (link + 1) * size] for link in Link}

    def _by_label(self, values: Floats, labels: Indices) -> csr_array:
        """Each mention's value (columns) in the row of the given label."""
        places = np.flatnonzero(labels != NOBODY)
        return csr_array((values[places], (labels[places], places)), (len(self._scene.labels), len(labels)))

    def _words_covered(self, links: csr_array) -> Grid:
        """The share of each label's words that lie in turns to which the name hands over."""
        scene, turns = self._scene, self._scene.word_turns[self._mentions.firsts]
        sizes = np.append(np.diff(scene.turn_bounds), [0, 0])
        covered = sum(
            self._by_label(
                -np.expm1(-self._strengths[:, target]) * sizes[turns + step], self._targets[:, target]
            )
            for step, target in ((1, Target.NEXT), (2, Target.AFTER_NEXT))
        )
        return np.minimum((covered @ links).toarray() / (scene.lengths[:, None] + 5), 1)

    def _namesake_features(self, links: dict[Link, csr_array]) -> dict[str, ArrayLike]:
        """A first name is worth less where many have it, or where one of them is named in full."""
        short = links[Link.FIRST] + links[Link.SURNAME]
        sayings = short.sum(axis=0) + 1e-9
        in_full = _soft(self._present @ (links[Link.FULL] + links[Link.NEAR_FULL]))
        everyone = short + links[Link.NEAR_SHORT]
        exact = _soft(self._present @ links[Link.FULL])
        return {
            "namesakes": np.log1p(short.sum(axis=1) @ short / sayings) / 2,
            "namesake_in_full": np.maximum(
                (everyone @ in_full) @ everyone / (everyone.sum(axis=0) + 1e-9) - in_full, 0
            ),
            "near_miss_of_another": np.minimum((links[Link.FULL] @ (exact > 0)) @ links[Link.NEAR_FULL], 1),
        }


def _soft(strengths: Grid) -> Grid:
    """A scale on which a faint hint shows, and twenty hand-overs do not drown everything else."""
    return np.log1p(10 * strengths) / 2
