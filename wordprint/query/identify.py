"""Naming the labels of a recording, by one scorer or by all the evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from wordprint.indexer.threads import one_thread
from wordprint.query.answers import Answer, Choice
from wordprint.query.by_fusion import ByFusion
from wordprint.query.by_scorer import ByScorer
from wordprint.query.knowledge import Knowledge
from wordprint.query.options import IdentifyOptions
from wordprint.query.scene import Scene
from wordprint.transcripts import Recording, entry_for
from wordprint.transcripts.labels import is_placeholder


class Method(Protocol):
    def answers(self, scene: Scene, cast: Sequence[str], settled: Mapping[int, str]) -> list[Answer]:
        """One for each label."""


class Identifier:
    """Answers for one recording at a time, so that none depends on which others are asked about."""

    def __init__(self, knowledge: Knowledge, options: IdentifyOptions) -> None:
        self._knowledge, self._options = knowledge, options
        settings = knowledge.settings.overridden(k1=options.k1, b=options.b, alpha=options.alpha)
        self._method: Method = (
            ByFusion(knowledge, options)
            if options.method == "default"
            else ByScorer(knowledge, options, settings)
        )

    @one_thread()
    def identify(self, recording: Recording) -> list[Answer]:
        scene = Scene(recording)
        if not scene.labels:
            return []
        settled = {
            number: label
            for number, label in enumerate(scene.labels)
            if not (self._options.relabel or is_placeholder(label) or label in recording.guesses)
        }
        answers = self._method.answers(scene, entry_for(self._options.cast, recording) or (), settled)
        for number, written in settled.items():
            name = self._knowledge.candidate(written, loosely=False).name
            others = [
                replace(each, probability=each.probability and 0.0) for each in answers[number].candidates
            ]
            own = next((each.score for each in others if each.name == name), None)
            candidates = [Choice(name, own, 1.0), *(each for each in others if each.name != name)]
            answers[number] = Answer(
                recording.id,
                scene.labels[number],
                "confirmed",
                name,
                1.0,
                0.0,
                candidates[: self._options.top],
            )
        return answers
