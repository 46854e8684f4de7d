import datetime

import pytest

from wordprint import Archive, Recording, Turn
from wordprint.archive import articles
from wordprint.archive.articles import Article, NewsSource
from wordprint.archive.opening import open_store
from wordprint.crossmedia.news.vocabulary import NewsAdded, add_news, news_sources


def test_an_article_is_kept_once_with_all_its_sources_and_its_corrected_date(tmp_path):
    archive = Archive(tmp_path)
    assert add_news(archive, [Article("A wire story.", datetime.date(2042, 3, 1), "Herald")]) == NewsAdded(
        1, 0
    )
    again = [Article("A wire\nstory. ", datetime.date(2024, 3, 1), "Courier"), Article("A wire story.")]
    assert add_news(archive, again) == NewsAdded(0, 2)
    assert news_sources(archive) == [
        NewsSource(name, 1, "2024-03-01", "2024-03-01") for name in ("Courier", "Herald")
    ]


def test_news_leaves_the_speaker_index_alone(tmp_path):
    def index():
        with open_store(tmp_path) as store:
            files = (tmp_path / "archive.index").rglob("*")
            return store.revision, {path: path.stat().st_mtime_ns for path in files}

    archive = Archive(tmp_path)
    archive.index([Recording("one", (Turn("Ada Okafor", "good evening"),))])
    before = index()
    add_news(archive, [Article("The storm reached Quenby.")])
    assert before[1]
    assert index() == before


def test_an_interrupted_addition_adds_nothing(archive):
    def interrupted():
        yield Article("One more.")
        raise KeyboardInterrupt

    with open_store(archive.folder) as store:
        with pytest.raises(KeyboardInterrupt):
            articles.add(store, interrupted())
        assert articles.count(store) == 6
