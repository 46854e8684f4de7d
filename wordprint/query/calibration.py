"""Fitting the cues and the fusion to an archive, on its newest recordings, held out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from typing import TypeVar

import numpy as np

from wordprint.archive import Settings
from wordprint.indexer.catalogue import Catalogue
from wordprint.indexer.counting import CountedRecording
from wordprint.indexer.documents import build_index
from wordprint.indexer.embedded import EmbeddedEngine
from wordprint.indexer.threads import one_thread
from wordprint.parallel import in_parallel, meanwhile
from wordprint.progress import Progress, silent
from wordprint.query.candidates import SOMEONE_ELSE, Candidate
from wordprint.query.case import Case, gather
from wordprint.query.fusion import Fusion, SolvedCase
from wordprint.query.knowledge import Knowledge, shipped
from wordprint.query.names.cues import Lesson
from wordprint.query.names.roster import Link, Roster, spoken
from wordprint.query.network import Schedule
from wordprint.query.scene import Scene
from wordprint.query.trials import Trial, monologues, trials
from wordprint.transcripts.labels import show_key

Item = TypeVar("Item")

HELD_OUT_SHARE = 0.2
FEWEST_RECORDINGS = 25
_LESSON_WORDS = 3_000_000
_TRIAL_WORDS = 1_750_000
"""On held-out podcasts, 2.5 million words did no better, and 1.25 million slightly worse."""
_TRIAL_LABELS = 3000
_FEWEST_STRANGERS = 0.15
_TRIAL_RECORDINGS = 250
_MOST_ROUNDS = 3
_LABELS_FOR_FULL_TRUST = 300
_OWN_SHARE = 0.5
"""Halfway from the shipped weights keeps their caution about input unlike any that was held out."""
_FINE_TUNING = Schedule(epochs=6, rate=0.003, pull=0.5)


def hold_out(counted: Sequence[CountedRecording]) -> tuple[list[CountedRecording], list[CountedRecording]]:
    """The older recordings, and the newest fifth of each show. Shows with only a few count as one."""
    shows = defaultdict(list)
    for place, each in enumerate(counted):
        shows[show_key(each.show)].append(place)
    small = sorted(place for places in shows.values() if len(places) * HELD_OUT_SHARE < 1 for place in places)
    groups = [small, *(places for places in shows.values() if len(places) * HELD_OUT_SHARE >= 1)]
    newest = {place for places in groups for place in places[int(len(places) * (1 - HELD_OUT_SHARE)) :]}
    return (
        [each for place, each in enumerate(counted) if place not in newest],
        [each for place, each in enumerate(counted) if place in newest],
    )


@one_thread()
def calibrate(
    counted: Sequence[CountedRecording],
    settings: Settings,
    progress: Progress = silent,
    without: Collection[str] = (),
    own_share: float = _OWN_SHARE,
) -> Catalogue:
    """The fitted parts for these recordings, or none if they are too few and the shipped ones must serve."""
    counted = [each for each in counted if each.speech]
    if len(counted) < FEWEST_RECORDINGS:
        return Catalogue({})
    older, newest = hold_out(counted)
    chance = np.random.default_rng(0)
    knowledge = Knowledge(EmbeddedEngine(build_index(_with_strangers(older, newest, chance), settings)))
    with meanwhile(partial(knowledge.cues.taught, lessons(older, knowledge, chance, progress))) as cues:
        rehearsals = _rehearsals(newest, knowledge.people.names, chance)
        knowledge.cues = cues()
    solved = solve(rehearsals, knowledge, without, progress)
    # A few labels, however often they are rehearsed, should move the shipped weights only a little.
    trust = min(1, sum(len(each.speech) for each in newest) / _LABELS_FOR_FULL_TRUST)
    start = Fusion.kept_in(shipped())
    fusion = start.towards(
        start.trained(solved, replace(_FINE_TUNING, rate=_FINE_TUNING.rate * trust)), own_share
    )
    return Catalogue({}).with_parts(cues=knowledge.cues, alone=fusion.alone, together=fusion.together)


def _rehearsals(
    newest: Sequence[CountedRecording], everyone: Sequence[str], chance: np.random.Generator
) -> list[Trial]:
    rounds = chain.from_iterable(repeat(shuffled(newest, chance), _MOST_ROUNDS))
    practice = within_budget(rounds, _TRIAL_WORDS, _TRIAL_LABELS)[:_TRIAL_RECORDINGS]
    return [
        *(trial for each in practice for trial in trials(each.recording, everyone, chance)),
        *monologues(newest, chance),
    ]


def _with_strangers(
    older: Sequence[CountedRecording], newest: Sequence[CountedRecording], chance: np.random.Generator
) -> list[CountedRecording]:
    """The older recordings, less enough people for the newest to hold their share of strangers.

    An archive of a closed circle would otherwise teach that whoever comes closest is right.
    """
    labels = Counter(person for each in newest for person in each.speech)
    known = {person for each in older for person in each.speech}
    wanted = _FEWEST_STRANGERS * labels.total() - sum(labels[person] for person in labels.keys() - known)
    hidden = set()
    for person in shuffled(sorted(labels.keys() & known), chance):
        if labels[person] <= wanted:
            hidden.add(person)
            wanted -= labels[person]
    return [
        replace(each, speech={person: said for person, said in each.speech.items() if person not in hidden})
        for each in older
    ]


def lessons(
    counted: Sequence[CountedRecording],
    knowledge: Knowledge,
    chance: np.random.Generator,
    progress: Progress = silent,
) -> list[Lesson]:
    """Examples of where names point. People heard once stand in for the newcomers of future recordings."""
    times = np.bincount(knowledge.appearances.people, minlength=len(knowledge.people.names))
    roster = Roster([name for name, count in zip(knowledge.people.names, times, strict=True) if count > 1])
    sample = [each.recording for each in within_budget(shuffled(counted, chance), _LESSON_WORDS)]
    found = in_parallel(
        lambda each: Lesson.of(Scene(each), knowledge.spelling, roster), sample, progress, "Learning cues"
    )
    return [lesson for lesson in found if lesson]


def solve(
    practice: Iterable[Trial],
    knowledge: Knowledge,
    without: Collection[str] = (),
    progress: Progress = silent,
) -> list[SolvedCase]:
    """Each trial's shortlists, exactly as a real query would get them, with the right rows marked."""

    def solved(trial: Trial) -> SolvedCase:
        scene = Scene(trial.recording)
        case, _ = gather(scene, knowledge, trial.cast, without=without)
        right = np.zeros(len(case.labels), bool)
        for number, label in enumerate(scene.labels):
            if label in trial.truth:
                rows = np.flatnonzero(case.labels == number)
                right[rows] = _right(case, rows.tolist(), knowledge.candidate(trial.truth[label]))
        return SolvedCase(case, right)

    return in_parallel(solved, [trial for trial in practice if trial.truth], progress, "Calibrating")


