"""Naming the labels of a recording, by one scorer or by all the evidence."""

from dataclasses import replace
from typing import Protocol

from wordprint.arguments import several
from wordprint.indexer.threads import one_thread
from wordprint.query.answers import Answer, Choice
from wordprint.query.by_fusion import ByFusion
from wordprint.query.by_scorer import ByScorer
from wordprint.query.by_scores import ByScores, Scores, voice_scores
from wordprint.query.constraints import Constraints, of_other_shows, shown
from wordprint.query.knowledge import Knowledge
from wordprint.query.options import IdentifyOptions
from wordprint.query.question import Question
from wordprint.query.scene import Scene
from wordprint.transcripts import Recording, entry_for

_SPARE_FOR_RULED_OUT = 20


class Method(Protocol):
    def answers(self, question: Question) -> list[Answer]:
        """One for each label."""


class Identifier:
    """Answers for one recording at a time, so that none depends on which others are asked about."""

    def __init__(self, knowledge: Knowledge, options: IdentifyOptions, scores: Scores | None = None) -> None:
        """`scores` is given for the methods that need more than an index: GSV, and sums."""
        self._knowledge, self._options = knowledge, options
        settings = knowledge.settings.overridden(k1=options.k1, b=options.b, alpha=options.alpha)
        if options.method == "voice":
            scores = voice_scores(knowledge, options.top + _SPARE_FOR_RULED_OUT)
        self._method: Method
        if scores:
            self._method = ByScores(scores, options.top)
        elif options.method == "default":
            self._method = ByFusion(knowledge, options)
        else:
            self._method = ByScorer(knowledge, options, settings)

    @one_thread()
    def identify(self, recording: Recording, constraints: Constraints | None = None) -> list[Answer]:
        scene, constraints, show = Scene(recording), constraints or Constraints(), recording.show
        if not scene.labels:
            return []
        decided, elsewhere = constraints.names, of_other_shows(self._knowledge.directory, show)
        question = Question(
            scene,
            cast=[self._knowledge.directory.resolve(each, show) for each in self._cast(recording)],
            settled={
                number: name for number, label in enumerate(scene.labels) if (name := decided.get(label))
            },
            ruled_out=[
                elsewhere.union(map(self._person, constraints.ruled_out.get(label, ())))
                for label in scene.labels
            ],
        )
        return [
            _as_shown(self._confirmed(each, decided[each.label]) if each.label in decided else each, show)
            for each in self._method.answers(question)
        ]

    def is_one_person(self, label: str, name: str, show: str | None) -> bool:
        return self._person(self._knowledge.directory.resolve(label, show)) == self._person(name)

    def _cast(self, recording: Recording) -> list[str]:
        return several(entry_for(self._options.cast, recording) or ())

    def _person(self, name: str) -> str:
        return self._knowledge.candidate(name, loosely=False).name

    def _confirmed(self, answer: Answer, name: str | None) -> Answer:
        """The answer for a label that is known to be this person, or nobody."""
        others = [
            replace(each, probability=None if each.probability is None else 0.0) for each in answer.candidates
        ]
        if name is None:
            return Answer(answer.recording, answer.label, "confirmed", None, 0.0, 1.0, others)
        score = next((each.score for each in others if each.name == name), None)
        candidates = [Choice(name, score, 1.0), *(each for each in others if each.name != name)]
        return Answer(
            answer.recording, answer.label, "confirmed", name, 1.0, 0.0, candidates[: self._options.top]
        )


def _as_shown(answer: Answer, show: str | None) -> Answer:
    candidates = [replace(each, name=shown(each.name, show)) for each in answer.candidates]
    return replace(answer, name=answer.name and shown(answer.name, show), candidates=candidates)
