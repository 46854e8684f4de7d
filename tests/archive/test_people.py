import io
import json
from dataclasses import replace

import numpy as np
import pytest

from tests.night_desk import answers, confirmed, relabelled, traces, weather, words_of
from tests.shows import NIGHT_DESK, REGULARS, episode, talk
from wordprint import Archive, Decision, IdentifyOptions, WordprintError, read, write_copies
from wordprint.archive import biographies
from wordprint.archive.opening import open_store


def add_biography(archive, name, text):
    file = archive.folder.with_name("biographies.jsonl")
    file.write_text(json.dumps({"name": name, "text": text}))
    archive.add_biographies(paths=[file])


def test_a_renamed_person_is_found_under_the_old_name_everywhere(archive):
    add_biography(archive, "Ada Okafor", "She presents a late programme on the radio.")
    archive.people.rename("ada okafor", "Adaeze Nwosu")
    archive.index([talk("Ada Okafor: Back again.", "Mei Tanaka: So am I.")])
    person = archive.people.find("Ada Okafor")
    assert (person.name, person.recordings, person.aliases, person.has_biography) == (
        "Adaeze Nwosu",
        4,
        ["Ada Okafor"],
        True,
    )
    host = answers(archive, weather(), IdentifyOptions(cast={weather().id: ["Ada Okafor"]}))["SPEAKER_00"]
    assert host.name == "Adaeze Nwosu"
    assert "Ada Okafor" not in [choice.name for choice in host.candidates]
    assert any("I'm Ada Okafor" in clue.text for clue in host.evidence)
    assert confirmed(archive, talk("Ada Okafor: Hello.")) == {"Ada Okafor": "Adaeze Nwosu"}


def test_a_merge_can_be_taken_back(archive):
    before = words_of(archive, "Tomas Lindqvist")
    archive.decisions.confirm(weather(), Decision("SPEAKER_01", "Tom Lindqvist"))
    assert archive.people.merge("Tom Lindqvist", into="tomas lindqvist") == "Tomas Lindqvist"
    assert confirmed(archive, weather()) == {"SPEAKER_01": "Tomas Lindqvist"}
    assert words_of(archive, "Tomas Lindqvist") > before
    archive.people.unmerge("Tom Lindqvist")
    assert (words_of(archive, "Tomas Lindqvist"), archive.people.find("Tom Lindqvist").recordings) == (
        before,
        1,
    )


def test_renaming_never_merges_unasked(archive):
    with pytest.raises(WordprintError, match="merge them"):
        archive.people.rename("Mei Tanaka", "Ada Okafor")
    with pytest.raises(WordprintError, match="did you mean “Mei Tanaka”"):
        archive.people.rename("May Tanaka", "Mei Ito")


def test_likely_duplicates_are_alike_names_that_never_meet(archive):
    names = [
        "Tom Lindqvist",
        "Ada Okafur",
        "Mei Ito Tanaka",
        "Ada Okafor (chef)",
        "me011",
        "me012",
        "Zelda",
        "Zelda Fry",
    ]
    archive.index(
        [talk(f"{name}: Hello.", id=name) for name in names] + [talk("Jon Snow: Hi.", "Jon Snowe: Hi.")]
    )
    assert {(each.name, each.of) for each in archive.people.duplicates()} == {
        ("Tom Lindqvist", "Tomas Lindqvist"),
        ("Ada Okafur", "Ada Okafor"),
        ("Mei Ito Tanaka", "Mei Tanaka"),
        ("Zelda", "Zelda Fry"),
    }


def test_two_people_share_a_name_even_through_a_named_copy(archive, tmp_path):
    archive.decisions.confirm(weather(), Decision("SPEAKER_03", "Mei Tanaka (driver)"))
    [copy] = read(*write_copies([weather()], archive.identify([weather()]), tmp_path / "out"))
    archive.index([copy])
    assert [archive.people.find(name).recordings for name in ("Mei Tanaka", "Mei Tanaka (driver)")] == [2, 1]
    assert confirmed(archive, copy) == {"Mei Tanaka": "Mei Tanaka (driver)"}
    archive.people.forget("Mei Tanaka")
    archive.index([replace(copy, turns=copy.turns[1:])])
    assert words_of(archive, "Mei Tanaka (driver)") == 30


