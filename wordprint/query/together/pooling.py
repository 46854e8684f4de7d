"""Pooling the evidence of a group, so that a name which is said or written once serves all its members."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from wordprint.indexer.arrays import Floats, Indices
from wordprint.query.answers import SAME_SPEAKER, Clue
from wordprint.query.candidates import SOMEONE_ELSE, Candidate
from wordprint.query.fusion.network import Network, softmax
from wordprint.query.posterior import Posterior, by_rank
from wordprint.query.together.labels import HeldOut, LabelTable, NameTable, best_of_the_others, ranks
from wordprint.query.together.linking import Links

WORTH_SHARING = 0.1
"""From this probability, a label's candidate is offered to the others of its group."""
_WORTH_POOLING = 0.1
_SAME_PERSON = 0.5
_OFFERED = 3


@dataclass(frozen=True)
class Offers:
    """Each label has a row for someone else, and then one for each name that it has or is offered."""

    posteriors: Sequence[Posterior]
    """Of every label, with each group's names in one spelling."""
    names: NameTable
    labels: Indices
    columns: Indices
    """The number of each row's name, or -1."""
    features: dict[str, Floats]
    offsets: Floats

    @property
    def bounds(self) -> Indices:
        return np.append(np.flatnonzero(self.columns < 0), len(self.columns))

    def candidates(self, first: int, stop: int) -> list[Candidate]:
        return [SOMEONE_ELSE, *(self.names.names[it] for it in self.columns[first + 1 : stop].tolist())]


def pool(table: LabelTable, links: Links, network: Network) -> list[Posterior]:
    """A posterior for each label. In a recording that has nobody in common with another, nothing changes."""
    offers = offers_to(table, links)
    rows = network.arranged([*offers.features], np.column_stack([*offers.features.values()]))
    scores = (offers.offsets + network.scores(rows)).astype(np.float64)
    probabilities = softmax(scores, offers.bounds).tolist() if len(scores) else []
    posteriors, sources = list(offers.posteriors), _Sources(table, links, offers.posteriors)
    for first, stop in pairwise(offers.bounds.tolist()):
        label = int(offers.labels[first])
        own, pooled = (
            posteriors[label],
            dict(zip(offers.candidates(first, stop), probabilities[first:stop], strict=True)),
        )
        # Those who were too unlikely to have a row share in what is left for someone else.
        faint = {it: value for it, value in own.probabilities.items() if it not in pooled}
        scale = pooled.pop(SOMEONE_ELSE) / max(
            1 - sum(own.probabilities.values()) + sum(faint.values()), 1e-9
        )
        ranked = by_rank(pooled | {it: value * min(scale, 1) for it, value in faint.items()})
        posteriors[label] = replace(own, probabilities=ranked)
        for best in posteriors[label].shortlist[:1]:
            alike = (clues for it, clues in own.clues.items() if _are_compatible(offers.names, it, best))
            clues = [*(own.clues.get(best) or next(alike, ())), *sources.clues(label, best)]
            posteriors[label] = replace(posteriors[label], clues={best: clues})
    return posteriors


def offers_to(table: LabelTable, links: Links) -> Offers:
    names, size = NameTable.of(table.posteriors), len(table)
    posteriors = _respelled(table, links, names)
    claims = names.claims(posteriors)
    is_linked = links.probabilities > _WORTH_POOLING
    is_open = np.isin(table.recordings, table.recordings[is_linked]) & ~table.is_decided

    shared = claims.multiply(claims >= WORTH_SHARING).tocsr()
    totals = (
        csr_array((links.grouping.weights, (links.grouping.groups, np.arange(size))), (size, size)) @ shared
    ).tocoo()
    kept = ranks(2 * totals.row + names.is_full[totals.col], totals.data, -totals.col) < _OFFERED
    best = csr_array((totals.data[kept], (totals.row[kept], totals.col[kept])), totals.shape)
    labels, columns = (claims + best[links.closest].multiply(is_linked[:, None])).nonzero()
    allowed = [
        names.names[it].name not in posteriors[at].ruled_out for at, it in zip(labels, columns, strict=True)
    ]
    wanted = is_open[labels] & np.array(allowed, bool)
    labels = np.append(np.flatnonzero(is_open), labels[wanted])
    columns = np.append(np.full(is_open.sum(), -1), columns[wanted])
    order = np.lexsort((columns, labels))
    labels, columns = labels[order], columns[order]
    features, offsets = _features(table, links, names, posteriors, claims, labels, columns)
    return Offers(posteriors, names, labels, columns, features, offsets)


