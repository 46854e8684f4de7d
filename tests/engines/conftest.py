import os
import uuid

import pytest

from tests.engines.adapter import Adapter, Server
from tests.engines.corpus import episodes
from wordprint import Archive
from wordprint.indexer.engines.elasticsearch import connection


@pytest.fixture(scope="session")
def server():
    if not (url := os.environ.get("WORDPRINT_TEST_ENGINE")):
        pytest.skip("needs a server: run `make test-engine`")
    return Server(url)


@pytest.fixture(scope="session")
def new_alias(server):
    run = f"wordprint-test-{uuid.uuid4().hex[:8]}"
    yield lambda: f"{run}-{uuid.uuid4().hex[:8]}"
    server.delete(run)


@pytest.fixture
def alias(server, new_alias):
    yield (name := new_alias())
    server.delete(name)


@pytest.fixture
def url(server, alias):
    return f"{server.url}/{alias}"


@pytest.fixture
def adapter(server):
    with Adapter(server) as adapter:
        yield adapter


@pytest.fixture
def published(tmp_path, url):
    archive = Archive(tmp_path / "archive", engine=url)
    archive.index(episodes(3))
    return archive


@pytest.fixture(scope="session")
def shared(tmp_path_factory, server, new_alias):
    """An archive and its alias, for tests that only read."""
    folder, alias = tmp_path_factory.mktemp("shared"), new_alias()
    Archive(folder, engine=f"{server.url}/{alias}").index(episodes(3))
    return Archive(folder), alias


@pytest.fixture
def pauses(monkeypatch):
    """The waits between attempts, which are noted and not taken."""
    taken = []
    monkeypatch.setattr(connection, "sleep", taken.append)
    return taken
