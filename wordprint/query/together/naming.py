"""Naming a group from what each member's own recording says of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from wordprint.indexer.arrays import Floats, Indices, ranks
from wordprint.query.candidates import SOMEONE_ELSE, Candidate
from wordprint.query.fusion.network import Network, softmax
from wordprint.query.posterior import Posterior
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
    size, weights = len(table), grouping.weights * (table.originals == table.recordings)
    recordings = np.bincount(np.unique(grouping.groups * size + table.originals) // size, minlength=size)
    weights = weights * (recordings[grouping.groups] > 1)
    members = csr_array((weights, (grouping.groups, np.arange(size))), (size, size))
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

    def of_name(values: Floats) -> Floats:
        return np.append(values, 0)[columns]

    each = claims.tocoo()
    # A host is easily given the full name of a guest with the same first name, so a rival counts against.
    rivals = best_of_the_others(table.recordings[each.row] * len(names.names) + each.col, each.data)
    clear = each.data * (1 - rivals)
    addressed = each.data * cells(names.tabulated(it.addressed for it in posteriors), each.row, each.col)

    def summed(values: Floats) -> Floats:
        return at(members @ csr_array((values, each.coords), claims.shape))

    def most(values: Floats) -> Floats:
        values, keys = values * weights[each.row], grouping.groups[each.row] * len(names.names) + each.col
        best = ranks(keys, values) == 0
        return at(csr_array((values[best], (grouping.groups[each.row][best], each.col[best])), claims.shape))

    is_full, own = of_name(names.is_full), at(mass)
    sizes, any_name, in_full = (
        members @ it for it in (np.ones(size), claims.sum(axis=1), claims @ names.is_full)
    )
    written = defaultdict[Candidate, float](float, {it: 1 for each in posteriors for it in each.written})
    evidence = {
        "mass": np.log1p(2 * own),
        "clearest": -np.log(1.01 - most(clear)) / 2,
        "strength": np.log1p(summed(-np.log1p(-0.99 * clear))),
        "clear_members": np.log1p(summed(clear**4)),
        "mean_claim": 2 * own / (summed(np.ones(len(clear))) + 0.1),
        "share_of_members": 2 * own / (sizes[groups] + 0.5),
        "addressed": np.log1p(summed(addressed)),
        "best_addressed": np.log1p(2 * most(addressed)),
        "confirmed": 3 * np.minimum(summed(each.data * table.is_decided[each.row]), 1),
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
    for key in ("full_clearest", "full_strength", "full_best_addressed"):
        features[f"rival_{key}"] = best_of_the_others(groups, features[key]) * is_full
    return Proposals(
        groups, [names.names[it] if it >= 0 else SOMEONE_ELSE for it in columns.tolist()], features
    )
