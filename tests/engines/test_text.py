"""`search` and `who` on a cluster."""

import datetime
from dataclasses import replace

import pytest
import requests

from tests.shows import NIGHT_DESK
from wordprint import Archive, PublishOptions, ReadOptions, WordprintError, read

QUOTE = "In the countryside a colony gets one crop for three weeks and then nothing at all."


@pytest.fixture
def archive(tmp_path, url):
    archive = Archive(tmp_path / "archive", engine=url)
    archive.index(read(NIGHT_DESK, options=ReadOptions(show="Night Desk")))
    return archive


def holds(url, text):
    return text in requests.get(f"{url}*/_search?size=1000", timeout=30).text


def test_text_is_sent_only_when_asked_for_and_can_be_taken_back(archive, url):
    assert not holds(url, "countryside")
    with pytest.raises(WordprintError, match="--with-text"):
        archive.search("bees")
    assert archive.who(QUOTE)[0].name == "Mei Tanaka"
    archive.publish(PublishOptions(with_text=True))
    assert holds(url, "countryside")
    archive.publish(PublishOptions(with_text=False))
    assert not holds(url, "countryside")


def test_both_engines_find_the_same_passages_and_people(archive, url, tmp_path):
    archive.publish(PublishOptions(shards=2, with_text=True))
    here, there = Archive(archive.folder), Archive(tmp_path / "nothing", engine=url)
    filters = {"speaker": "tomas lindqvist", "show": "NIGHT DESK", "since": datetime.date(2024, 3, 2)}
    for query, how in (('"a bit of a"', {}), ('honestly "I mean"', filters), ("the", {"top": 500})):
        found = [
            sorted((replace(it, score=0) for it in each.search(query, **how)), key=str)
            for each in (here, there)
        ]
        assert found[0] == found[1] != []
    assert [(it.name, it.evidence) for it in here.who(QUOTE)] == [
        (it.name, it.evidence) for it in there.who(QUOTE)
    ]


def test_forgetting_and_removing_reach_the_text(archive, url):
    archive.publish(PublishOptions(with_text=True))
    archive.people.forget("Mei Tanaka")
    assert (holds(url, "countryside"), holds(url, "bicycle")) == (False, True)
    archive.remove(["2024-03-01-bees"])
    assert archive.search("bicycle") == []
