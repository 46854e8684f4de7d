"""Passages on a server, for an archive that is published with its text."""

from collections.abc import Iterable, Iterator

from wordprint.archive.passages import Excerpt, Search
from wordprint.errors import WordprintError
from wordprint.indexer.engines.elasticsearch.connection import Json, ServerConnection
from wordprint.transcripts.labels import show_key
from wordprint.transcripts.phrases import search_words

MAPPING: Json = {
    "said": {"type": "text", "analyzer": "whitespace"},
    "said_by": {"type": "keyword"},
    "said_in": {"type": "keyword"},
    "said_on": {"type": "keyword"},
    "passage": {"type": "integer"},
    "excerpt": {"type": "object", "enabled": False},
}
_MOST_HITS = 10_000


def documents(excerpts: Iterable[Excerpt]) -> Iterator[tuple[str, Json]]:
    for number, it in enumerate(excerpts):
        fields = {"said_by": it.speaker, "said_in": show_key(it.show), "said_on": it.date, "passage": number}
        yield (
            f"passage:{number}",
            {"said": " ".join(search_words(it.text)), "excerpt": it._asdict(), **fields},
        )


def search(connection: ServerConnection, index: str, wanted: Search) -> list[tuple[Excerpt, float]]:
    if wanted.top > _MOST_HITS:
        raise WordprintError(f"A cluster lists at most {_MOST_HITS:,} passages: ask for fewer.")
    terms = {"said_by": wanted.speaker, "said_in": wanted.show and show_key(wanted.show)}
    filters: list[Json] = [{"term": {field: value}} for field, value in terms.items() if value is not None]
    for bound, date in (("gte", wanted.since), ("lte", wanted.until)):
        filters += [{"range": {"said_on": {bound: date.isoformat()}}}] if date else []
    phrases = [{"match_phrase": {"said": " ".join(phrase)}} for phrase in wanted.phrases]
    body = {
        "query": {"bool": {"must": phrases, "filter": filters}},
        "size": wanted.top,
        "sort": ["_score", "passage"],
        "track_total_hits": False,
        "_source": ["excerpt"],
    }
    found = connection.request("POST", f"/{index}/_search", body, allow_partial_search_results="false")
    return [(Excerpt(**hit["_source"]["excerpt"]), hit["_score"]) for hit in found["hits"]["hits"]]
