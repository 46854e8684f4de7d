"""The guest list: strong evidence, though someone may be missing from it, or may never have come."""

from collections.abc import Iterable, Sequence

import numpy as np

from wordprint.query.answers import Clue
from wordprint.query.candidates import Candidate, Findings, Pool
from wordprint.query.scene import Scene


class Cast:
    def __init__(self, scene: Scene, listed: Sequence[Candidate]) -> None:
        self._labels, self._listed = len(scene.labels), set(listed)

    def proposals(self) -> Iterable[Candidate]:
        return self._listed

    def weigh(self, pool: Pool) -> Findings:
        listed = np.array([candidate in self._listed for candidate in pool.candidates])
        newcomers = listed & ~pool.is_archived
        features = {
            "listed": listed,
            "unlisted": ~listed,
            "listed_newcomer": newcomers,
            "newcomers": np.log1p(newcomers.sum()),
            "length": np.log(len(self._listed) / self._labels),
        }
        return Findings(features, listed)

    def clues(self, label: int, candidate: Candidate) -> list[Clue]:
        return [Clue("cast", "on the guest list")] if candidate in self._listed else []
