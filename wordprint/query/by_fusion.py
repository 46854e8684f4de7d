"""The default decision: a name is given only if it is probable enough."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from wordprint.query.answers import Answer, Choice, Status
from wordprint.query.candidates import Candidate
from wordprint.query.case import gather
from wordprint.query.evidence.wording import Wording
from wordprint.query.fusion import Fusion, label_bounds
from wordprint.query.knowledge import Knowledge
from wordprint.query.network import softmax
from wordprint.query.options import IdentifyOptions
from wordprint.query.scene import Scene

WORTH_REVIEWING = 0.25


class ByFusion:
    def __init__(self, knowledge: Knowledge, options: IdentifyOptions) -> None:
        self._knowledge, self._options = knowledge, options
        self._fusion = Fusion.kept_in(knowledge.fitted)

    def answers(self, scene: Scene, cast: Sequence[str], settled: Mapping[int, str]) -> list[Answer]:
        case, evidence = gather(scene, self._knowledge, cast, settled)
        bounds = label_bounds(case)
        probabilities = softmax(self._fusion.scores(case).astype(np.float64), bounds).clip(1e-12, 1 - 1e-12)
        log_odds = np.log(probabilities / (1 - probabilities))
        answers = []
        for number, (label, (first, stop)) in enumerate(zip(scene.labels, pairwise(bounds), strict=True)):
            # A label's first row is "someone else".
            rows = (first + 1 + np.argsort(-log_odds[first + 1 : stop], kind="stable"))[: self._options.top]
            people = [case.pool.candidates[column] for column in case.columns[rows]]
            choices = [
                Choice(person.name, _rounded(log_odds[row]), _rounded(probabilities[row]))
                for person, row in zip(people, rows, strict=True)
            ]
            status = (
                self._status(people[0], probabilities[rows[0]], scene.lengths[number])
                if people
                else "unknown"
            )
            explained = evidence.values() if status != "unknown" else ()
            answers.append(
                Answer(
                    recording=scene.recording.id,
                    label=label,
                    status=status,
                    name=people[0].name if status == "named" else None,
                    probability=choices[0].probability if choices else 0.0,
                    someone_else=_rounded(probabilities[first]),
                    candidates=choices,
                    evidence=[clue for kind in explained for clue in kind.clues(number, people[0])],
                )
            )
        self._fill_shortlists(scene, answers)
        return answers

    def _status(self, best: Candidate, probability: float, words: int) -> Status:
        if probability >= self._options.min_probability and words and not best.partial:
            return "named"
        return "review" if probability >= WORTH_REVIEWING else "unknown"

    def _fill_shortlists(self, scene: Scene, answers: Sequence[Answer]) -> None:
        """Where more people are asked for than were weighed, the engine's next hits follow, unscored."""
        names, top = self._knowledge.people.names, self._options.top
        if all(len(answer.candidates) >= min(top, len(names)) for answer in answers):
            return
        for answer, hits in zip(answers, Wording(scene, self._knowledge).match.hits(top), strict=True):
            listed = {choice.name for choice in answer.candidates}
            further = [
                Choice(names[person], None, 0.0) for person in hits.people if names[person] not in listed
            ]
            answer.candidates.extend(further[: top - len(listed)])


def _rounded(value: float) -> float:
    return round(float(value), 4)
