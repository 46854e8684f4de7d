"""Who each stored label is: what its file says, overruled by decisions, under today's names."""

from wordprint.archive import history
from wordprint.archive.aliases import Aliases
from wordprint.archive.echoes import echoes_in, still_hold
from wordprint.archive.fingerprints import Speech
from wordprint.archive.standing import Record, Standing, standing_of
from wordprint.archive.store import Store
from wordprint.transcripts import Recording, Turn
from wordprint.transcripts.labels import person_key

_MOVED = "\n"
"""Opens the label of a reassigned turn. No label in a file can."""


def as_filed(store: Store, number: int) -> Recording:
    """A stored recording's turns, with the labels that its file has."""
    query = 'SELECT label, text, start, "end", role FROM turns WHERE recording = ? ORDER BY place'
    return Recording("", tuple(Turn(*row) for row in store.sql.execute(query, [number])))


def attribute(store: Store, number: int, aliases: Aliases, at_hand: Speech | None = None) -> None:
    """Work out a recording's rows in `speakers`, and its reassigned turns.

    Speech that is `at_hand` saves hashing it again, if it is the same as the stored.
    """
    written = store.sql.execute(
        "SELECT label, role, since FROM written WHERE recording = ?", [number]
    ).fetchall()
    since = {label: time for label, _, time in written}
    echoes: dict[str, list[Record]] = {}

    def follows(record: Record, label: str) -> bool:
        """A name that was written into the file after a decision is the later word, unless it is an echo."""
        return label in echoes or record.made >= since.get(label, "")

    standing, moves = Standing(), []
    records = history.in_force(store, number, aliases)
    if history.exists(store, number):
        stored = as_filed(store, number)
        speech = at_hand if at_hand and at_hand.recording.turns == stored.turns else Speech(stored)
        echoes = echoes_in(store, number, speech, aliases)
        standing = standing_of(records, speech, follows)
        moves = [
            (_MOVED + (standing.turns[turn] or ""), number, place)
            for place, turn in enumerate(speech.turn_numbers)
            if turn in standing.turns
        ]
    names = {
        label: name
        for label, role, _ in written
        if still_hold(echoes.get(label, ()), records)
        if person_key(name := aliases.resolve(label, role))
        not in map(person_key, standing.ruled_out.get(label, ()))
    }
    people = names | standing.names | {_MOVED + name: name for name in standing.turns.values() if name}

    store.sql.execute("UPDATE turns SET moved_to = NULL WHERE recording = ? AND moved_to NOT NULL", [number])
    store.sql.executemany("UPDATE turns SET moved_to = ? WHERE recording = ? AND place = ?", moves)
    store.sql.execute("DELETE FROM speakers WHERE recording = ?", [number])
    store.sql.executemany(
        "INSERT INTO speakers (recording, label, person, name) VALUES (?, ?, ?, ?)",
        [(number, label, person_key(name), name) for label, name in people.items() if name],
    )
