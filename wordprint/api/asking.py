"""Putting recordings to an engine: the embedded one, a cluster, or none at all."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain

from wordprint.api.publishing import consult
from wordprint.api.reading import given
from wordprint.api.ruling import answers_under
from wordprint.archive import Settings
from wordprint.archive.decision_log import DecisionLog
from wordprint.errors import WordprintError
from wordprint.indexer.cluster.address import Address
from wordprint.indexer.documents import build_index
from wordprint.indexer.embedded import EmbeddedEngine
from wordprint.indexer.engine import Engine
from wordprint.parallel import in_parallel
from wordprint.progress import Progress, silent
from wordprint.query.answers import Answer
from wordprint.query.by_scores import Scores
from wordprint.query.constraints import Constraints
from wordprint.query.identify import Identifier
from wordprint.query.knowledge import Knowledge
from wordprint.query.linking import link
from wordprint.query.options import IdentifyOptions
from wordprint.transcripts import Recording


def identify(
    recordings: Iterable[Recording],
    options: IdentifyOptions | None = None,
    *,
    engine: str | None = None,
    progress: Progress = silent,
) -> list[Answer]:
    """Identify with no archive folder: by the cluster at `engine`, or from spoken names and guest lists."""
    options = options or IdentifyOptions()
    if options.needs_store:
        raise WordprintError(
            f"The {options.method} method is fitted on the archive's folder: give --archive."
        )
    if engine:
        return ask_cluster(Address.parse(engine), given(recordings), options, progress)
    return ask(EmbeddedEngine(build_index([], Settings())), given(recordings), options, progress)


def constraints_on(
    recordings: Iterable[Recording], log: DecisionLog, options: IdentifyOptions
) -> list[Constraints]:
    return [
        Constraints.of(log.version_of(each), log.directory, relabel=options.relabel) for each in recordings
    ]


def ask_cluster(
    cluster: Address,
    recordings: Sequence[Recording],
    options: IdentifyOptions,
    progress: Progress,
    constraints: Sequence[Constraints] | None = None,
) -> list[Answer]:
    def work(engine: Engine) -> list[Answer]:
        if options.method == "lda" and not engine.catalogue.has("topics"):
            raise WordprintError(
                f"{cluster} has no topic model for the lda method: "
                f"where the archive is, run `wordprint index --engine {cluster} --topics`."
            )
        return ask(engine, recordings, options, progress, constraints)

    return consult(cluster, work)


def ask(
    engine: Engine,
    recordings: Sequence[Recording],
    options: IdentifyOptions,
    progress: Progress,
    constraints: Sequence[Constraints] | None = None,
    baseline: Callable[[Knowledge], Scores] | None = None,
) -> list[Answer]:
    """Without `constraints` from the archive's store, they come from what the engine was given."""
    knowledge = Knowledge(engine, source=options.source)
    identifier = Identifier(knowledge, options, baseline(knowledge) if baseline else None)
    known = constraints or constraints_on(recordings, knowledge.decisions, options)
    questions = list(zip(known, recordings, strict=True))

    def answers_for(question: tuple[Constraints, Recording]) -> list[Answer]:
        return answers_under(*question, identifier)

    # Workers cannot share a connection to a cluster.
    by_recording = (
        in_parallel(answers_for, questions, progress, "Identifying")
        if isinstance(engine, EmbeddedEngine)
        else map(answers_for, progress(questions, "Identifying"))
    )
    answers = list(chain.from_iterable(by_recording))
    if not options.link:
        return answers
    groups = link(recordings, answers, knowledge)
    numbers = {member: number for number, group in enumerate(groups, 1) for member in group}
    return [replace(answer, group=numbers.get((answer.recording, answer.label))) for answer in answers]
