"""Two real nodes, one of which is killed."""

import os
import socket
import subprocess
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import wordprint
from tests.engines.adapter import Server
from tests.engines.corpus import anonymous, episodes, gist
from wordprint import Archive, IdentifyOptions, PublishOptions

SCRIPT = Path(__file__).parents[2] / "scripts" / "opensearch.sh"


def script(*arguments):
    environment = os.environ | {"OPENSEARCH_HEAP": "512m"}
    return subprocess.check_output([SCRIPT, *arguments], env=environment, text=True).strip()


@pytest.fixture
def nodes():
    """Each node's URL, by its name. Only the first can manage the cluster."""
    if not os.environ.get("WORDPRINT_TEST_NODES"):
        pytest.skip("starts servers of its own: run `make test-engine`")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    first, second = (f"{name}-{uuid.uuid4().hex[:8]}" for name in ("first", "second"))
    both = [f"cluster.name={first}", f"discovery.seed_hosts=127.0.0.1:{port}"]
    settings = {
        first: [*both, f"cluster.initial_cluster_manager_nodes={first}", f"transport.port={port}"],
        second: [*both, "node.roles=data"],
    }
    try:
        with ThreadPoolExecutor() as pool:
            urls = pool.map(lambda name: script("start", name, *settings[name]), settings)
        yield dict(zip(settings, urls, strict=True))
    finally:
        for name in settings:
            script("stop", name)


def test_a_node_that_dies_in_mid_batch_changes_no_answer(nodes, tmp_path):
    (_, survivor), (victim, doomed) = nodes.items()
    health = "/_cluster/health?timeout=120s&wait_for_status=green&wait_for_nodes=2"
    assert Server(survivor).call("GET", health)[0] == 200
    # The client begins with the node that will die, and so must move to the other.
    url = f"{doomed},{survivor.removeprefix('http://')}/speakers"
    Archive(tmp_path, engine=url).index(episodes(20, 6), publishing=PublishOptions(shards=3, replicas=1))
    assert Server(survivor).call("GET", health)[0] == 200

    def killing_halfway(recordings, description):
        yield from recordings[:10]
        script("stop", victim)
        yield from recordings[10:]

    asked = [anonymous(person, person + 60) for person in range(20)]
    answers = wordprint.identify(asked, engine=url, progress=killing_halfway)
    assert gist(answers) == gist(Archive(tmp_path).identify(asked))
    assert Server(survivor).call("GET", "/_cluster/health?wait_for_nodes=1")[1]["status"] == "yellow"

    bm25 = IdentifyOptions("bm25")
    assert gist(wordprint.identify(asked, bm25, engine=url)) == gist(Archive(tmp_path).identify(asked, bm25))