def _right(case: Case, rows: list[int], true: Candidate) -> list[bool]:
    """The person, else a newcomer's name as it was heard, else a part of it, else someone else."""
    considered = [case.pool.candidates[case.columns[row]] for row in rows]
    if true in considered:
        return [candidate == true for candidate in considered]
    roster = Roster([true.name])
    links = [
        roster.links(spoken(each.name)).get(0) if each.person is None and each.name else None
        for each in considered
    ]
    whole = (Link.FULL, Link.NEAR_FULL) if true.person is None else ()
    for accepted in (whole, (Link.FIRST, Link.SURNAME)):
        if any(right := [link in accepted for link in links]):
            return right
    return [candidate == SOMEONE_ELSE for candidate in considered]


def shuffled(items: Sequence[Item], chance: np.random.Generator) -> list[Item]:
    return [items[place] for place in chance.permutation(len(items))]


def within_budget(
    counted: Iterable[CountedRecording], words: float, labels: float = np.inf
) -> list[CountedRecording]:
    """The first few recordings, so that fitting costs the same in any large archive."""
    chosen = []
    for each in counted:
        if words <= 0 or labels <= 0:
            break
        chosen.append(each)
        words -= sum(speech.length for speech in each.speech.values())
        labels -= len(each.speech)
    return chosen
