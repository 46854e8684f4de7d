"""Taking a person out of the store for good."""

from collections import defaultdict
from collections.abc import Collection

import orjson

from wordprint.archive import biographies, history, people, recordings, traces
from wordprint.archive.aliases import Aliases
from wordprint.archive.attribution import as_filed, attribute
from wordprint.archive.fingerprints import Speech
from wordprint.archive.forgotten import digest_of, is_forgotten, stand_in
from wordprint.archive.standing import standing_of
from wordprint.archive.store import Store
from wordprint.errors import WordprintError
from wordprint.transcripts.labels import is_placeholder, person_key


def find(store: Store, name: str) -> people.Person:
    """One of the archive's people, or else a name that only a guess, an alias or the history holds."""
    try:
        return people.find(store, name)
    except WordprintError:
        aliases = Aliases.kept_in(store)
        key = person_key(aliases.resolve(name))
        query = """
            SELECT name FROM aliases UNION ALL SELECT name FROM decisions
            UNION ALL SELECT label FROM decisions UNION ALL SELECT DISTINCT label FROM turns
        """
        held = (each for (each,) in store.sql.execute(query) if each and not is_placeholder(each))
        if not (spelling := next((each for each in held if person_key(each) == key), None)):
            if is_forgotten(store, name):  # an interrupted run may have left the index and clusters behind
                return people.Person(name, 0, None, [], False)
            raise
        others = aliases.of(spelling)
        guessed = _guessed_labels(store, {key, *map(person_key, others)})
        return people.Person(spelling, len(guessed), None, others, False)


def forget(store: Store, name: str) -> people.Person:
    """Delete their speech, biography and aliases, the decisions about them, and everything fitted."""
    person = find(store, name)
    spellings = [person.name, *person.aliases]
    keys, tombstone = set(map(person_key, spellings)), digest_of(person.name)
    store.sql.executemany(
        "INSERT OR IGNORE INTO forgotten VALUES (?, ?)",
        [(digest_of(each), tombstone) for each in [*spellings, *_own_title(store, person.name)]],
    )

    theirs = _guessed_labels(store, keys)
    query = "SELECT recording, label FROM speakers WHERE person = ?"
    for number, label in store.sql.execute(query, [person_key(person.name)]):
        theirs[number].add(label)
    for number, labels in theirs.items():
        _erase_speech(store, number, labels, tombstone)
    touched = {*theirs, *_erase_unattributed(store)}
    store.sql.executemany("DELETE FROM aliases WHERE key = ?", [[key] for key in keys])
    touched |= _erase_name(store, keys)
    for spelling in spellings:
        biographies.remove(store, spelling)
    _erase_lookups(store, keys)
    store.sql.execute("DELETE FROM fitted")

    known = Aliases.kept_in(store)
    for number in touched:
        attribute(store, number, known)
        words = recordings.word_count(as_filed(store, number))
        store.sql.execute("UPDATE recordings SET words = ? WHERE number = ?", [words, number])
        recordings.release(store, number)
    return person


def allow(store: Store, name: str) -> None:
    """Let the archive learn a forgotten person again."""
    row = store.sql.execute("SELECT person FROM forgotten WHERE digest = ?", [digest_of(name)]).fetchone()
    if not row:
        raise WordprintError(f"Nobody called “{name}” was forgotten: check the spelling.")
    # Their files must not pass for unchanged.
    store.sql.execute("UPDATE recordings SET digest = ? WHERE sketch NOT NULL", [recordings.OUTDATED])
    for table in ("forgotten", "forgotten_speech", *traces.TABLES):
        store.sql.execute(f"DELETE FROM {table} WHERE person = ?", row)


def _own_title(store: Store, name: str) -> list[str]:
    """A dump would bring their biography back under its title, if that is not a name that the archive has."""
    biography = biographies.of_person(store, name)
    if not (biography and (title := biography.title)) or is_placeholder(title):
        return []
    known = {person_key(each) for person in people.everyone(store) for each in (person.name, *person.aliases)}
    is_known = not known.isdisjoint(map(person_key, (title, title.partition("(")[0])))
    return [] if is_known or len(biographies.with_title(store, title)) > 1 else [title]


def _guessed_labels(store: Store, keys: set[str]) -> defaultdict[int, set[str]]:
    """By recording, the labels that bear their name only as a guess, which no decision has refuted."""
    query = """
        SELECT DISTINCT recording, label, role FROM turns WHERE label NOT NULL
        AND (recording, label) NOT IN (SELECT recording, label FROM written)
    """
    aliases, guessed = Aliases.kept_in(store), defaultdict(set)
    for number, label, role in store.sql.execute(query).fetchall():
        if person_key(aliases.resolve(label, role)) in keys:
            records, speech = history.in_force(store, number, aliases), Speech(as_filed(store, number))
            standing = standing_of(records, speech, lambda *_: True)
            refused = map(person_key, standing.ruled_out.get(label, ()))
            if label not in standing.names and keys.isdisjoint(refused):
                guessed[number].add(label)
    return guessed


