"""Making a version agree with speakers that were given beside it, as in an export that someone edited."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from wordprint.archive.directory import Directory
from wordprint.archive.versions import Decision, Record, Version, time_after


def with_speakers(
    version: Version,
    speakers: Sequence[str | None],
    directory: Directory,
    is_same: Callable[[str, str], bool],
) -> Version:
    """A speaker who contradicts a decision becomes a new decision, and any other a written name."""
    speech, written, found = version.speech, list(version.written), version.attribute(directory)
    edits: dict[tuple[int, str | None], list[int]] = defaultdict(list)
    for place, (speaker, (name, record, refused)) in enumerate(zip(speakers, found, strict=True)):
        is_edited = not is_same(name, speaker) if name and speaker else name != speaker
        if is_edited and (record or (speaker and any(is_same(each, speaker) for each in refused))):
            if speech.recording.turns[place].speaker:
                edits[id(record), speaker].append(place)
        elif is_edited:
            written[place] = speaker
    # The same export must give the same decisions each time, so the clock has no part in them.
    made = time_after(max((record.made for record in version.records), default=None), now=False)
    sizes, records = Counter(id(each.record) for each in found), list(version.records)
    for (overruled, name), places in edits.items():
        if (record := found[places[0]].record) and len(places) == sizes[overruled]:
            records.append(replace(record, name=name, made=made, number=0))
            continue
        for turn in dict.fromkeys(speech.turn_numbers[place] for place in places):
            own = [place for place in speech.turn_places[turn] if place in places]
            decision = Decision(speech.recording.turns[own[0]].speaker or "", name, turn=turn)
            records.append(Record.of(decision, speech, own, made))
    return replace(version, written=written, records=records)
