"""Measuring an archive on named recordings. It is done on indexes made for the purpose, in memory."""

from collections.abc import Iterable, Sequence

from wordprint.archive import Store, biographies, voices
from wordprint.archive.entries import learned
from wordprint.archive.opening import reading
from wordprint.errors import WordprintError
from wordprint.evaluation import tuning
from wordprint.evaluation.configurations import FrontEnd
from wordprint.evaluation.crossmedia import evaluate_biographies
from wordprint.evaluation.protocol import Extras, measure
from wordprint.evaluation.splits import splits
from wordprint.evaluation.tables import Evaluation, summarise
from wordprint.indexer.builder import IndexBuilder
from wordprint.indexer.counting import count_all
from wordprint.indexer.engines.embedded import EmbeddedEngine
from wordprint.progress import Progress
from wordprint.query.options import TEXT_METHODS, IdentifyOptions
from wordprint.transcripts import Recording
from wordprint.transcripts.reading import given


def evaluate(
    builder: IndexBuilder,
    references: Iterable[Recording] | None,
    methods: Sequence[str],
    front_end: FrontEnd,
    source: str | None,
    progress: Progress,
) -> Evaluation:
    for method in methods:
        if IdentifyOptions(method, source=source).needs_store:
            raise WordprintError(
                f"`evaluate` cannot run {method}: choose among {', '.join(TEXT_METHODS)} and voice."
            )
    asked = None if references is None else given(references)
    if source == "biography":
        engine = EmbeddedEngine(builder.current())
        with reading(builder.folder) as store:
            asked = asked or list(learned(store))
        methods = methods or [method for method in TEXT_METHODS if method != "lda"]
        return evaluate_biographies(engine, asked, methods, progress)
    with reading(builder.folder) as store:
        settings, archived = store.settings, list(learned(store))
        extras = Extras([] if source else list(biographies.stored(store)), list(voices.samples(store)))
    return summarise(
        measure(
            splits(count_all(archived, progress), asked),
            settings,
            extras,
            methods or TEXT_METHODS,
            front_end,
            progress,
        )
    )


def tune(store: Store, references: Iterable[Recording] | None, progress: Progress) -> tuning.Tuning:
    asked = None if references is None else given(references)
    tuned = tuning.tune(splits(count_all(learned(store), progress), asked), store.settings, progress)
    store.keep_settings(tuned.settings)
    return tuned
