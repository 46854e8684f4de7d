"""Small invented recordings for the tests."""

import datetime
import itertools
import random
from dataclasses import replace
from pathlib import Path

from wordprint import Recording, Turn

EXAMPLES = Path(__file__).parents[1] / "examples"
NIGHT_DESK = EXAMPLES / "night-desk"
NEW_EPISODE = EXAMPLES / "2024-03-22-weather.srt"


def talk(*lines, id="talk", **details):
    """A recording from lines of `Label: text`."""
    return Recording(id, tuple(Turn(*line.split(": ", 1)) for line in lines), **details)


def anonymous(recording):
    """The recording with placeholders, and the person behind each."""
    labels = {name: f"SPEAKER_{number:02d}" for number, name in enumerate(recording.labels)}
    turns = tuple(replace(turn, speaker=labels[turn.speaker]) for turn in recording.turns)
    return replace(recording, turns=turns), {label: name for name, label in labels.items()}


_SYLLABLES = ["ka", "lo", "mi", "tu", "re", "sa", "no", "vi", "pe", "du", "ga", "zo"]
_WORDS = ["".join(parts) for parts in itertools.product(_SYLLABLES, repeat=3)]
HOST = "Orsolya Brandt"
REGULARS = ["Ilmari Quist", "Wenna Trevik", "Jorund Haske", "Yseult Marrow", "Casimir Fenn", "Edda Lorrin"]


def speech(person, length, rng):
    """Words of an invented language, of which each person has their favourites."""
    favourites = random.Random(person).sample(_WORDS[:600], 25)
    words = [rng.choice(favourites if rng.random() < 0.2 else _WORDS[:600]) for _ in range(length)]
    return " ".join(words).capitalize() + "."


def interview(host, number):
    """Label A is the host, who asks, and B a guest who never returns. No name is said."""
    rng, people = random.Random(900 + number), {"A": host, "B": f"guest {number}"}
    sizes, marks = {"A": 120, "B": 280}, {"A": "?", "B": "."}
    lines = (f"{it}: {speech(people[it], sizes[it], rng)[:-1]}{marks[it]}" for it in "AB" * 10)
    return talk(*lines, id=f"interview-{number:02}")


def invented_name(rng):
    return " ".join(
        "".join(rng.choices("bdfghjklmnprstvz", k=1) + rng.choices(_WORDS[600:])).title() for _ in "12"
    )


def episode(number, guests=None):
    """In this language `zumba ferro X` hands over to X, and `olvi trask X` speaks of someone absent."""
    rng = random.Random(number)
    guests = guests or [*rng.sample(REGULARS, 2), invented_name(rng)]
    turns, clock = [], 0.0
    for guest in rng.sample(guests, len(guests)):
        for cue, name, speaker in (
            ("Olvi trask", invented_name(rng), rng.choice(guests)),
            ("Zumba ferro", guest, guest),
        ):
            for person, text in (
                (HOST, f"{speech(HOST, 25, rng)} {cue} {name}."),
                (speaker, speech(speaker, 60, rng)),
            ):
                role = "anchor" if person == HOST else "guest"
                turns.append(Turn(person, text, clock, clock := clock + len(text.split()) / 2, role))
    day = datetime.date(2024, 1, 1) + datetime.timedelta(number)
    return Recording(f"ep-{number}", tuple(turns), "Panel", day)
