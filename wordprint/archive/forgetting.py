"""Taking a person out of the store for good."""

import orjson

from wordprint.archive import biographies, history, people, recordings
from wordprint.archive.aliases import Aliases
from wordprint.archive.attribution import as_filed, attribute
from wordprint.archive.fingerprints import Speech
from wordprint.archive.forgotten import digest_of, is_forgotten, stand_in
from wordprint.archive.store import Store
from wordprint.errors import WordprintError
from wordprint.transcripts.labels import person_key


def forget(store: Store, name: str) -> people.Person:
    """Delete their speech, biography and aliases, the decisions about them, and everything fitted."""
    person = people.find(store, name)
    spellings = [person.name, *person.aliases]
    keys, tombstone = set(map(person_key, spellings)), digest_of(person.name)
    store.sql.executemany(
        "REPLACE INTO forgotten VALUES (?, ?)", [(digest_of(s), tombstone) for s in spellings]
    )

    query = "SELECT DISTINCT recording FROM speakers WHERE person = ?"
    touched = {number for (number,) in store.sql.execute(query, [person_key(person.name)])}
    for number in touched:
        _erase_speech(store, number, person_key(person.name), tombstone)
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


def keep_out(store: Store) -> None:
    """A file of biographies may hold a forgotten person's again."""
    if store.sql.execute("SELECT 1 FROM forgotten").fetchone():
        for (name,) in store.sql.execute("SELECT name FROM biographies").fetchall():
            if is_forgotten(store, name):
                biographies.remove(store, name)


def allow(store: Store, name: str) -> None:
    """Let the archive learn a forgotten person again."""
    row = store.sql.execute("SELECT person FROM forgotten WHERE digest = ?", [digest_of(name)]).fetchone()
    if not row:
        raise WordprintError(f"Nobody called “{name}” was forgotten: check the spelling.")
    # Their files must not pass for unchanged.
    store.sql.execute("UPDATE recordings SET digest = ? WHERE sketch NOT NULL", [recordings.OUTDATED])
    store.sql.execute("DELETE FROM forgotten_speech WHERE person = ?", row)
    store.sql.execute("DELETE FROM forgotten WHERE person = ?", row)


def _erase_speech(store: Store, number: int, key: str, tombstone: str) -> None:
    """Empty their turns, and keep what it takes to know those turns again."""
    speech = Speech(as_filed(store, number))
    recordings.keep_sketch(store, number, speech.recording, replace=False)
    query = "SELECT label FROM speakers WHERE recording = ? AND person = ?"
    labels = {label for (label,) in store.sql.execute(query, [number, key])}
    rows = store.sql.execute("SELECT place, label, moved_to FROM turns WHERE recording = ?", [number])
    theirs = {place: moved_to for place, label, moved_to in rows if (moved_to or label) in labels}
    moved = {speech.turn_numbers[place] for place, moved_to in theirs.items() if moved_to}
    marks = [(speech.labels[label].fingerprint, 0) for label in labels if label in speech.labels]
    marks += [(speech.turn(turn).fingerprint, turn) for turn in moved]
    store.sql.executemany(
        "REPLACE INTO forgotten_speech VALUES (?, ?, ?, ?)", [(number, *mark, tombstone) for mark in marks]
    )
    store.sql.executemany(
        "UPDATE turns SET label = NULL, text = '', role = NULL WHERE recording = ? AND place = ?",
        [(number, place) for place in theirs],
    )
    store.sql.executemany(
        "DELETE FROM written WHERE recording = ? AND label = ?", [(number, label) for label in labels]
    )
    # The voice of a label that lost a turn to them is partly theirs.
    heard_in = {speech.recording.turns[place].speaker for place in theirs}
    store.sql.executemany(
        "DELETE FROM voices WHERE recording = ? AND label = ?", [(number, label) for label in heard_in]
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
            touched.update(*store.sql.execute(query, [record.number]))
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
