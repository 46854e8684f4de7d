"""Methods that give people scores by name: the voice scorers, and the parts of a sum fusion."""

from collections.abc import Callable, Mapping

from wordprint.archive import Settings
from wordprint.errors import WordprintError
from wordprint.indexer.engine import Hits, Query
from wordprint.indexer.voices import PREFIX
from wordprint.query.answers import Answer, Choice, Status
from wordprint.query.knowledge import Knowledge
from wordprint.query.question import Question
from wordprint.query.scene import Scene
from wordprint.query.scorers import scorer_for
from wordprint.query.voice_search import closest_voices

Scores = Callable[[Scene], list[Mapping[str, float]]]
"""For each label, each person's score. It is empty where there is nothing to go on."""


class ByScores:
    """The paper's decision (Eq. 7): the person with the best score is named."""

    def __init__(self, scores: Scores, top: int) -> None:
        self._scores, self._top = scores, top

    def answers(self, question: Question) -> list[Answer]:
        scene, answers = question.scene, []
        for label, scores, ruled_out in zip(
            scene.labels, self._scores(scene), question.ruled_out, strict=True
        ):
            ranked = sorted(scores.keys() - ruled_out, key=lambda name: (-scores[name], name))[: self._top]
            status: Status = "named" if ranked else "unknown"
            choices = [Choice(name, scores[name]) for name in ranked]
            answers.append(
                Answer(scene.recording.id, label, status, next(iter(ranked), None), candidates=choices)
            )
        return answers


def voice_scores(knowledge: Knowledge, depth: int) -> Scores:
    """The cosine between neural embeddings."""
    if not any(name.startswith(PREFIX) for name in knowledge.engine.catalogue.arrays):
        raise WordprintError(
            "The archive has no voices: index with --audio, or files with speaker embeddings."
        )

    def scores(scene: Scene) -> list[Mapping[str, float]]:
        found = closest_voices(scene.recording, knowledge.engine, depth).hits
        return [_by_name(found[label], knowledge) if label in found else {} for label in scene.labels]

    return scores


def word_scores(knowledge: Knowledge, method: str, settings: Settings) -> Scores:
    """One of the paper's scorers for everyone, on a scale that does not grow with a label's length."""
    scorer = scorer_for(method, knowledge.engine.catalogue, settings)

    def scores(scene: Scene) -> list[Mapping[str, float]]:
        queries = [scorer.query(speech) for speech in scene.speech]
        if method == "mtw":
            queries = [Query(query.columns, query.weights / max(query.weights.sum(), 1)) for query in queries]
        found = knowledge.engine.search(scorer, queries, len(knowledge.people.names))
        return [
            _by_name(hits, knowledge) if query.weights.any() else {}
            for query, hits in zip(queries, found, strict=True)
        ]

    return scores


def _by_name(hits: Hits, knowledge: Knowledge) -> dict[str, float]:
    return {
        knowledge.names[person]: score
        for person, score in zip(hits.people, hits.scores.tolist(), strict=True)
    }
