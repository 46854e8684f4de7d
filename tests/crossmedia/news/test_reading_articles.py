import csv
import datetime
import gzip
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordprint.archive.articles import Article
from wordprint.crossmedia.news.reading import ArticleBatch, read_articles

ARTICLE = Article("Le maire, Zoé Lançon, a démissionné.", datetime.date(2024, 3, 13), "L'Écho", "Départ")
FIELDS = {"source": ARTICLE.source, "date": "2024-03-13", "title": ARTICLE.title, "text": ARTICLE.text}
SPREADSHEET = (
    f"Revue de presse\r\nTitre;Journal;DATE;Texte\r\n;;;\r\nDépart;L'Écho;13/03/2024;{ARTICLE.text}\r\n"
)


def written(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", f"\n{json.dumps(FIELDS)}\n\n"),
        ("a.jsonl.gz", gzip.compress(json.dumps(FIELDS).encode())),
        ("a.txt", json.dumps({key.title(): value for key, value in FIELDS.items()}).encode("utf-16")),
        ("a.json", json.dumps([FIELDS | {"date": "2024-03-13T08:00:00Z"}], indent=2)),
        ("a.json", json.dumps(FIELDS, indent=2)),
        ("a.json", json.dumps(FIELDS, separators=(",\n", ": "))),
        ("a.json", f"{json.dumps(FIELDS)}\n"),
        ("a.CSV", SPREADSHEET.encode("cp1252")),
        ("L'Écho/2024-03-13-maire.txt", f"Départ\n\n{ARTICLE.text}\n"),
        ("L'Écho/2024/03/13/maire.md", f"# Départ\r\n{ARTICLE.text}"),
        ("L'Écho/maire.txt", f"Départ\nDate : 13 mars 2024\n{ARTICLE.text}"),
    ],
)
def test_every_way_of_saving_an_article_reads_the_same(tmp_path, name, content):
    written(tmp_path / name, content)
    batch = read_articles([tmp_path])
    assert (batch.articles, batch.failures) == ([ARTICLE], [])


@given(st.lists(st.text('ab é",;\n', min_size=1).map(str.strip).filter(bool), min_size=1, max_size=5))
def test_a_table_gives_back_its_texts(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("table") / "news.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("date", "text"), *(("2024-03-01", text) for text in texts)])
    assert [article.text for article in read_articles([path], encoding="utf-8").articles] == texts


def test_a_given_source_and_date_only_fill_gaps(tmp_path):
    path = written(tmp_path / "a.jsonl", f'{json.dumps(FIELDS)}\n{{"text": "Bare."}}')
    day = datetime.date(2020, 1, 2)
    assert read_articles([path], source="Wire", date=day).articles == [ARTICLE, Article("Bare.", day, "Wire")]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.jsonl", '{"text": "Fine."}\n{"text": ', "on line 2, the JSON is damaged"),
        ("a.jsonl", '{"headline": "Only"}', 'on line 1, an article has no "text"'),
        ("a.json", '[{"text": ["a"]}]', "in item 1, [...] stands where text should"),
        ("a.json", '[{"text": "a", "date": ' + "[" * 1010 + "]" * 1010 + "}]", "in item 1, [...] stands"),
        ("a.csv", "date,text\n01/02/2024,Words", "on line 2, the date '01/02/2024' is ambiguous"),
        ("a.csv", "date,who\n2024-02-01,me", "it lacks a column"),
        ("a.txt", "", "it holds no articles"),
        ("a.png", b"\x89PNG", "it is not news"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_file_is_listed_and_the_good_one_still_read(tmp_path, name, content, reason):
    bad, good = written(tmp_path / name, content), written(tmp_path / "good.jsonl", json.dumps(FIELDS))
    batch = read_articles([bad, good])
    [failure] = batch.failures
    assert (batch.articles, failure.path) == ([ARTICLE], bad)
    assert failure.reason.startswith(reason)


def test_other_files_in_a_folder_are_skipped(tmp_path):
    photo = written(tmp_path / "photo.jpg", b"\xff\xd8")
    written(tmp_path / "a.jsonl", json.dumps(FIELDS))
    batch = read_articles([tmp_path])
    assert (batch.articles, [each.path for each in batch.skipped], batch.failures) == ([ARTICLE], [photo], [])


@pytest.mark.parametrize("kind", [str, Path])
def test_one_path_needs_no_list(tmp_path, monkeypatch, kind):
    monkeypatch.chdir(tmp_path)
    written(tmp_path / "wire", json.dumps(FIELDS))
    assert read_articles(kind("wire")) == ArticleBatch([ARTICLE])
