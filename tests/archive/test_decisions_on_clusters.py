import requests

import wordprint
from tests.engines.conftest import alias, new_alias, server, url  # noqa: F401 (fixtures)
from tests.night_desk import weather
from tests.shows import NIGHT_DESK
from wordprint import Archive, Decision, read


def test_a_machine_with_only_the_cluster_gets_decisions_merges_and_erasures(tmp_path, url):  # noqa: F811
    def ask():
        return wordprint.identify([weather()], engine=url)

    def indexes():
        return set(requests.get(f"{url}*/_settings", timeout=30).json())

    Archive(tmp_path, engine=url).index(read(NIGHT_DESK))
    archive = Archive(tmp_path)
    archive.decisions.confirm(weather(), Decision("SPEAKER_03", "Len Dacre"))
    archive.people.rename("Len Dacre", "Leonard Dacre")
    assert (ask()[3].status, ask()[3].name) == ("confirmed", "Leonard Dacre")
    before = indexes()
    archive.people.forget("Len Dacre")
    assert "Dacre" not in str(ask())
    assert before
    assert not before & indexes()
