"""All the evidence about one recording, gathered into a row of features for each shortlisted pair."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from wordprint.indexer.bags import Floats
from wordprint.indexer.words import Indices
from wordprint.query.candidates import Evidence, Pool, in_rows
from wordprint.query.evidence.cast import Cast
from wordprint.query.evidence.history import History
from wordprint.query.evidence.lead_ins import LeadIns
from wordprint.query.evidence.spoken_names import SpokenNames
from wordprint.query.evidence.wording import Wording
from wordprint.query.knowledge import Knowledge
from wordprint.query.scene import NOBODY, Scene


@dataclass(frozen=True)
class Case:
    """Row `i` is about label `labels[i]` and the pool's candidate `columns[i]`. Rows go label by label."""

    pool: Pool
    labels: Indices
    columns: Indices
    feature_names: tuple[str, ...]
    features: Floats
    settled: Mapping[int, int]
    """The column of each label that is already a name."""
    lengths: Indices
    likeness: Floats
    """For each two labels, how alike they sound."""
    exchanges: Floats
    """For each two labels, how often one follows the other, as a log ratio to chance."""


def gather(
    scene: Scene,
    knowledge: Knowledge,
    cast: Sequence[str] = (),
    settled: Mapping[int, str] = {},
    without: Collection[str] = (),
) -> tuple[Case, dict[str, Evidence]]:
    """The case, and the evidence that can explain it. `without` names kinds of evidence to leave out."""
    listed = knowledge.guests(cast)
    named = {label: knowledge.candidate(name) for label, name in settled.items()}
    wording = Wording(scene, knowledge)
    kinds: dict[str, Evidence] = {
        "names": SpokenNames(scene, knowledge, list(dict.fromkeys([*listed, *named.values()]))),
        **({"cast": Cast(scene, listed)} if listed else {}),
        "wording": wording,
        "lead_ins": LeadIns(scene, knowledge),
        "history": History(scene, knowledge),
    }
    kinds = {kind: evidence for kind, evidence in kinds.items() if kind not in without}
    pool = Pool([*named.values(), *(each for evidence in kinds.values() for each in evidence.proposals())])

    shape = len(scene.labels), len(pool)
    shortlist = np.zeros(shape, bool)
    shortlist[:, 0] = True
    features = _circumstances(scene, knowledge, pool)
    for kind, evidence in kinds.items():
        findings = evidence.weigh(pool)
        shortlist |= findings.shortlist
        features |= {f"{kind}.{name}": values for name, values in findings.features.items()}

    labels, columns = np.nonzero(shortlist)
    settled_columns = {label: pool.columns[candidate] for label, candidate in named.items()}
    case = Case(
        pool,
        labels,
        columns,
        tuple(features),
        in_rows(features.values(), shape, labels, columns),
        settled_columns,
        scene.lengths,
        wording.likeness,
        _exchanges(scene),
    )
    return case, kinds


def _circumstances(scene: Scene, knowledge: Knowledge, pool: Pool) -> dict[str, ArrayLike]:
    """What is no evidence in itself, but says how far to trust the rest."""
    labels = len(scene.labels)
    turns = np.bincount(scene.turn_labels - NOBODY, minlength=labels + 1)[1:]
    someone_else = np.arange(len(pool)) == 0
    return {
        "someone_else": someone_else,
        "archived": pool.is_archived,
        "newcomer": ~pool.is_archived & ~someone_else,
        "label_words": np.log1p(scene.lengths)[:, None] / 2 - 3,
        "label_turns": np.log1p(turns)[:, None] / 2 - 1,
        "label_share": 2 * scene.lengths[:, None] / max(len(scene.words), 1),
        "label_opens": np.arange(labels)[:, None] == 0,
        "labels": np.log(labels) / 2,
        "alone": labels == 1,
        "archive_people": np.log1p(len(knowledge.people.names)) / 3 - 1,
        "archive_words": np.log1p(knowledge.spelling.words.total) / 5 - 2,
        "capitals": scene.has_capitals,
    }


def _exchanges(scene: Scene) -> Floats:
    """Two labels that a diarizer made of one person seldom answer each other."""
    size = len(scene.labels) + 1
    sequence = scene.turn_labels - NOBODY
    follows = np.bincount(sequence[:-1] * size + sequence[1:], minlength=size**2).reshape(size, size)[1:, 1:]
    both_ways = follows + follows.T
    by_chance = np.outer(both_ways.sum(axis=0), both_ways.sum(axis=0)) / max(both_ways.sum(), 1)
    return np.log((both_ways + 1) / (by_chance + 1))
