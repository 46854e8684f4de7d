"""Adding news to an archive, and asking it for the names that a recogniser will miss."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from wordprint.archive import STORE_FILE
from wordprint.archive import articles as stored
from wordprint.archive.articles import Article, NewsSource
from wordprint.archive.entries import learned
from wordprint.archive.opening import open_store, writing
from wordprint.arguments import several_of
from wordprint.crossmedia.news.evaluation import NameEvaluation, Retrieval, trials
from wordprint.crossmedia.news.lexicon import Lexicon, speech_of
from wordprint.crossmedia.news.options import VocabularyOptions
from wordprint.crossmedia.news.ranking import NameRanker, NewNames
from wordprint.crossmedia.news.selection import choose_corpus
from wordprint.errors import WordprintError
from wordprint.progress import Progress, step
from wordprint.transcripts import Recording
from wordprint.transcripts.reading import given

_TOPIC_MODELS = "news.topics"


class NewsArchive(Protocol):
    """What the news needs of an `Archive`."""

    folder: Path
    progress: Progress


@dataclass(frozen=True)
class NewsAdded:
    added: int
    repeated: int


def add_news(archive: NewsArchive, articles: Iterable[Article]) -> NewsAdded:
    """Add articles, each once. The speaker index stays as it is."""
    listed = several_of(Article, articles, "give the `.articles` of what `read_articles` returns")
    with writing(archive.folder, create=True) as store:
        added = stored.add(store, archive.progress(listed, "Storing"))
    return NewsAdded(added, len(listed) - added)


def news_sources(archive: NewsArchive) -> list[NewsSource]:
    """Whose articles the archive holds, how many, and from when. Empty if there is no news."""
    with open_store(archive.folder) as store:
        return stored.sources(store)


def vocabulary(
    archive: NewsArchive,
    recordings: Iterable[Recording],
    lexicon: Lexicon | None = None,
    options: VocabularyOptions | None = None,
) -> list[NewNames]:
    """For each recording, the likeliest of the names that the articles hold and the lexicon lacks.

    With no lexicon, the words of the archive's transcripts stand in.
    """
    listed = given(recordings)
    ranker = name_ranker(archive, lexicon, options)
    return [ranker.rank(recording) for recording in archive.progress(listed, "Ranking names")]


def name_ranker(
    archive: NewsArchive, lexicon: Lexicon | None = None, options: VocabularyOptions | None = None
) -> NameRanker:
    """What `vocabulary` asks, for recordings that come one at a time."""
    options = options or VocabularyOptions()
    _require(archive)
    lexicon = lexicon or _own_words(archive)
    with step(archive.progress, "Reading the news"), open_store(archive.folder) as store:
        corpus = choose_corpus(store, lexicon, options)
    return NameRanker(corpus, lexicon, options, archive.folder / _TOPIC_MODELS, archive.progress)


def evaluate_vocabulary(
    archive: NewsArchive,
    references: Iterable[Recording],
    lexicon: Lexicon | None = None,
    configurations: Mapping[str, VocabularyOptions] | None = None,
    expected: Mapping[str, Collection[str]] | None = None,
) -> NameEvaluation:
    """Hide the words that the lexicon lacks in correct transcripts, and see how many names are found.

    `expected` lists the names said in each recording, where capitals do not show them.
    """
    configurations = configurations or {"default": VocabularyOptions()}
    _require(archive)
    lexicon = lexicon or _own_words(archive)
    tests = trials(given(references), lexicon, expected)
    return NameEvaluation(
        recordings=len(tests),
        missing=sum(len(test.missing) for test in tests),
        top=min(options.top for options in configurations.values()),
        configurations={
            name: Retrieval.of(name_ranker(archive, lexicon, options), tests, archive.progress)
            for name, options in configurations.items()
        },
    )


def _require(archive: NewsArchive) -> None:
    if not (archive.folder / STORE_FILE).is_file():
        raise WordprintError(
            f"There is no archive in {archive.folder}: check the name, or make one with `wordprint news`."
        )


def _own_words(archive: NewsArchive) -> Lexicon:
    with step(archive.progress, "Listing the archive's words"), open_store(archive.folder) as store:
        return Lexicon.of(map(speech_of, learned(store)))
