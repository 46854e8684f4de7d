"""Naming a group from what each member's own recording says of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from wordprint.indexer.arrays import Flags, Floats, Indices, ranks
from wordprint.query.candidates import SOMEONE_ELSE, Candidate
from wordprint.query.fusion.network import Network, softmax
from wordprint.query.posterior import MENTIONS, Posterior
from wordprint.query.together.labels import Grouping, LabelTable, NameTable, best_of_the_others, cells

_CONSIDERED = 3
"""Of a group's full names, and of its first names or surnames."""


@dataclass(frozen=True)
class Proposals:
    """Each group has a row for someone else, and then one for each name that it may have."""

    groups: Indices
    candidates: Sequence[Candidate]
    features: dict[str, Floats]

    @property
    def bounds(self) -> Indices:
        return np.flatnonzero(np.diff(self.groups, prepend=-1, append=-1))

    def probabilities(self, network: Network) -> dict[int, dict[Candidate, float]]:
        """For each group."""
        if not self.candidates:
            return {}
        rows = network.arranged([*self.features], np.column_stack([*self.features.values()]))
        values = softmax(network.scores(rows).astype(np.float64), self.bounds).tolist()
        pairs = list(zip(self.candidates, values, strict=True))
        return {int(self.groups[first]): dict(pairs[first:stop]) for first, stop in pairwise(self.bounds)}


def propose(
    table: LabelTable, grouping: Grouping, posteriors: Sequence[Posterior], names: NameTable
) -> Proposals:
    """For the groups that are in more than one recording."""
    size = len(table)
    recordings = np.bincount(np.unique(grouping.groups * size + table.originals) // size, minlength=size)
    grouping = grouping.weighted((table.originals == table.recordings) & (recordings[grouping.groups] > 1))
    members, weights = grouping.members, grouping.weights
    claims = names.claims(posteriors)
    mass = members @ claims
    found = mass.tocoo()
    kept = ranks(2 * found.row + names.is_full[found.col], found.data, -found.col) < _CONSIDERED
    named = np.flatnonzero(recordings > 1)
    groups, columns = np.append(named, found.row[kept]), np.append(np.full(len(named), -1), found.col[kept])
    order = np.lexsort((columns, groups))
    groups, columns = groups[order], columns[order]
    is_name = columns >= 0

    def at(matrix: csr_array) -> Floats:
        values = np.zeros(len(groups))
        values[is_name] = cells(matrix, groups[is_name], columns[is_name])
        return values

    def of_name(values: Floats | Flags) -> Floats:
        return np.append(values, 0)[columns]

    each = claims.tocoo()
    # A host is easily given the full name of a guest with the same first name, so a rival counts against.
    rivals = best_of_the_others(table.recordings[each.row] * len(names.names) + each.col, each.data)
    clear = csr_array((each.data * (1 - rivals), each.coords), claims.shape)
    said = {
        key: names.tabulated({it: own[column] for it, own in each.mentions.items()} for each in posteriors)
        for column, key in enumerate(MENTIONS)
    }

    def summed(values: csr_array) -> Floats:
        return at(members @ values)

    def most(values: csr_array) -> Floats:
        each = values.tocoo()
        rows, data = grouping.groups[each.row], each.data * weights[each.row]
        best = ranks(rows * len(names.names) + each.col, data) == 0
        return at(csr_array((data[best], (rows[best], each.col[best])), claims.shape))

    is_full, own = of_name(names.is_full), at(mass)
    sizes, any_name, in_full = (
        members @ it for it in (np.ones(size), claims.sum(axis=1), claims @ names.is_full)
    )
    written = defaultdict[Candidate, float](float, {it: 1 for each in posteriors for it in each.written})
    evidence = {
        "mass": np.log1p(2 * own),
        "clearest": -np.log(1.01 - most(clear)) / 2,
        "strength": np.log1p(summed(-(-0.99 * clear).log1p())),
        "clear_members": np.log1p(summed(clear.power(4))),
        "mean_claim": 2 * own / (summed(claims.sign()) + 0.1),
        "share_of_members": 2 * own / (sizes[groups] + 0.5),
        "confirmed": 3 * np.minimum(summed(claims.multiply(table.is_decided[:, None])), 1),
        "agreement": 2 * at(mass @ names.compatible) / (any_name[groups] + 0.3),
        "share_of_full": 2 * is_full * own / (in_full[groups] + 0.1),
        "outside": np.log1p(2 * np.maximum(of_name(claims.sum(axis=0)) - own, 0)),
        "written": of_name(np.array([written[it] for it in names.names])),
        "archived": of_name(np.array([it.person is not None for it in names.names])),
        "members": is_name * np.log(sizes[groups] + 0.1) / 2,
    }
    features = {"full": is_full, "short": is_name - is_full}
    for key, values in evidence.items():
        features |= {f"full_{key}": values * is_full, f"short_{key}": values * (1 - is_full)}
    features |= {f"said_{key}": np.log1p(2 * summed(it)) * is_full for key, it in said.items()}
    times, addressed = summed(said["present"].sign()), claims * said["surest"]
    features |= {
        "said_recordings": np.log1p(times) * is_full,
        "said_unclaimed": np.log1p(np.maximum(times - own, 0)) * is_full,
        "addressed": np.log1p(summed(addressed)) * is_full,
        "best_addressed": np.log1p(2 * most(addressed)) * is_full,
        "best_self": most(claims * said["self"]) * is_full,
        "surname": of_name(names.last_words.surname) * is_full,
        "ordinary_word": of_name(names.last_words.ordinary & ~names.last_words.surname) * is_full,
    }
    for key in ("full_clearest", "full_strength", "best_addressed"):
        features[f"rival_{key}"] = best_of_the_others(groups, features[key]) * is_full
    return Proposals(
        groups, [names.names[it] if it >= 0 else SOMEONE_ELSE for it in columns.tolist()], features
    )
