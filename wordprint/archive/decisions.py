"""Making and undoing decisions. The caller holds a transaction."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from wordprint.archive import aliases, history, identity, recordings
from wordprint.archive.aliases import Aliases
from wordprint.archive.attribution import attribute
from wordprint.archive.fingerprints import Speech
from wordprint.archive.forgotten import is_forgotten
from wordprint.archive.people import checked_name
from wordprint.archive.standing import Decision, Record
from wordprint.archive.store import Store
from wordprint.errors import WordprintError
from wordprint.transcripts import Recording
from wordprint.transcripts.labels import person_key
from wordprint.transcripts.roles import name_and_note


def make(store: Store, decided: Iterable[tuple[Recording, Sequence[Decision]]]) -> list[Record]:
    """Record some decisions as one step, and give their speech to the people named.

    The last step again is no new step, or it would take two `undo`s to take back a command that was rerun.
    """
    made, known, last = history.now(store), Aliases.kept_in(store), last_step(store)
    for recording, decisions in decided:
        speech = Speech(recording)
        checked = [_allowed(store, checked_against(speech, decision)) for decision in decisions]
        if not checked:
            continue
        identity.refuse_other_speech(store, recording)
        number = recordings.hold(store, recording)
        for each in checked:
            passage = speech.turn(each.turn) if each.turn else speech.labels[each.label]
            insert(store, number, each, passage.fingerprint, made)
            if each.name and name_and_note(each.name)[1] and person_key(each.name) not in known.by_key:
                aliases.put(store, each.name, each.name)
                known = Aliases.kept_in(store)
        attribute(store, number, known, speech)
    step = history.records(store, "made = ?", made)
    if step and _repeats(store, step, last):
        store.sql.execute("DELETE FROM decisions WHERE made = ?", [made])
        return last
    return step


def insert(
    store: Store, number: int, decision: Decision, fingerprint: str, made: str, undone: str | None = None
) -> None:
    store.sql.execute(
        "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        [number, decision.label, decision.name, decision.ruled_out, decision.turn, fingerprint, made, undone],
    )


def last_step(store: Store) -> list[Record]:
    return history.records(
        store, "undone IS NULL AND made = (SELECT max(made) FROM decisions WHERE undone IS NULL)"
    )


def undo(store: Store, numbers: Iterable[int]) -> list[Record]:
    """Take decisions back. What each had overruled holds again."""
    time, undone, touched = history.now(store), [], set()
    for number in dict.fromkeys(numbers):
        found = history.records(store, "decisions.number = ? AND undone IS NULL", str(number))
        if not found:
            raise WordprintError(f"No decision {number} is in force: `wordprint history` lists them.")
        [(recording,)] = store.sql.execute(
            "UPDATE decisions SET undone = ? WHERE number = ? RETURNING recording", [time, number]
        )
        undone.append(replace(found[0], undone=time))
        touched.add(recording)
    known = Aliases.kept_in(store)
    for recording in touched:
        attribute(store, recording, known)
        recordings.release(store, recording)
    return undone


def checked_against(speech: Speech, decision: Decision) -> Decision:
    """The decision with its label and name as they are kept. This needs no archive."""
    recording, name = speech.recording, decision.name
    label = _label(recording, decision.label)
    if decision.turn is not None:
        if decision.ruled_out:
            raise WordprintError("A turn cannot be ruled out: give it to a person, or to nobody.")
        if decision.turn not in speech.turns or speech.turns[decision.turn].speaker != label:
            own = [str(number) for number, turn in speech.turns.items() if turn.speaker == label]
            raise WordprintError(
                f"Turn {decision.turn} of {recording.id} is not one of {label}'s: "
                f"those are {', '.join(own[:20])}{' and more' * (len(own) > 20)}."
            )
    if name is not None or decision.ruled_out:
        name = checked_name(name or "")
    return Decision(label, name, decision.ruled_out, decision.turn)


def _repeats(store: Store, step: Sequence[Record], last: Sequence[Record]) -> bool:
    """Not if a name was written into one of its files since, which only a later decision overrules."""
    if [replace(new, number=old.number, made=old.made) for new, old in zip(step, last, strict=False)] != last:
        return False
    query = "SELECT 1 FROM written JOIN decisions USING (recording) WHERE made = ?1 AND since > ?1"
    return len(step) == len(last) and not store.sql.execute(query, [last[0].made]).fetchone()


def _allowed(store: Store, decision: Decision) -> Decision:
    if (name := decision.name) and is_forgotten(store, name):
        raise WordprintError(
            f"{name} was forgotten. For a namesake, write “{name} (something that sets them apart)”; "
            "to learn them again, run `wordprint people allow`."
        )
    return decision


def _label(recording: Recording, typed: str) -> str:
    labels = recording.labels
    alike = [typed] if typed in labels else [each for each in labels if person_key(each) == person_key(typed)]
    if len(alike) != 1:
        raise WordprintError(f"{recording.id} has no label “{typed}”: its labels are {', '.join(labels)}.")
    return alike[0]
