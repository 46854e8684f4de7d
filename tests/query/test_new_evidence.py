"""A kind of evidence is one class and one registration, and works before any weight is shipped for it."""

import numpy as np
import pytest

from tests.night_desk import answers, night_desk, weather
from tests.shows import anonymous, episode
from wordprint import Archive, Clue
from wordprint.query import features
from wordprint.query.evidence.protocol import Evidence, Findings
from wordprint.query.fusion.model import Fusion


class Brevity(Evidence):
    """People with short names say little."""

    name = "brevity"

    def weigh(self, pool):
        letters = np.array([len(candidate.name) for candidate in pool.candidates])
        return Findings({"fit": np.log1p(self._tokens.lengths)[:, None] * letters / 50})

    def clues(self, label, candidate):
        return [Clue("brevity", f"{len(candidate.name)} letters")]


@pytest.fixture
def register(monkeypatch):
    return lambda: monkeypatch.setattr(features, "KINDS", [*features.KINDS, Brevity])


def test_it_changes_no_probability_until_it_is_fitted(tmp_path, register):
    archive = night_desk(tmp_path)
    before = answers(archive, weather())["SPEAKER_00"]
    register()
    after = answers(archive, weather())["SPEAKER_00"]
    assert after.probability == pytest.approx(before.probability, abs=1e-3)
    assert after.evidence == [*before.evidence, Clue("brevity", "10 letters")]


def test_calibration_learns_its_weights(tmp_path, register):
    register()
    (archive := Archive(tmp_path)).index(map(episode, range(30)))
    network = Fusion.kept_in(archive.builder.current().metadata).alone
    assert network.direct[network.inputs.index("brevity.fit")] != 0
    assert answers(archive, anonymous(episode(40))[0])["SPEAKER_00"].name == "Orsolya Brandt"
