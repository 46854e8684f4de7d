"""Speakers that were edited in an export, where they contradict the decisions that came with it."""

from collections.abc import Collection

from wordprint.archive import decisions, history
from wordprint.archive.aliases import Aliases
from wordprint.archive.attribution import as_filed
from wordprint.archive.echoes import echoes_in
from wordprint.archive.fingerprints import Speech
from wordprint.archive.standing import Decision, Record, last_word
from wordprint.archive.store import Store
from wordprint.transcripts.labels import person_key

_NEARLY_ALL = 0.7
"""Less than all: the triples that spanned two turns change when labels are merged."""


def decide_as_edited(store: Store, number: int, exported: Collection[str]) -> None:
    """Make each such edit a decision, so that `identify` agrees with the archive and `undo` takes it back.

    `exported` has the times of the export's decisions: it says nothing against those made since.
    """
    aliases, speech = Aliases.kept_in(store), Speech(as_filed(store, number))
    in_force, made = history.in_force(store, number, aliases), history.now(store)
    echoes = echoes_in(store, number, speech, aliases)
    rows = store.sql.execute("SELECT label, role FROM written WHERE recording = ?", [number])
    names = {label: aliases.resolve(label, role) for label, role in rows}
    for record in in_force:
        if record.made not in exported or last_word(record, in_force) != record:
            continue
        label = _label_of(record, speech)
        if label is None or label in echoes:
            continue
        is_same = person_key(names.get(label, "")) == person_key(record.name or "")
        if is_same == record.ruled_out:
            edit = Decision(record.label, names.get(label), turn=record.turn)
            decisions.insert(store, number, edit, record.fingerprint, made)
            store.sql.execute(
                "UPDATE written SET since = ? WHERE recording = ? AND label = ?",
                [history.now(store), number, label],
            )


def _label_of(record: Record, speech: Speech) -> str | None:
    """The one label that has the decision's speech. It may have been merged with another."""
    if record.turn and (turn := speech.turn_holding(record.fingerprint, record.turn)):
        return speech.turns[turn].speaker
    labels = [label for label, own in speech.labels.items() if own.includes(record.fingerprint, _NEARLY_ALL)]
    return labels[0] if len(labels) == 1 else None