def _erase_speech(store: Store, number: int, labels: set[str], tombstone: str) -> None:
    """Empty their turns, and keep what it takes to know those turns again."""
    speech = Speech(as_filed(store, number))
    rows = store.sql.execute("SELECT place, label, moved_to FROM turns WHERE recording = ?", [number])
    theirs = {place: moved_to for place, label, moved_to in rows if (moved_to or label) in labels}
    moved = {speech.turn_numbers[place] for place, moved_to in theirs.items() if moved_to}
    passages = [speech.labels[label] for label in labels if label in speech.labels]
    marks = [(passage.fingerprint, 0) for passage in passages]
    marks += [(speech.turn(turn).fingerprint, turn) for turn in moved]
    store.sql.executemany(
        "REPLACE INTO forgotten_speech VALUES (?, ?, ?, ?)", [(number, *mark, tombstone) for mark in marks]
    )
    turns = {speech.turn_numbers[place] for place in theirs}
    traces.keep(store, passages, (speech.turns[turn] for turn in turns), tombstone)
    for mark in marks:
        _retire(store, number, *mark, before=history.now(store))
    store.sql.executemany(
        "DELETE FROM written WHERE recording = ? AND label = ?", [(number, label) for label in labels]
    )
    _silence(store, number, speech, theirs)


def _erase_unattributed(store: Store) -> set[int]:
    """Another stored recording may have the same speech under a placeholder."""
    query = """
        SELECT recording, place FROM turns WHERE text != ''
        AND (recording, coalesce(moved_to, label, '')) NOT IN (SELECT recording, label FROM speakers)
    """
    unattributed, touched = defaultdict(set), set()
    for number, place in store.sql.execute(query):
        unattributed[number].add(place)
    for number, places in unattributed.items():
        speech = Speech(as_filed(store, number))
        if found := places & traces.found_in(store, speech):
            _silence(store, number, speech, found)
            touched.add(number)
    return touched


def _silence(store: Store, number: int, speech: Speech, places: Collection[int]) -> None:
    recordings.keep_sketch(store, number, speech.recording, replace=False)
    store.sql.executemany(
        "UPDATE turns SET label = NULL, text = '', role = NULL WHERE recording = ? AND place = ?",
        [(number, place) for place in places],
    )
    # The voice of a label that lost a turn to them is partly theirs.
    heard_in = {speech.recording.turns[place].speaker for place in places}
    store.sql.executemany(
        "DELETE FROM voices WHERE recording = ? AND label = ?", [(number, label) for label in heard_in]
    )


def _retire(store: Store, number: int, fingerprint: str, turn: int | None, *, before: str) -> None:
    """Undo the names that their own had overruled, or those would hold again once theirs is gone."""
    earlier = history.records(store, "recording = ? AND undone IS NULL AND made <= ?", number, before)
    time = history.now(store)
    store.sql.executemany(
        "UPDATE decisions SET undone = ? WHERE number = ?",
        [(time, each.number) for each in earlier if not each.ruled_out and each.is_about(fingerprint, turn)],
    )


def _erase_name(store: Store, keys: set[str]) -> set[int]:
    """Their name may also be in decisions, and may label speech that turned out to be someone else's."""
    touched: set[int] = set()
    aliases = Aliases.kept_in(store)
    written = store.sql.execute("SELECT recording, label, role FROM written")
    namesakes = {(number, label) for number, label, role in written if aliases.qualified(label, role)}
    for record in history.records(store):
        if person_key(record.name or "") in keys:
            query = "DELETE FROM decisions WHERE number = ? RETURNING recording"
            [(number,)] = store.sql.execute(query, [record.number])
            if not (record.undone or record.ruled_out):
                _retire(store, number, record.fingerprint, record.turn, before=record.made)
            touched.add(number)
    for table in ("turns", "decisions", "voices"):
        for number, label in store.sql.execute(f"SELECT DISTINCT recording, label FROM {table}").fetchall():
            if label and person_key(label) in keys and (number, label) not in namesakes:
                where = "WHERE recording = ? AND label = ?"
                store.sql.execute(f"UPDATE {table} SET label = ? {where}", [stand_in(label), number, label])
                store.sql.execute(f"DELETE FROM written {where}", [number, label])
                touched.add(number)
    return touched


def _erase_lookups(store: Store, keys: set[str]) -> None:
    for question in biographies.lookups(store):
        if keys.intersection(person_key(part) for part in orjson.loads(question) if part):
            store.sql.execute("DELETE FROM lookups WHERE question = ?", [question])
