"""The default decision: a name is given only if it is probable enough."""

import math
from collections.abc import Callable, Sequence
from itertools import chain, pairwise, zip_longest

import numpy as np

from wordprint.query.answers import Answer, Choice, Clue, Status
from wordprint.query.candidates import SOMEONE_ELSE, Candidate
from wordprint.query.case import gather
from wordprint.query.evidence.biography import Biography
from wordprint.query.evidence.voice import Voice
from wordprint.query.evidence.wording import phrase_match
from wordprint.query.fusion import Fusion, label_bounds
from wordprint.query.knowledge import Knowledge
from wordprint.query.network import softmax
from wordprint.query.options import IdentifyOptions
from wordprint.query.question import Question
from wordprint.query.safeguards import ceilings
from wordprint.query.scene import Scene

Explainer = Callable[[int, Candidate], list[Clue]]

WORTH_REVIEWING = 0.5
_WORTH_SUGGESTING = 0.25
"""Half a name that is less likely than this is mostly a stray capital, and is not listed."""
_NEXT_TO_NOTHING = 1e-300


class ByFusion:
    def __init__(self, knowledge: Knowledge, options: IdentifyOptions) -> None:
        self._knowledge, self._options = knowledge, options
        self._fusion = Fusion.kept_in(knowledge.fitted)

    def answers(self, question: Question) -> list[Answer]:
        scene = question.scene
        case, evidence = gather(scene, self._knowledge, question.cast, question.settled)
        bounds = label_bounds(case)
        probabilities = softmax(self._fusion.scores(case).astype(np.float64), bounds)
        limited = np.minimum(probabilities, ceilings(case, len(self._knowledge.people.names)))
        limited[bounds[:-1]] += np.add.reduceat(probabilities - limited, bounds[:-1])  # to someone else
        candidates = [case.pool.candidates[column] for column in case.columns.tolist()]
        biography = Biography(scene, self._knowledge.library) if self._knowledge.library else None
        voice = Voice(scene, self._knowledge)
        explainers = [kind.clues for kind in (*evidence.values(), biography, voice) if kind]

        answers = []
        for label, (first, stop) in enumerate(pairwise(bounds)):
            chances = dict(zip(candidates[first:stop], limited[first:stop].tolist(), strict=True))
            chances = biography.revised(label, chances) if biography else chances
            chances = voice.revised(label, chances)
            # These go to someone else, as dropping them is no evidence for the runner-up.
            dropped = [
                candidate
                for candidate, chance in chances.items()
                if candidate.name in question.ruled_out[label]
                or (candidate.partial and chance < _WORTH_SUGGESTING)
            ]
            chances[SOMEONE_ELSE] += sum(map(chances.pop, dropped))
            is_heard = bool(scene.lengths[label]) or voice.hears(label)
            answers.append(self._answer(scene, label, chances, explainers, is_heard))
        self._fill_shortlists(question, answers, biography)
        return answers

    def _answer(
        self,
        scene: Scene,
        label: int,
        chances: dict[Candidate, float],
        explainers: Sequence[Explainer],
        is_heard: bool,
    ) -> Answer:
        someone_else = chances.pop(SOMEONE_ELSE)
        ranked = sorted(chances, key=lambda candidate: -chances[candidate])[: self._options.top]
        best = ranked[0] if ranked else SOMEONE_ELSE
        probability = chances.get(best, 0.0)
        status: Status = "review" if best.partial or probability >= WORTH_REVIEWING else "unknown"
        if ranked and probability >= self._options.min_probability and is_heard and not best.partial:
            status = "named"
        return Answer(
            recording=scene.recording.id,
            label=scene.labels[label],
            status=status,
            name=best.name if status == "named" else None,
            probability=_rounded(probability),
            someone_else=_rounded(someone_else),
            candidates=[
                Choice(each.name, _log_odds(chances[each]), _rounded(chances[each])) for each in ranked
            ],
            evidence=_clues(explainers, label, best),
        )

    def _fill_shortlists(
        self, question: Question, answers: Sequence[Answer], biography: Biography | None
    ) -> None:
        """Where more people are asked for than were weighed, the engine's next hits follow, unscored."""
        knowledge, top = self._knowledge, self._options.top
        if all(len(answer.candidates) >= min(top, len(knowledge.names)) for answer in answers):
            return
        by_speech = phrase_match(question.scene, knowledge).hits(top)
        rankings = [[[knowledge.names[person] for person in hits.people]] for hits in by_speech]
        if biography and knowledge.library:
            for ranking, hits in zip(rankings, biography.hits(top), strict=True):
                ranking.append(
                    [knowledge.library.subjects[document].name for document in hits.people.tolist()]
                )
        for answer, ranking, ruled_out in zip(answers, rankings, question.ruled_out, strict=True):
            listed = {*(choice.name for choice in answer.candidates), *ruled_out}
            further = [
                name for name in dict.fromkeys(chain(*zip_longest(*ranking))) if name and name not in listed
            ]
            answer.candidates.extend(
                Choice(name, None, 0.0) for name in further[: top - len(answer.candidates)]
            )


def _clues(explainers: Sequence[Explainer], label: int, candidate: Candidate) -> list[Clue]:
    clues = [clue for explain in explainers for clue in explain(label, candidate)]
    # Where someone is named outright, the lead-in is only the same quote again.
    is_named = any(clue.kind == "spoken_name" for clue in clues)
    return [clue for clue in clues if not (is_named and clue.kind == "lead_in")]


def _log_odds(probability: float) -> float:
    return round(math.log(probability + _NEXT_TO_NOTHING) - math.log(max(1 - probability, 1e-16)), 4)


def _rounded(probability: float) -> float:
    return round(float(probability), 4)
