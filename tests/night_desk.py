"""Shortcuts for the tests of decisions, people and the page."""

from dataclasses import replace
from pathlib import Path

from tests.shows import NEW_EPISODE, NIGHT_DESK
from wordprint import Archive, ReadOptions, read

INPUTS = Path(__file__).parent / "archive" / "inputs"
HOSTS = {"SPEAKER_00": "Ada Okafor", "SPEAKER_01": "Tomas Lindqvist"}


def night_desk(folder):
    archive = Archive(folder)
    archive.index(read(NIGHT_DESK))
    return archive


def weather():
    [recording] = read(NEW_EPISODE)
    return recording


def relabelled(recording, **labels):
    turns = (replace(turn, speaker=labels.get(turn.speaker, turn.speaker)) for turn in recording.turns)
    return replace(recording, turns=tuple(turns))


def answers(archive, recording, options=None):
    return {answer.label: answer for answer in archive.identify([recording], options)}


def confirmed(archive, recording):
    return {label: a.name for label, a in answers(archive, recording).items() if a.status == "confirmed"}


def words_of(archive, name):
    return sum(appearance.words for appearance in archive.people.appearances(name))


def traces(folder, *texts):
    """The files that hold any of the texts, as SQLite or NumPy would write them."""
    wanted = [text.lower().encode(encoding) for text in texts for encoding in ("utf-8", "utf-32-le")]
    contents = {file: file.read_bytes().lower() for file in folder.rglob("*") if file.is_file()}
    return [file.name for file, content in contents.items() if any(each in content for each in wanted)]


def speech(archive):
    """For each person, the number of their words in each recording."""
    people = archive.status().people
    return {
        name: {each.recording: each.words for each in archive.people.appearances(name)} for name in people
    }


def saved(path, text, **options):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return read(path, options=ReadOptions(**options))
