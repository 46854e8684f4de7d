"""The paper's decision (Eq. 7): the person with the best score is named."""

from collections.abc import Callable
from dataclasses import dataclass

from wordprint.archive import Settings
from wordprint.errors import WordprintError
from wordprint.indexer.engine import Engine
from wordprint.query.answers import Answer, Choice, Status
from wordprint.query.knowledge import Knowledge
from wordprint.query.options import IdentifyOptions
from wordprint.query.question import Question
from wordprint.query.scene import Scene
from wordprint.query.scorers import Scorer, scorer_for


@dataclass(frozen=True)
class _Source:
    engine: Engine
    scorer: Scorer
    name_of: Callable[[int], str]


class ByScorer:
    def __init__(self, knowledge: Knowledge, options: IdentifyOptions, settings: Settings) -> None:
        self._top = options.top
        self._sources = []
        if knowledge.people.names:
            scorer = scorer_for(options.method, knowledge.engine.catalogue, settings)
            self._sources.append(_Source(knowledge.engine, scorer, knowledge.names.__getitem__))
        if (library := knowledge.library) and options.method != "lda":
            scorer = scorer_for(options.method, library.engine.catalogue, settings, "biography_words")
            self._sources.append(
                _Source(library.engine, scorer, lambda document: library.subjects[document].name)
            )
        if not self._sources:
            raise WordprintError(
                f"The {options.method} method needs speech to compare with: index some first."
            )

    def answers(self, question: Question) -> list[Answer]:
        scene, depth = question.scene, self._top + max(map(len, question.ruled_out))
        ranked: list[list[tuple[bool, float, Choice]]] = [[] for _ in scene.labels]
        for source in self._sources:
            queries = [source.scorer.query(speech) for speech in scene.speech]
            found = source.engine.search(source.scorer, queries, depth)
            for own, query, hits, ruled_out in zip(ranked, queries, found, question.ruled_out, strict=True):
                # With no word that tells people apart, the order is only the alphabet's. And an offset
                # depends on the source's vocabulary, so speech and biographies are compared without it.
                own += [
                    (bool(query.weights.any()), score - query.offset, Choice(source.name_of(document), score))
                    for document, score in zip(hits.people.tolist(), hits.scores.tolist(), strict=True)
                    if source.name_of(document) not in ruled_out
                ]
        return [self._answer(scene, label, own) for label, own in zip(scene.labels, ranked, strict=True)]

    def _answer(self, scene: Scene, label: str, ranked: list[tuple[bool, float, Choice]]) -> Answer:
        ranked.sort(key=lambda entry: entry[:2], reverse=True)
        choices: dict[str, Choice] = {}
        for *_, choice in ranked:
            choices.setdefault(choice.name, choice)
        name = ranked[0][2].name if ranked and ranked[0][0] else None
        status: Status = "named" if name else "unknown"
        return Answer(scene.recording.id, label, status, name, candidates=[*choices.values()][: self._top])
