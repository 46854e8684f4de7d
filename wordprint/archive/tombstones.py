"""Keeping forgotten people out. The store knows their names and their speech only by hashes."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import orjson

from wordprint.archive.carrying import written_names
from wordprint.archive.directory import Directory
from wordprint.archive.store import Store
from wordprint.archive.versions import Attribution, Record, Version, time_after
from wordprint.transcripts import Turn
from wordprint.transcripts.labels import (
    display_name,
    letters_of,
    marks_agree,
    person_key,
    spelling_of,
    undecorated,
)
from wordprint.transcripts.matching import Fingerprint
from wordprint.transcripts.namesakes import bare, key_of, scoped
from wordprint.transcripts.quotations import DISTINCTIVE_WORDS, Run, quoting, runs_of
from wordprint.transcripts.roles import labels_with_roles

TABLES = "forgotten_names", "forgotten_labels", "forgotten_runs"
"""The last column of each says whose the row is."""


def keep_names(store: Store, names: Sequence[str]) -> str:
    """Returns what the person is known by from now on."""
    rows = [(digests_of(name)[0], ",".join(_marks(name))) for name in names]
    person = _digest("".join(rows[0]))
    store.sql.executemany("REPLACE INTO forgotten_names VALUES (?, ?, ?)", [(*row, person) for row in rows])
    return person


def keep_speech(store: Store, version: Version, places: set[int], person: str) -> None:
    speech = version.speech
    labels = {label: own for label, own in speech.label_places.items() if places.issuperset(own)}
    turns = {n: part for n, own in speech.turn_places.items() if (part := [p for p in own if p in places])}
    for number, own in [*((0, own) for own in labels.values()), *turns.items()]:
        label, fingerprint = version.recording.turns[own[0]].speaker or "", speech.passage(own).fingerprint
        if not number or label not in labels:
            row = version.number, str(fingerprint), number, person, _stand_in(label)
            store.sql.execute("REPLACE INTO forgotten_speech VALUES (?, ?, ?, ?, ?)", row)
        if number:
            runs = [
                (*run, person) for run in runs_of([word for place in own for word in speech.words[place]])
            ]
            store.sql.executemany("REPLACE INTO forgotten_runs VALUES (?, ?, ?, ?, ?)", runs)
        elif fingerprint.length >= DISTINCTIVE_WORDS:
            store.sql.execute("REPLACE INTO forgotten_labels VALUES (?, ?)", [str(fingerprint), person])


class Tombstones:
    def __init__(self, store: Store, directory: Directory, living: Directory | None = None) -> None:
        """No tombstone stands for one of the `living`, who are by default all of the directory's people."""
        self._store, self._directory, self._living = store, directory, living or directory
        self._names = defaultdict(list)
        for digest, marks, person in store.sql.execute("SELECT * FROM forgotten_names"):
            self._names[digest].append((marks.split(","), person))

    def person(self, name: str | None, show: str | None = None) -> str | None:
        """What the forgotten person of this name is known by, if there is one."""
        if not (self._names and name) or self._directory.person(name, show) in self._living.people:
            return None
        for each in {scoped(name, show), scoped(undecorated(name), show)}:
            for marks, person in chain(*(self._names.get(digest, ()) for digest in digests_of(each))):
                if marks_agree(marks, _marks(each)):
                    return str(person)
        return None

    def label(self, label: str, show: str | None) -> str:
        """The label, or a placeholder if it is a forgotten name."""
        return _stand_in(label) if self.person(label, show) else label

    def named_in(self, version: Version, speakers: Sequence[Attribution]) -> set[int]:
        """The places of the speech that has a forgotten name, be it only as a guess."""
        show, turns = version.recording.show, version.recording.turns
        roles, written = labels_with_roles(turns), written_names(version.recording, self._directory)
        labels = {
            it for it, name in written.items() if self.person(name, show) or self.person(roles[it][1], show)
        }
        names = {name for name in {each.name for each in speakers} if self.person(name, show)}
        return {
            place
            for place, (turn, (name, record, refused)) in enumerate(zip(turns, speakers, strict=True))
            if name in names
            or (turn.speaker in labels and not (record or any(self.person(each, show) for each in refused)))
        }

    def erase(self, version: Version) -> Version:
        """The version without their speech, their names and the decisions that name them."""
        if not self._names:
            return version
        show, turns = version.recording.show, version.recording.turns
        speakers = version.attribute(self._directory)
        gone = self.named_in(version, speakers) | self._heard_in(version, speakers)
        labels = {label: self.label(label, show) for label in version.recording.labels}
        names = {name: None if self.person(name, show) else name for name in set(version.written)}
        muted = {turns[place].speaker for place in gone}  # its voice is partly theirs
        kept = [replace(turn, speaker=labels.get(turn.speaker or "")) for turn in turns]
        for place in gone:
            kept[place] = Turn(None, "", turns[place].start, turns[place].end)
        heard = [it._replace(label=labels[it.label]) for it in version.voices if it.label not in muted]
        written = [None if place in gone else names[name] for place, name in enumerate(version.written)]
        records = self._without_theirs(version.records, show)
        return replace(
            version.with_recording(turns=tuple(kept)), written=written, records=records, voices=heard
        )

    def _without_theirs(self, records: Sequence[Record], show: str | None) -> list[Record]:
        """A name that theirs had overruled is undone, or it would hold again once theirs is gone."""
        kept, overruled = [], set[int]()
        for record in reversed(records):
            is_naming = bool(record.places) and not (record.undone or record.ruled_out)
            if self.person(record.name, show):
                overruled.update(record.places if is_naming else ())
                continue
            undone = time_after(record.made) if is_naming and overruled.issuperset(record.places) else None
            kept.append(replace(record, label=self.label(record.label, show), undone=undone or record.undone))
        return kept[::-1]

    def _heard_in(self, version: Version, speakers: Sequence[Attribution]) -> set[int]:
        """Their speech, where it has no name, or is in its own recording under the label that it had."""
        speech, sql = version.speech, self._store.sql
        labels = {_stand_in(label): label for label in speech.label_places}
        query = "SELECT fingerprint, turn, label FROM forgotten_speech WHERE recording = ?"
        own = sql.execute(query, [version.number]).fetchall()
        is_old = any(label is None for *_, label in own)  # up to schema 6 the label was not kept
        doubtful = {place for place, each in enumerate(speakers) if is_old or not each.name}
        doubtful.update(*(speech.label_places[labels[label]] for *_, label in own if label in labels))
        if not (doubtful := {place for place in doubtful if speech.recording.turns[place].text}):
            return set()
        found = quoting(speech, self._runs)
        for mark, turn, label in own:
            found.update(speech.find(Fingerprint.parse(mark), labels.get(label), turn))
        for (mark,) in sql.execute("SELECT fingerprint FROM forgotten_labels"):
            alike = [each for each, its in speech.labels.items() if its.matches(Fingerprint.parse(mark))]
            found.update(*(speech.label_places[each] for each in alike))
        return doubtful & found

    def _runs(self, hashes: list[int]) -> Iterator[Run]:
        query = "SELECT hash, turn, place, length FROM json_each(?) JOIN forgotten_runs ON hash = value"
        return map(Run._make, self._store.sql.execute(query, [orjson.dumps(hashes).decode()]))


def digests_of(name: str) -> list[str]:
    """Today's first. Up to schema 6, a name was known by its letters alone, in any show."""
    letters = [letters_of(each(bare(name))) for each in (person_key, display_name)]
    return [_digest(each) for each in ("|".join(key_of(name)), *letters)]


def _marks(name: str) -> list[str]:
    return [mark and _digest(mark + key_of(name)[0])[:8] for mark in spelling_of(bare(name)).marks]


def _stand_in(label: str) -> str:
    return f"SPEAKER_{int(_digest(letters_of(person_key(label)))[:6], 16)}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