def _features(
    table: LabelTable,
    links: Links,
    names: NameTable,
    posteriors: Sequence[Posterior],
    claims: csr_array,
    labels: Indices,
    columns: Indices,
) -> tuple[dict[str, Floats], Floats]:
    """The features of each row, and the log of a first guess at its probability."""
    is_name, pairs = columns >= 0, HeldOut(table, links.grouping, labels, links.closest[labels])
    rows = csr_array(
        (np.ones(is_name.sum()), (np.flatnonzero(is_name), columns[is_name])), (len(labels), len(names.names))
    )
    named, full = claims.sum(axis=1), claims @ names.is_full
    is_full = rows @ names.is_full
    own = np.where(is_name, rows.multiply(claims[labels]).sum(axis=1), np.maximum(1 - named[labels], 0))
    own_alike = rows.multiply((claims @ names.compatible)[labels]).sum(axis=1) - own * is_name
    link = links.probabilities[labels] * (links.probabilities[labels] > _WORTH_POOLING)

    # A host is easily given the full name of a guest who has the same first name, so rivals count against.
    each = claims.tocoo()
    rivals = best_of_the_others(table.recordings[each.row] * len(names.names) + each.col, each.data)
    strengths = csr_array((-np.log1p(-0.99 * each.data * (1 - rivals)), each.coords), claims.shape)
    decided = claims.multiply(table.is_decided[:, None]).tocsr()
    mass, strength, votes, confirmed, squares = (
        pairs.dots(rows, it) * (link > 0)
        for it in (claims, strengths, claims.sign(), decided, claims.power(2))
    )
    alike = pairs.dots(rows, claims, names.compatible) * (link > 0)
    members, their_named, their_full = (
        pairs.sums(it) * (link > 0) for it in (np.ones(len(table)), named, full)
    )
    agreement = alike / (their_named + 0.3)
    pooled = -np.expm1(-strength) * agreement * np.where(is_full, mass / (their_full + 0.01), 1)
    best_full = best_of_the_others(labels, pooled * is_full)
    # A first name or a surname yields to a full name, be it the group's or the label's own.
    own_in_full = rows.multiply((claims.multiply(names.is_full) @ names.compatible)[labels]).sum(axis=1)
    guess = link * pooled * np.where(is_full, 1, (1 - best_full) * np.maximum(1 - own_in_full, 0))
    guess += own * (1 - np.bincount(labels, guess, len(table)).clip(0, 0.9)[labels])
    same_name = np.where(
        is_name, table.recordings[labels] * len(names.names) + columns, -1 - np.arange(len(labels))
    )
    is_written = np.zeros(len(names.names))
    is_written[[names.numbers[it] for each in posteriors for it in each.written if it in names.numbers]] = 1
    features = {
        "someone_else": ~is_name,
        "full": is_full,
        "archived": rows @ np.array([each.person is not None for each in names.names], float),
        "written": rows @ is_written,
        "own": 2 * own,
        "own_log": np.log(own + 1e-3) / 3 + 1,
        "own_alike": 2 * own_alike,
        "own_in_full": 2 * own_in_full * (1 - is_full),
        "own_unlike": 2 * (named[labels] - own - own_alike) * is_name,
        "own_other_full": 2 * (full[labels] - own * is_full) * is_name,
        "link": 2 * link,
        "link_odds": -np.log(1.002 - link) / 2,
        "members": np.log1p(members) / 2,
        "mass": np.log1p(4 * mass),
        "strength": np.log1p(strength),
        "sureness": 2 * squares / (mass + 0.02),
        "mean_claim": 2 * mass / (votes + 0.1),
        "share_of_members": np.log1p(20 * mass / (members + 1)),
        "share_of_full": 2 * is_full * mass / (their_full + 0.05),
        "other_full": np.log1p(2 * np.maximum(their_full - mass * is_full, 0)),
        "outside": np.log1p(2 * np.maximum(rows @ claims.sum(axis=0) - mass - own * is_name, 0)),
        "agreement": 2 * agreement,
        "confirmed": 2 * np.minimum(confirmed, 1),
        "pooled": 2 * pooled,
        "best_full": 2 * best_full * link,
        "guess": 2 * guess,
        "rival_before": 2 * best_of_the_others(same_name, own),
        "rival": 2 * best_of_the_others(same_name, guess),
        "words": np.concatenate([each.parts[:, 0] for each in table.summaries])[labels],
    }
    return features, np.log(guess + 1e-4)