def test_forgetting_someone_keeps_the_correction_of_a_label_that_had_their_name(archive):
    mislabelled = relabelled(weather(), SPEAKER_03="Mei Tanaka")
    archive.index([mislabelled])
    archive.decisions.confirm(mislabelled, Decision("Mei Tanaka", "Len Dacre"))
    archive.people.forget("Mei Tanaka")
    assert confirmed(archive, mislabelled) == {"Mei Tanaka": "Len Dacre"}
    assert (words_of(archive, "Len Dacre"), "Tanaka" in str(archive.decisions.history())) == (30, False)


def test_forgetting_leaves_no_trace_and_indexing_again_brings_nothing_back(tmp_path):
    name, vector, secrets = (
        "Zofia Wrobel",
        tuple(np.linspace(1, 2, 32)),
        ("Wrobel", "Sparrow", "xylophone", "marzipan"),
    )
    named = talk(f"{name}: My xylophone is out of tune today.", f"{REGULARS[0]}: What a pity.", id="one")
    named = replace(named, voices={"test/32": {name: vector}})
    partly = talk(
        f"{REGULARS[0]}: Who is there?", "A: I sell marzipan by the yard.", "B: So?", "A: Buy it.", id="two"
    )
    turned = talk(f"{REGULARS[0]}: Well.", "B: Yes.", f"{REGULARS[0]}: A xylophone is no toy.", id="three")
    recordings = [*map(episode, range(4)), named, partly, turned]
    archive = Archive(tmp_path / "archive")
    archive.index(recordings)
    archive.decisions.confirm(partly, Decision("A", "Z. Sparrow"), Decision("B", name, ruled_out=True))
    archive.decisions.confirm(turned, Decision(REGULARS[0], name, turn=3))
    archive.people.merge("Z. Sparrow", into=name)
    add_biography(archive, name, "A maker of marzipan.")
    with open_store(archive.folder) as store:
        biographies.keep_lookups(store, {json.dumps(["wiki", name, None]): None})
        store.keep_fitted("baselines", {"names": np.array([name])})
    voice = np.array(vector, np.float32).tobytes()
    assert voice in (archive.folder / "archive.sqlite").read_bytes()
    assert len(traces(archive.folder, *secrets)) > 1

    archive.people.forget("z sparrow")
    corrected = [
        replace(each, turns=(*each.turns, replace(each.turns[1], text="")))
        for each in (named, partly, turned)
    ]
    for again in ([], recordings, corrected):
        archive.index(again)
        assert traces(archive.folder, *secrets) == []
        assert voice not in (archive.folder / "archive.sqlite").read_bytes()
    add_biography(archive, name, "A maker of marzipan.")
    assert traces(archive.folder, *secrets) == []
    assert traces(archive.folder, "What a pity")
    with open_store(archive.folder) as store:
        assert not store.fitted("baselines")
    with pytest.raises(WordprintError, match="was forgotten"):
        archive.decisions.confirm(partly, Decision("A", name))

    archive.people.allow(name)
    archive.index(recordings)
    assert words_of(archive, name) == 7


def test_a_confirmed_voice_is_learned_and_undone(archive):
    heard = replace(weather(), voices={"test/4": {"SPEAKER_02": (1, 0, 0, 0), "SPEAKER_03": (0, 1, 0, 0)}})
    archive.decisions.confirm(heard, Decision("SPEAKER_03", "Len Dacre"))
    assert archive.status().voices == 1
    later = replace(relabelled(heard), id="later", source=None)
    assert answers(archive, later, IdentifyOptions("voice"))["SPEAKER_03"].name == "Len Dacre"
    archive.decisions.undo()
    assert archive.status().voices == 0


def test_forget_asks_first(wordprint_command, archive, monkeypatch):
    def run(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return wordprint_command(*arguments, "--archive", archive.folder)

    def listed():
        return [row["name"] for row in run("people", "list", "--format", "jsonl").rows]

    assert [run("people", "forget", "Mei Tanaka", typed=typed).code for typed in ("", "n\n")] == [1, 1]
    assert "Mei Tanaka" in listed()
    assert "What others said of them" in run("people", "forget", "Mei Tanaka", typed="y\n").err
    assert run("people", "forget", "Ada Okafor", "--yes").code == 0
    assert run("index", NIGHT_DESK).code == 0
    assert run("people", "rename", "Tomas Lindqvist", "Tom Lind").code == 0
    assert {"Mei Tanaka", "Ada Okafor", "Tom Lind"} & set(listed()) == {"Tom Lind"}
    assert "Tomas Lindqvist" in run("people", "list").out
