"""Embeddings whose files name no model, so that two models of one size meet under one key."""

import zlib
from dataclasses import dataclass, replace

import numpy as np
import pytest

from tests.shows import HOST, REGULARS, anonymous, episode, interview, talk
from wordprint import Archive, IdentifyOptions

SIZE = 192
KEY = f"whisperx/{SIZE}"
STRANGERS = [f"Stranger {number}" for number in range(24)]


def direction(*seed):
    return np.random.default_rng(zlib.crc32(repr(seed).encode())).normal(size=SIZE)


@dataclass(frozen=True)
class Model:
    name: str
    offset: float = 0
    """Of all its vectors. Strangers have a cosine of 0.6 at 1.3, and of 0.9 at 3."""
    offset_axis: str = "shared"

    def heard(self, recording, people=None):
        people = people or {label: label for label in recording.labels}
        mean = self.offset * direction(self.offset_axis)
        vectors = {
            label: tuple(mean + direction(self.name, who) + 0.4 * direction(self.name, who, recording.id))
            for label, who in people.items()
        }
        return replace(recording, voices={KEY: vectors})

    def clips(self, people, labels):
        """Recordings of so many labels each, whose words tell nothing."""
        casts = [
            dict(zip("ABC", people[at : at + labels], strict=False)) for at in range(0, len(people), labels)
        ]
        return [
            self.heard(talk(*(f"{label}: Hello there." for label in cast), id=f"{self.name}-{n}"), cast)
            for n, cast in enumerate(casts)
        ]


OLD = Model("old")
OTHERS = [Model("new"), Model("new", 1.3), Model("new", 3), Model("new", 1.3, "its own")]


def archive_of(folder, models):
    archive = Archive(folder)
    archive.index(model.heard(episode(number)) for number, model in enumerate(models))
    return archive


def unheard(recordings):
    return [replace(each, voices={}) for each in recordings]


def names(answers):
    return [answer.name for answer in answers]


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return archive_of(tmp_path_factory.mktemp("archive"), [OLD] * 20)


@pytest.mark.parametrize(("episodes", "offset"), [(1, 0), (1, 1.3), (12, 0), (12, 1.3), (12, 3)])
def test_only_the_archives_own_model_changes_an_answer(tmp_path, episodes, offset):
    own = Model("old", offset)
    archive, by_voice = archive_of(tmp_path, [own] * episodes), IdentifyOptions("voice")
    for labels in (1, 3):
        people = [HOST, *STRANGERS]
        for options in (IdentifyOptions(), by_voice):
            assert names(archive.identify(own.clips(people, labels), options)) == [HOST, *[None] * 24]
        for other in OTHERS:
            clips = other.clips(people, labels)
            assert archive.identify(clips) == archive.identify(unheard(clips))
            assert {answer.status for answer in archive.identify(clips, by_voice)} == {"unknown"}


@pytest.mark.parametrize("method", ["default", "voice+mtw"])
@pytest.mark.parametrize("other", OTHERS)
def test_another_model_does_not_count_against_what_the_words_show(archive, other, method):
    recording, people = anonymous(episode(30))
    answers = archive.identify([other.heard(recording, people)], IdentifyOptions(method))
    assert HOST in names(answers)
    assert answers == archive.identify([recording], IdentifyOptions(method))


def test_another_model_does_not_name_a_label_with_no_words(archive):
    silent, anyone = talk("A: ...", id="silent"), IdentifyOptions(min_probability=0.001)
    heard = [model.heard(silent, {"A": HOST}) for model in (OLD, Model("new"))]
    assert [archive.identify([each], anyone)[0].name for each in heard] == [HOST, None]


@pytest.mark.parametrize("labels", [1, 3])
@pytest.mark.parametrize("new_episodes", [1, 6])
def test_an_archive_of_two_models_names_no_stranger(tmp_path, new_episodes, labels):
    """The new model's strangers are as close as one person's voices are in the old."""
    new, archive = Model("new", 1.6), archive_of(tmp_path, [OLD] * 12)
    archive.index(
        new.heard(talk(f"Ann {name}: Good evening, {name}.", f"Bo {name}: And to you, {name}.", id=name))
        for name in ["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"][:new_episodes]
    )
    for options in (IdentifyOptions(), IdentifyOptions("voice")):
        assert set(names(archive.identify(new.clips(STRANGERS, labels), options))) == {None}
    for model, person in ((OLD, REGULARS[0]), (new, "Ann Ash")):
        clips = model.clips([person, *STRANGERS[:2]], labels)
        assert archive.identify(clips, IdentifyOptions("voice"))[0].name == person
        assert archive.identify(clips)[0].candidates[0].name == person


@pytest.mark.parametrize("labels", [1, 3])
@pytest.mark.parametrize("new", [Model("new"), Model("new", 2)])
def test_a_batch_of_two_models_links_no_strangers(archive, new, labels):
    batch = [*new.clips([*STRANGERS[:5], STRANGERS[0]], labels), *OLD.clips(STRANGERS[5:], labels)]
    groups = [answer.group for answer in archive.identify(batch, IdentifyOptions(link=True))]
    assert groups == [1, None, None, None, None, 1, *[None] * 19]


def test_another_model_does_not_undo_a_link_by_wording(archive):
    batch = [
        Model(f"model {number}").heard(interview(person, number), {"A": person, "B": f"guest {number}"})
        for number, person in enumerate("XYX" * 6)
    ]
    assert [each.group for each in archive.identify(batch, IdentifyOptions(link=True))][::2] == [1, 2, 1] * 6
