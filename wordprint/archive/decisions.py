"""Making and undoing decisions. The caller holds a transaction."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from wordprint.archive import recordings, voices
from wordprint.archive.carrying import carry
from wordprint.archive.directory import Directory
from wordprint.archive.identity import located
from wordprint.archive.indexing import Importer, is_renamed
from wordprint.archive.people import checked_name
from wordprint.archive.store import Store
from wordprint.archive.versions import OUTDATED, Decision, Record, Version, time_after
from wordprint.errors import WordprintError
from wordprint.transcripts import Recording
from wordprint.transcripts.labels import display_name, letters_of, person_key
from wordprint.transcripts.matching import Speech
from wordprint.transcripts.namesakes import bare, key_of, scoped, unscoped


def make(store: Store, decided: Iterable[tuple[Recording, Sequence[Decision]]]) -> list[Record]:
    """Record some decisions as one step, and give their speech to the people named.

    The last step again is no new step, or it would take two `undo`s to take back a command that was rerun.
    """
    importer, made, last = Importer(store), _now(store), last_step(store)
    for recording, decisions in decided:
        if decisions:
            _decide(importer, located(recording), decisions, made)
    step = recordings.history(store, "made = ?", made)
    if len(step) == len(last) and all(
        replace(new, number=old.number, made=old.made) == old for new, old in zip(step, last, strict=True)
    ):
        store.sql.execute("DELETE FROM decisions WHERE made = ?", [made])
        return last
    return step


def last_step(store: Store) -> list[Record]:
    latest = "SELECT max(made) FROM decisions WHERE undone IS NULL"
    return recordings.history(store, f"undone IS NULL AND made = ({latest})")


def undo(store: Store, numbers: Iterable[int]) -> list[Record]:
    """Take decisions back. What each had overruled holds again."""
    time, undone, directory = _now(store), [], Directory.kept_in(store)
    for number in dict.fromkeys(numbers):
        if not (found := recordings.history(store, "decisions.number = ? AND undone IS NULL", str(number))):
            raise WordprintError(f"No decision {number} is in force: `wordprint history` lists them.")
        store.sql.execute("UPDATE decisions SET undone = ? WHERE number = ?", [time, number])
        undone.append(replace(found[0], undone=time))
    touched = "number IN (SELECT recording FROM decisions WHERE undone = ?)"
    for version in recordings.load_all(store, touched, time):
        recordings.save(store, version, directory)
    return undone


def checked_against(speech: Speech, decision: Decision) -> Decision:
    """The decision with its label and name as they are kept. This needs no archive."""
    recording, name, labels = speech.recording, decision.name, list(speech.label_places)
    typed = letters_of(display_name(label := decision.label))
    alike = [label] if label in labels else [it for it in labels if letters_of(display_name(it)) == typed]
    if len(alike) != 1:
        raise WordprintError(f"{recording.id} has no label “{label}”: its labels are {', '.join(labels)}.")
    [label] = alike
    if decision.turn is not None:
        if decision.ruled_out:
            raise WordprintError("A turn cannot be ruled out: give it to a person, or to nobody.")
        own = list(dict.fromkeys(speech.turn_numbers[place] for place in speech.label_places[label]))
        if decision.turn not in own:
            raise WordprintError(
                f"Turn {decision.turn} of {recording.id} is not one of {label}'s: "
                f"those are {', '.join(map(str, own[:20]))}{' and more' * (len(own) > 20)}."
            )
    if name is not None or decision.ruled_out:
        name = checked_name(name or "")
    return Decision(label, name, decision.ruled_out, decision.turn)


def _decide(importer: Importer, speech: Speech, decisions: Sequence[Decision], made: str) -> None:
    old, directory = importer.finder.find(speech), importer.directory
    new = importer.tombstones.erase(carry(old, speech, directory))
    show, records = new.recording.show, []
    for each in (checked_against(speech, decision) for decision in decisions):
        label, name = importer.tombstones.label(each.label, show), _spelled(importer, each.name, show)
        places = speech.turn_places[each.turn] if each.turn else speech.label_places[each.label]
        records.append(Record.of(replace(each, label=label, name=name), speech, places, made))
    if old and old.written:
        back = carry(Version(speech, new.written, records, new.voices), old.speech, directory, by_label=False)
        if not _should_replace(old, new, records, back):
            kept = new.recording if is_renamed(old.recording, new.recording) else old.recording
            kept = replace(kept, turns=old.recording.turns, show=show, date=new.recording.date)
            heard = voices.placed([*old.voices, *back.voices], kept)
            new, records = replace(old, speech=old.speech.of(kept), voices=heard), [*back.records]
        elif any(old.written):
            new = replace(new, digest=OUTDATED)  # its names have not been indexed
    importer.save(replace(new, records=[*new.records, *records]), old)


def _should_replace(old: Version, new: Version, records: Sequence[Record], back: Version) -> bool:
    """Whether to keep the transcript that is being decided about. It must cost no name and no decision."""
    if set(old.written) - {None, *new.written} or any(
        before.places and not now.places for before, now in zip(old.in_force, new.in_force, strict=False)
    ):
        return False
    return not any(old.written) or any(
        2 * old.speech.length(there.places) < new.speech.length(here.places)
        for here, there in zip(records, back.records, strict=True)
    )


def _spelled(importer: Importer, name: str | None, show: str | None) -> str | None:
    """A known name as the archive spells it, if it was typed without care for case or show."""
    if importer.tombstones.person(name, show):
        raise WordprintError(
            f"{name} was forgotten. For a namesake, write “{name} (something that sets them apart)”; "
            "to learn them again, run `wordprint people allow`."
        )
    if not (name and (known := importer.directory.spelling(name, show))):
        return name
    if name.islower() or name.isupper():
        person = bare(importer.directory.resolve(known))
        name = person if person_key(person) == key_of(known)[0] else display_name(bare(known))
    return name if key_of(scoped(name, show)) == key_of(known) else scoped(name, unscoped(known)[1])


def _now(store: Store) -> str:
    [(latest,)] = store.sql.execute("SELECT max(made) FROM decisions")
    return time_after(latest)
