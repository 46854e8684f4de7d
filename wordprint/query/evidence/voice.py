"""Voice: a likelihood ratio for everyone whose voice is on file. It is 1 for all the others."""

from collections.abc import Mapping

import numpy as np

from wordprint.indexer.bags import Floats
from wordprint.indexer.catalogue import Catalogue
from wordprint.indexer.engine import AsStored, Hits, Query
from wordprint.indexer.voices import VoiceScale, field_for
from wordprint.query.answers import Clue
from wordprint.query.candidates import SOMEONE_ELSE, Candidate
from wordprint.query.knowledge import Knowledge
from wordprint.query.scene import Scene
from wordprint.transcripts import Recording
from wordprint.transcripts.measures import speaking_times

_DEPTH = 30
_MOST_LOG_RATIO = 12
_OTHER_CHANNEL = 0.1
"""The chance that a line or a room lowers every cosine, so that only their order means anything."""
_OVERLOOKED = 0.3
"""The share of "someone else" that is taken to be people in the archive whom other evidence missed."""


def comparable_voices(recording: Recording, catalogue: Catalogue) -> tuple[str, dict[str, Floats]]:
    """The field of the first of a recording's models that the index has, and each label's direction in it."""
    for model, vectors in recording.voices.items():
        if catalogue.has(field_for(model)):
            return field_for(model), {
                label: np.divide(own, np.linalg.norm(own)) for label, own in vectors.items()
            }
    return "", {}


class Voice:
    def __init__(self, scene: Scene, knowledge: Knowledge) -> None:
        self._knowledge, engine = knowledge, knowledge.engine
        self._field, directions = comparable_voices(scene.recording, engine.catalogue)
        self._directions = {
            number: directions[label] for number, label in enumerate(scene.labels) if label in directions
        }
        self._hits: dict[int, Hits] = {}
        self._cosines: dict[tuple[int, Candidate], float] = {}
        if self._directions:
            self._seconds = list(map(speaking_times(scene.recording).get, scene.labels))
            queries = [Query(np.arange(len(own)), own) for own in self._directions.values()]
            self._hits = dict(
                zip(self._directions, engine.search(AsStored(self._field), queries, _DEPTH), strict=True)
            )

    def revised(self, label: int, chances: Mapping[Candidate, float]) -> dict[Candidate, float]:
        odds = dict(chances)
        if label not in self._hits:
            return odds
        hits, direction, knowledge = self._hits[label], self._directions[label], self._knowledge
        share = chances[SOMEONE_ELSE] * _OVERLOOKED / (len(knowledge.people.names) + 10)
        for candidate in map(knowledge.numbered, hits.people.tolist()):
            odds[candidate] = odds.get(candidate, 0.0) + share
            odds[SOMEONE_ELSE] -= share

        archived = [candidate for candidate in odds if candidate.person is not None]
        people = np.array([candidate.person for candidate in archived])
        on_file = knowledge.engine.values(self._field, people, np.arange(len(direction)))
        cosines = on_file @ direction
        ratios = self._ratios(cosines, hits.scores, self._seconds[label] or 0.0)
        for candidate, has_voice, cosine, ratio in zip(
            archived, np.count_nonzero(on_file, axis=1), cosines, ratios, strict=True
        ):
            if has_voice:
                odds[candidate] *= ratio
                self._cosines[label, candidate] = cosine
        total = sum(odds.values())
        return {candidate: value / total for candidate, value in odds.items()}

    def clues(self, label: int, candidate: Candidate) -> list[Clue]:
        if (label, candidate) not in self._cosines:
            return []
        hits = self._hits[label]
        others = hits.scores[hits.people != candidate.person]
        rest = f", and {others[0]:.2f} for the closest other person" if len(others) else ""
        return [Clue("voice", f"voice similarity {self._cosines[label, candidate]:.2f}{rest}")]

    def _ratios(self, cosines: Floats, closest: Floats, seconds: float) -> Floats:
        scale = self._knowledge.engine.catalogue.part(self._field, VoiceScale)
        by_level = np.exp(np.minimum(scale.log_ratios(cosines, seconds), _MOST_LOG_RATIO))
        steepness = 2 / (closest.std() + 0.01)
        by_order = (
            np.exp(steepness * (cosines - closest[0])) / np.exp(steepness * (closest - closest[0])).mean()
        )
        return (1 - _OTHER_CHANNEL) * by_level + _OTHER_CHANNEL * by_order
