"""Putting recordings to an engine: the embedded one, a cluster, or none at all."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain

from wordprint.api.publishing import consult
from wordprint.api.reading import given
from wordprint.api.ruling import answers_under, standing_for
from wordprint.archive import Settings
from wordprint.errors import WordprintError
from wordprint.indexer.cluster.address import Address
from wordprint.indexer.documents import build_index
from wordprint.indexer.embedded import EmbeddedEngine
from wordprint.indexer.engine import Engine
from wordprint.parallel import in_parallel
from wordprint.progress import Progress, silent
from wordprint.query.answers import Answer
from wordprint.query.by_scores import Scores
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


def ask_cluster(
    cluster: Address, recordings: Sequence[Recording], options: IdentifyOptions, progress: Progress
) -> list[Answer]:
    def work(engine: Engine) -> list[Answer]:
        if options.method == "lda" and not engine.catalogue.has("topics"):
            raise WordprintError(
                f"{cluster} has no topic model for the lda method: "
                f"where the archive is, run `wordprint index --engine {cluster} --topics`."
            )
        return ask(engine, recordings, options, progress)

    return consult(cluster, work)


def ask(
    engine: Engine,
    recordings: Sequence[Recording],
    options: IdentifyOptions,
    progress: Progress,
    baseline: Callable[[Knowledge], Scores] | None = None,
) -> list[Answer]:
    knowledge = Knowledge(engine, source=options.source)
    identifier = Identifier(knowledge, options, baseline(knowledge) if baseline else None)
    docket = knowledge.docket

    def answers_for(each: Recording) -> list[Answer]:
        return answers_under(
            standing_for(each, docket), each, identifier, docket.aliases, relabel=options.relabel
        )

    # Workers cannot share a connection to a cluster.
    by_recording = (
        in_parallel(answers_for, recordings, progress, "Identifying")
        if isinstance(engine, EmbeddedEngine)
        else map(answers_for, progress(recordings, "Identifying"))
    )
    answers = list(chain.from_iterable(by_recording))
    if not options.link:
        return answers
    groups = link(recordings, answers, knowledge)
    numbers = {member: number for number, group in enumerate(groups, 1) for member in group}
    return [replace(answer, group=numbers.get((answer.recording, answer.label))) for answer in answers]
