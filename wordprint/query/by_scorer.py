"""The paper's decision (Eq. 7): the person with the best score is named."""

from collections.abc import Mapping, Sequence

from wordprint.archive import Settings
from wordprint.errors import WordprintError
from wordprint.query.answers import Answer, Choice
from wordprint.query.knowledge import Knowledge
from wordprint.query.options import IdentifyOptions
from wordprint.query.scene import Scene
from wordprint.query.scorers import scorer_for


class ByScorer:
    def __init__(self, knowledge: Knowledge, options: IdentifyOptions, settings: Settings) -> None:
        if not knowledge.people.names:
            raise WordprintError(
                f"The {options.method} method needs people to compare with: index some first."
            )
        if options.cast:
            raise WordprintError(f"The {options.method} method takes no guest list: use the default method.")
        self._knowledge, self._top = knowledge, options.top
        self._scorer = scorer_for(options.method, knowledge.engine.catalogue, settings)

    def answers(self, scene: Scene, cast: Sequence[str], settled: Mapping[int, str]) -> list[Answer]:
        queries = [self._scorer.query(speech) for speech in scene.speech]
        found = self._knowledge.engine.search(self._scorer, queries, self._top)
        names, answers = self._knowledge.people.names, []
        for label, query, hits in zip(scene.labels, queries, found, strict=True):
            choices = list(map(Choice, [names[person] for person in hits.people], hits.scores.tolist()))
            # With no word that tells people apart, the order is only the alphabet's.
            name = choices[0].name if query.weights.any() else None
            answers.append(
                Answer(scene.recording.id, label, "named" if name else "unknown", name, candidates=choices)
            )
        return answers
