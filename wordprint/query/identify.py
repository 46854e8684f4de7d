"""Naming the labels of a recording, by one scorer or by all the evidence."""

from dataclasses import replace
from typing import Protocol

from wordprint.arguments import several
from wordprint.indexer.threads import one_thread
from wordprint.query.answers import Answer, Choice
from wordprint.query.by_fusion import ByFusion
from wordprint.query.by_scorer import ByScorer
from wordprint.query.by_scores import ByScores, Scores, voice_scores
from wordprint.query.knowledge import Knowledge
from wordprint.query.options import IdentifyOptions
from wordprint.query.question import Question
from wordprint.query.scene import Scene
from wordprint.query.verdicts import Verdicts
from wordprint.transcripts import Recording, entry_for
from wordprint.transcripts.labels import is_placeholder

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
    def identify(self, recording: Recording, verdicts: Verdicts | None = None) -> list[Answer]:
        scene, verdicts = Scene(recording), verdicts or Verdicts()
        if not scene.labels:
            return []
        written = {
            label: label
            for label in scene.labels
            if not (self._options.relabel or is_placeholder(label) or label in recording.guesses)
            and self._person(label) not in map(self._person, verdicts.ruled_out.get(label, ()))
        }
        decided = {
            label: name and self._person(name) for label, name in {**written, **verdicts.names}.items()
        }
        question = Question(
            scene,
            cast=several(entry_for(self._options.cast, recording) or ()),
            settled={
                number: name for number, label in enumerate(scene.labels) if (name := decided.get(label))
            },
            ruled_out=[set(map(self._person, verdicts.ruled_out.get(label, ()))) for label in scene.labels],
        )
        return [
            self._confirmed(answer, decided[answer.label]) if answer.label in decided else answer
            for answer in self._method.answers(question)
        ]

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
