"""Keeping forgotten people out. The store knows their names and their speech only by hashes."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain

import orjson

from wordprint.archive.directory import Directory, key_of, scoped, unscoped
from wordprint.archive.store import Store
from wordprint.archive.versions import Attribution, Record, Version, time_after
from wordprint.transcripts import Turn
from wordprint.transcripts.labels import (
    display_name,
    is_placeholder,
    letters_of,
    marks_agree,
    person_key,
    spelling_of,
    undecorated,
)
from wordprint.transcripts.matching import Fingerprint, Speech
from wordprint.transcripts.roles import labels_with_roles

TABLES = "forgotten_names", "forgotten_labels", "forgotten_runs"
"""The last column of each says whose the row is."""
_RUN = 5
_FEWEST_RUNS = 3
_MOST_RUNS = 12
_DISTINCTIVE_WORDS = _RUN * _FEWEST_RUNS
"""Anyone might say something shorter."""
_LEAST_KEPT = 0.5
_DRIFT = 0.1
"""How far corrections may shift a run, as a share of its turn."""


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
        if fingerprint.length >= _DISTINCTIVE_WORDS and not number:
            store.sql.execute("REPLACE INTO forgotten_labels VALUES (?, ?)", [str(fingerprint), person])
        elif fingerprint.length >= _DISTINCTIVE_WORDS:
            words = [word for place in own for word in speech.words[place]]
            whole = _hash(words), len(words), person
            runs = [(_hash(words[at : at + _RUN]), at, *whole) for at in _run_starts(len(words))]
            store.sql.executemany("REPLACE INTO forgotten_runs VALUES (?1, ?3, ?2, ?4, ?5)", runs)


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
        labels = {
            label
            for label, (role, whole) in labels_with_roles(turns).items()
            if not is_placeholder(label) and not (role and self._living.person(whole, show))
            if self.person(label, show) or self.person(whole, show)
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
        kept = tuple(
            Turn(None, "", turn.start, turn.end)
            if place in gone
            else replace(turn, speaker=labels.get(turn.speaker or ""))
            for place, turn in enumerate(turns)
        )
        return replace(
            version,
            speech=version.speech.of(replace(version.recording, turns=kept)),
            written=[None if place in gone else names[name] for place, name in enumerate(version.written)],
            records=self._without_theirs(version.records, gone, show),
            voices=[
                each._replace(label=labels[each.label]) for each in version.voices if each.label not in muted
            ],
        )

    def _without_theirs(self, records: Sequence[Record], gone: set[int], show: str | None) -> list[Record]:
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
        marked = [speech.label_places[labels[label]] for *_, label in own if label in labels]
        open_ = {
            place for place, each in enumerate(speakers) if not each.name or any(not row[2] for row in own)
        }
        if not (open_ := {place for place in open_.union(*marked) if speech.recording.turns[place].text}):
            return set()
        found = {
            p
            for mark, turn, label in own
            for p in speech.find(Fingerprint.parse(mark), labels.get(label), turn)
        }
        for (mark,) in sql.execute("SELECT fingerprint FROM forgotten_labels"):
            alike = [each for each, its in speech.labels.items() if its.matches(Fingerprint.parse(mark))]
            found.update(*(speech.label_places[each] for each in alike))
        return open_ & (found | self._turns_in(speech))

    def _turns_in(self, speech: Speech) -> set[int]:
        """The segments that hold a forgotten turn. It never reaches into a turn in which no run was seen."""
        places = [place for place, own in enumerate(speech.words) for _ in own]
        edges, found = [0, *accumulate(map(len, speech.words))], set()
        for start, end, seen in self._spans([*chain(*speech.words)]):
            turns = {speech.turn_numbers[places[at + _RUN // 2]] for at in seen}
            for place in set(places[max(start, 0) : end]):
                shared = min(end, edges[place + 1]) - max(start, edges[place])
                if speech.turn_numbers[place] in turns and 2 * shared >= min(
                    len(speech.words[place]), end - start
                ):
                    found.add(place)
        return found

    def _spans(self, words: Sequence[str]) -> Iterator[tuple[int, int, Iterable[int]]]:
        """Where at least half of the runs of a forgotten turn are, at about their old distances."""
        positions = defaultdict(list)
        for at in range(len(words) - _RUN + 1):
            positions[_hash(words[at : at + _RUN])].append(at)
        query = "SELECT hash, turn, place, length FROM json_each(?) JOIN forgotten_runs ON hash = value"
        sightings: dict[tuple[int, int], list[tuple[int, int, int]]] = defaultdict(list)
        for run, turn, place, length in self._store.sql.execute(query, [orjson.dumps([*positions]).decode()]):
            sightings[turn, length] += [(at - place, run, at) for at in positions[run]]
        for (_, length), seen in sightings.items():
            needed = max(_FEWEST_RUNS, _LEAST_KEPT * len(_run_starts(length)))
            seen.sort()
            for first, (start, *_) in enumerate(seen):
                near = [
                    each for each in seen[first : first + _MOST_RUNS] if each[0] - start <= _DRIFT * length
                ]
                if len({run for _, run, _ in near}) >= needed:
                    yield start, near[-1][0] + length, [at for *_, at in near]


def digests_of(name: str) -> list[str]:
    """Today's first. Up to schema 6, a name was known by its letters alone, in any show."""
    bare = unscoped(name)[0]
    return [
        *map(_digest, ["|".join(key_of(name)), letters_of(person_key(bare)), letters_of(display_name(bare))])
    ]


def _marks(name: str) -> list[str]:
    return [mark and _digest(mark + key_of(name)[0])[:8] for mark in spelling_of(unscoped(name)[0]).marks]


def _stand_in(label: str) -> str:
    return f"SPEAKER_{int(_digest(letters_of(person_key(label)))[:6], 16)}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _run_starts(length: int) -> list[int]:
    """Runs never overlap, so that their hashes cannot be chained back into the text."""
    count = min(_MOST_RUNS, length // _RUN)
    return [number * length // count for number in range(count)]


def _hash(words: Sequence[str]) -> int:
    return zlib.crc32(" ".join(words).encode())