def _respelled(table: LabelTable, links: Links, names: NameTable) -> list[Posterior]:
    """Within a group, each name takes the spelling that is written somewhere, or else the commonest."""
    members, posteriors = defaultdict(list), list(table.posteriors)
    for label in np.flatnonzero(links.probabilities > _SAME_PERSON).tolist():
        members[links.closest[label]].append(label)
    for labels in members.values():
        totals, written = Counter[Candidate](), set[Candidate]()
        for posterior in (posteriors[label] for label in labels):
            totals.update({it: p for it, p in posterior.probabilities.items() if p >= WORTH_SHARING})
            written.update(posterior.written)
        spellings: dict[Candidate, Candidate] = {}
        for name in sorted(totals, key=lambda it: (it not in written, -totals[it], it.name)):
            related = (names.compatible if name.partial else names.same)[[names.numbers[name]]].indices
            for other in (names.names[it] for it in related if spellings.setdefault(name, name) == name):
                if other.partial == name.partial and other not in written:
                    spellings.setdefault(other, name)
        for label in labels:
            posteriors[label] = _renamed(posteriors[label], spellings)
    return posteriors


def _renamed(posterior: Posterior, spellings: dict[Candidate, Candidate]) -> Posterior:
    probabilities, clues = defaultdict[Candidate, float](float), dict[Candidate, Sequence[Clue]]()
    for name, probability in posterior.probabilities.items():
        new = spellings.get(name, name)
        probabilities[new := name if new.name in posterior.ruled_out else new] += probability
        if name in posterior.clues:
            clues.setdefault(new, posterior.clues[name])
    return replace(posterior, probabilities=by_rank(probabilities), clues=clues)


def _are_compatible(names: NameTable, one: Candidate, other: Candidate) -> bool:
    if one not in names.numbers or other not in names.numbers:
        return False
    rows = names.compatible.indptr[names.numbers[one] :][:2]
    return names.numbers[other] in names.compatible.indices[slice(*rows)]


class _Sources:
    """The members from whom each group has each of its names, the surest first."""

    def __init__(self, table: LabelTable, links: Links, posteriors: Sequence[Posterior]) -> None:
        self._table, self._links, self._posteriors = table, links, posteriors
        self._members: dict[tuple[int, Candidate], list[tuple[bool, float, int]]] = defaultdict(list)
        for label, (group, weight) in enumerate(
            zip(links.grouping.groups, links.grouping.weights, strict=True)
        ):
            for name, probability in posteriors[label].probabilities.items():
                if probability >= WORTH_SHARING:
                    self._members[group, name].append(
                        (not table.is_decided[label], -weight * probability, label)
                    )
        for members in self._members.values():
            members.sort()

    def clues(self, label: int, name: Candidate) -> Iterator[Clue]:
        table = self._table
        members = self._members.get((self._links.closest[label], name), ())
        source = next((it for *_, it in members if table.originals[it] != table.originals[label]), None)
        if source is None or self._links.probabilities[label] <= _WORTH_POOLING:
            return
        (recording, their_label), theirs = table.members[source], self._posteriors[source].clues.get(name, ())
        account = f"seems to be {their_label} of {recording}"
        if table.is_decided[source]:
            yield Clue(SAME_SPEAKER, f"{account}, who is confirmed", recording=recording)
            return
        # The quote that has the most of the name shows best where it comes from.
        words = name.name.casefold().split()
        clue = max(theirs, key=lambda it: sum(word in it.text.casefold() for word in words), default=None)
        text = clue and (f"“{clue.text}”" if clue.kind == "spoken_name" else clue.text)
        yield Clue(
            SAME_SPEAKER,
            f"{account}: {text}" if text else account,
            start=clue.start if clue else None,
            recording=recording,
        )
