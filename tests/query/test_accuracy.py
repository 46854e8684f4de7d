"""The default method on real speech. A change that costs accuracy fails here, before anyone measures it."""

from pathlib import Path

import pytest

from wordprint import Archive, read
from wordprint.query.fusion.augmentation import anonymous
from wordprint.transcripts.labels import is_same_name

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "data" / "planetmoney" / "archive.jsonl.gz"


@pytest.mark.skipif(not CORPUS.exists(), reason="../shared/data is absent")
def test_the_newest_fifth_of_a_show_is_named_from_the_rest(tmp_path):
    recordings = sorted(read(CORPUS), key=lambda each: (str(each.date), each.id))
    older = len(recordings) * 4 // 5
    (archive := Archive(tmp_path)).index(recordings[:older])
    examples = {each.id: anonymous(each) for each in recordings[older:]}
    answers = archive.identify(each.recording for each in examples.values())
    pairs = [
        (each.name, true) for each in answers if (true := examples[each.recording].truth.get(each.label))
    ]
    given = [is_same_name(name, true) for name, true in pairs if name]
    named_right, precision = 100 * sum(given) / len(pairs), 100 * sum(given) / len(given)
    assert named_right > 77.5  # 78.7 when this was set. One of the 334 labels is 0.3.
    assert precision > 94.6  # 95.6, where Joe for Joseph and the shortest labels count as wrong too
