"""Fitting k1, b and alpha to held-out recordings, by closed-set error rate as in the paper."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from wordprint.archive import Settings
from wordprint.archive.directory import Directory
from wordprint.errors import WordprintError
from wordprint.evaluation.splits import Split
from wordprint.indexer.counting import CountedRecording
from wordprint.indexer.documents import IndexedPeople, build_index
from wordprint.indexer.engines.embedded import EmbeddedEngine
from wordprint.progress import Progress
from wordprint.query.scorers import scorer_for
from wordprint.transcripts.measures import speaking_times

_K1 = (0.5, 1.2, 2.0, 3.0, 5.0, 8.0, 15.0, 30.0)
_B = (0.0, 0.25, 0.5, 0.75, 0.9, 1.0)
_ALPHA = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


@dataclass(frozen=True)
class Tuning:
    settings: Settings
    before: dict[str, float]
    """Each method's closed-set error rate on the held-out recordings, in percent."""
    after: dict[str, float]


def tune(splits: Sequence[Split], settings: Settings, progress: Progress) -> Tuning:
    """The best settings on a grid. The present ones stay unless others are better."""
    grid = [("bm25", settings), *(("bm25", replace(settings, k1=k1, b=b)) for k1, b in product(_K1, _B))]
    grid += [("mtw", settings), *(("mtw", replace(settings, alpha=alpha)) for alpha in _ALPHA)]
    wrong, total = dict.fromkeys(grid, 0.0), 0.0
    for split in splits:
        index = build_index(split.known, settings)
        names = index.metadata.part("people", IndexedPeople).names
        numbers, directory = {name: number for number, name in enumerate(names)}, Directory(names, names)
        asked = [
            (numbers[person], speech, times[name])
            for recording in split.asked
            for times in [speaking_times(recording)]
            for name, speech in CountedRecording.of(recording).speech.items()
            if (person := directory.person(name)) and name not in recording.guesses
        ]
        total += sum(seconds for *_, seconds in asked)
        for method, tried in progress(list(wrong), "Tuning"):
            scorer = scorer_for(method, index.metadata, tried)
            found = EmbeddedEngine(index).search(scorer, [scorer.query(speech) for _, speech, _ in asked], 1)
            wrong[method, tried] += sum(
                seconds
                for (person, _, seconds), hits in zip(asked, found, strict=True)
                if hits.people[0] != person
            )
    if not total:
        raise WordprintError(
            "Nobody in the held-out recordings is in the rest of the archive: index more of them."
        )

    best = {
        method: min((key for key in wrong if key[0] == method), key=wrong.__getitem__)
        for method in ("bm25", "mtw")
    }
    return Tuning(
        replace(best["bm25"][1], alpha=best["mtw"][1].alpha),
        before={method: 100 * wrong[method, settings] / total for method in best},
        after={method: 100 * wrong[key] / total for method, key in best.items()},
    )
