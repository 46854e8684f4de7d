"""Any sequence of everyday steps leaves the archive as a small model says it should be."""

import shutil
from collections import Counter
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.night_desk import confirmed, speech
from wordprint import Archive, Decision, read, write_copies

NAMES = ["Ann Lee", "Bo Ek", "Cy Oy", "Di Wu"]
LABELS = [
    ["Ann Lee", "SPEAKER_01", "Ann Lee", "Bo Ek", "SPEAKER_01", "SPEAKER_02"],
    ["Cy Oy", "Ann Lee", "SPEAKER_01", "Cy Oy", "SPEAKER_01", "Ann Lee"],
]
"""The turn at place `n` has `5 * 2 ** n` words, so a sum of words says which turns are in it."""

recordings, places = st.integers(0, len(LABELS) - 1), st.integers(0, 5)


@dataclass
class Decided:
    recording: int
    label: str
    turn: int | None
    name: str | None
    ruled_out: bool


class Model:
    def __init__(self):
        self.indexed, self.decisions, self.renamings = set(), {}, []

    def person(self, name):
        for old, new, _ in self.renamings:
            name = new if name == old else name
        return name

    def speaker(self, recording, place, *, as_indexed=True):
        """The name, and whether a decision gave it. A decision about a turn comes before its label's."""
        label = LABELS[recording][place]
        written = label if label in NAMES and (recording in self.indexed or not as_indexed) else None
        name, by, refused = self.person(written), None, set()
        for each in (
            each for each in self.decisions.values() if (each.recording, each.label) == (recording, label)
        ):
            if each.turn not in (None, place + 1) or (
                by and by.turn and not each.turn and name != self.person(label)
            ):
                continue
            person = self.person(each.name)
            refused = refused | {person} if each.ruled_out else refused - {person}
            if not each.ruled_out:
                name, by = person, each
            elif name == person:
                name, by = None if self.person(written) in refused else self.person(written), None
        return name, by

    def words(self):
        found = Counter()
        for recording, labels in enumerate(LABELS):
            for place in range(len(labels)):
                if name := self.speaker(recording, place)[0]:
                    found[name, recording] += 5 * 2**place
        return found


class Steps(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.temporary, self.numbers, self.model, self.exports = TemporaryDirectory(), count(), Model(), []
        self.archive, self.files = Archive(self.new_path()), []
        self.archive.index([])
        for number, labels in enumerate(LABELS):
            rng, file = Random(number), self.new_path(f"show{number}-", ".txt")
            lines = [" ".join(f"w{rng.randrange(9999)}" for _ in range(5 * 2**place)) for place in range(6)]
            file.write_text("".join(f"{label}: {line}\n" for label, line in zip(labels, lines, strict=True)))
            self.files.append(file)

    def teardown(self):
        self.temporary.cleanup()

    def new_path(self, start="", end=""):
        return Path(self.temporary.name) / f"{start}{next(self.numbers)}{end}"

    def people(self):
        return sorted({name for name, _ in self.model.words()})

    def learned(self, archive):
        found = Counter()
        for name, own in speech(archive).items():
            for id, words in own.items():
                found[name, int(id[len("show")])] += words
        return found

    @rule(number=recordings)
    def index(self, number):
        self.archive.index(read(self.files[number]))
        self.model.indexed.add(number)

    @rule(number=recordings)
    def rename_file(self, number):
        self.files[number] = self.files[number].rename(self.new_path(f"show{number}-", ".txt"))

    @rule(number=recordings, place=places, name=st.sampled_from([*NAMES, None]), kind=st.sampled_from("==!@"))
    def confirm(self, number, place, name, kind):
        label, turn, ruled_out = (
            LABELS[number][place],
            place + 1 if kind == "@" else None,
            bool(kind == "!" and name),
        )
        [record] = self.archive.decisions.confirm(
            *read(self.files[number]), Decision(label, name, ruled_out, turn)
        )
        self.model.decisions[record.number] = Decided(number, label, turn, name, ruled_out)

    @precondition(lambda self: self.model.decisions)
    @rule(data=st.data())
    def undo(self, data):
        number = data.draw(st.sampled_from(list(self.model.decisions)))
        self.archive.decisions.undo(None if number == max(self.model.decisions) else [number])
        del self.model.decisions[number]

    @precondition(lambda self: self.model.indexed)
    @rule(data=st.data())
    def index_a_named_copy(self, data):
        number = data.draw(st.sampled_from(sorted(self.model.indexed)))
        original = read(self.files[number])
        [copy] = write_copies(original, self.archive.identify(original), self.new_path())
        self.archive.index(read(copy.rename(self.new_path(f"show{number}-copy", copy.suffix))))

    @precondition(people)
    @rule(data=st.data())
    def rename(self, data):
        old, new = data.draw(st.sampled_from(self.people())), f"Eve No{next(self.numbers)}"
        self.archive.people.rename(old, new)
        self.model.renamings.append((old, new, False))

    @precondition(lambda self: len(self.people()) > 1)
    @rule(data=st.data())
    def merge(self, data):
        old, new, *_ = data.draw(st.permutations(self.people()))
        self.archive.people.merge(old, into=new)
        self.model.renamings.append((old, new, True))

    @precondition(lambda self: any(is_merge for *_, is_merge in self.model.renamings))
    @rule(data=st.data())
    def unmerge(self, data):
        step = data.draw(st.sampled_from([each for each in self.model.renamings if each[2]]))
        self.archive.people.unmerge(step[0])
        self.model.renamings.remove(step)

    @rule()
    def export_and_go_on_in_the_restored_archive(self):
        self.archive.export(export := self.new_path())
        history, self.archive = self.archive.decisions.history(), Archive(self.new_path())
        assert not self.archive.restore(export).conflicts
        assert self.archive.decisions.history() == history
        self.exports.append(export)

    @precondition(lambda self: self.exports)
    @rule(data=st.data())
    def restore_an_older_export(self, data):
        used = Archive(shutil.copytree(self.archive.folder, self.new_path()))
        assert not used.restore(data.draw(st.sampled_from(self.exports))).added
        assert self.learned(used) == self.model.words()

    @invariant()
    def the_archive_holds_what_the_model_does(self):
        assert self.learned(self.archive) == self.model.words()

    @invariant()
    def identify_says_the_same(self):
        for number, labels in enumerate(LABELS):
            said = confirmed(self.archive, *read(self.files[number]))
            for place, label in enumerate(labels):
                name, by = self.model.speaker(number, place, as_indexed=False)
                if not (by and by.turn):
                    assert (said.get(label), label in said) == (name, bool(name or by))


TestAnySequence = Steps.TestCase
TestAnySequence.settings = settings(max_examples=12, stateful_step_count=25, phases=[Phase.generate])
