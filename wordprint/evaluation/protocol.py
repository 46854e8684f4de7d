"""Hiding the names in reference recordings, and scoring what each method makes of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from wordprint.archive import Settings
from wordprint.archive.biographies import Biography
from wordprint.archive.voices import Sample
from wordprint.errors import WordprintError
from wordprint.evaluation.configurations import FrontEnd
from wordprint.evaluation.error_rate import Span, errors, shared_time, timeline
from wordprint.evaluation.splits import Split
from wordprint.indexer.counting import CountedRecording
from wordprint.indexer.documents import build_index
from wordprint.indexer.engines.embedded import EmbeddedEngine
from wordprint.indexer.topics import with_topics
from wordprint.progress import Progress, step
from wordprint.query.answers import Answer
from wordprint.query.fusion.training import calibrate
from wordprint.query.identify import Identifier
from wordprint.query.index_reader import IndexReader
from wordprint.query.options import IdentifyOptions
from wordprint.transcripts import Recording, Turn, entry_for
from wordprint.transcripts.labels import is_placeholder
from wordprint.transcripts.measures import is_timed, speaking_times

BEST_GUESS = "default, best guess"


@dataclass(frozen=True)
class Speaking:
    """One person's time in one recording, or with no `seconds`, the recording's false alarms."""

    show: str | None
    role: str | None
    training_seconds: float | None
    """None for someone who is not in the archive."""
    seconds: float
    wrong_seconds: float


@dataclass(frozen=True)
class FirstCandidate:
    """How one label's first candidate fared."""

    probability: float | None
    named: bool
    right: bool


@dataclass
class Measurements:
    """By configuration and method."""

    speaking: dict[tuple[str, str], list[Speaking]] = field(default_factory=lambda: defaultdict(list))
    guesses: dict[tuple[str, str], list[FirstCandidate]] = field(default_factory=lambda: defaultdict(list))
    recordings: Counter[str] = field(default_factory=Counter)
    """How many were run in each configuration."""
    untimed_share: float = 0.0
    """Of the reference turns, those whose words stand in for seconds."""


@dataclass(frozen=True)
class Extras:
    """What an archive holds besides transcripts."""

    biographies: Sequence[Biography]
    voices: Sequence[Sample]


class SystemUnderTest:
    """An index of some recordings, which is asked about others."""

    def __init__(
        self,
        known: Sequence[CountedRecording],
        settings: Settings,
        extras: Extras,
        methods: Sequence[str],
        progress: Progress,
    ) -> None:
        fitted = calibrate(known, settings, progress) if "default" in methods else None
        with step(progress, "Building the index"):
            ids = {each.recording.id for each in known}
            voices = [sample for sample in extras.voices if sample.recording in ids]
            index = build_index(known, settings, extras.biographies, voices)
            index = with_topics(index) if "lda" in methods else index
        self.reader = IndexReader(EmbeddedEngine(index), fitted if fitted and fitted.arrays else None)
        self.identifiers = {
            method: Identifier(self.reader, IdentifyOptions(method, top=1)) for method in methods
        }
        seconds: Counter[str] = Counter()
        for each in known:
            seconds.update(speaking_times(each.recording))
        self.training_seconds = {name: seconds[name] for name in self.reader.people.names}

    def person(self, name: str) -> str:
        return self.reader.candidate(name, loosely=False).name


def measure(
    splits: Sequence[Split],
    settings: Settings,
    extras: Extras,
    methods: Sequence[str],
    front_end: FrontEnd,
    progress: Progress,
) -> Measurements:
    measured = Measurements()
    references = [recording for split in splits for recording in split.asked]
    if not any(_is_known(label, each) for each in references for label in each.labels):
        raise WordprintError(
            "No label in these recordings is a confirmed name: evaluate on named transcripts."
        )
    front_end.check(references)
    turns = [turn for recording in references for turn in recording.turns]
    measured.untimed_share = 1 - sum(map(is_timed, turns)) / len(turns)
    for split in splits:
        for training, known in _trainings(split.known, front_end):
            system = SystemUnderTest(known, settings, extras, methods, progress)
            for reference in progress(split.asked, "Evaluating"):
                versions = list(front_end.versions(reference).items())
                # As in the paper, an automatic archive meets only the most automatic test.
                automatic = versions[1:]
                for test, version in versions if training == "mm" else automatic[-1:]:
                    _score(measured, training + test, system, reference, *version, front_end)
    return measured


def _trainings(
    known: Sequence[CountedRecording], front_end: FrontEnd
) -> Iterator[tuple[str, Sequence[CountedRecording]]]:
    yield "mm", known
    if all(front_end.has_words(each.recording) for each in known):
        yield "am", [CountedRecording.of(front_end.as_heard(each.recording)) for each in known]


def _score(
    measured: Measurements,
    configuration: str,
    system: SystemUnderTest,
    reference: Recording,
    words: Sequence[Turn],
    segments: Sequence[Turn],
    front_end: FrontEnd,
) -> None:
    labels = dict.fromkeys(turn.speaker for turn in (*words, *segments) if turn.speaker)
    hidden = {label: f"SPEAKER_{number:02d}" for number, label in enumerate(labels)}
    query = replace(
        reference,
        turns=tuple(replace(turn, speaker=hidden.get(turn.speaker or ""), role=None) for turn in words),
    )
    # Voices belong to the reference's labels, so they go with a version that has those.
    voices = reference.voices if segments is reference.turns else {}
    query = replace(
        query, voices={model: {hidden[label]: own[label] for label in own} for model, own in voices.items()}
    )
    people = {label: system.person(label) for label in reference.labels if _is_known(label, reference)}
    roles = {
        people[turn.speaker]: turn.role for turn in reference.turns if turn.speaker in people and turn.role
    }
    shared = shared_time(
        [Span(people.get(span.speaker, ""), span.start, span.end) for span in timeline(reference.turns)],
        [Span(hidden[span.speaker], span.start, span.end) for span in timeline(segments)],
        entry_for(front_end.regions, reference),
    )
    # Where the reference does not say who speaks, no answer is right or wrong.
    shared = {key: duration for key, duration in shared.items() if "" not in key[0]}
    truth = _main_speakers(shared)

    measured.recordings[configuration] += 1
    for method, identifier in system.identifiers.items():
        answers = identifier.identify(query)
        best = {
            answer.label: system.person(answer.candidates[0].name) for answer in answers if answer.candidates
        }
        named = {answer.label: best[answer.label] for answer in answers if answer.name}
        measured.guesses[configuration, method] += _guesses(answers, best, truth)
        for row, names in {method: named, **({BEST_GUESS: best} if method == "default" else {})}.items():
            made = errors(shared, names)
            measured.speaking[configuration, row] += [
                Speaking(reference.show, None, None, 0.0, made.false_alarm),
                *(
                    Speaking(
                        reference.show,
                        roles.get(person),
                        system.training_seconds.get(person),
                        seconds,
                        made.wrong[person],
                    )
                    for person, seconds in made.spoken.items()
                ),
            ]


def _is_known(label: str, reference: Recording) -> bool:
    return not is_placeholder(label) and label not in reference.guesses


def _main_speakers(shared: Mapping[tuple[frozenset[str], frozenset[str]], float]) -> dict[str, str]:
    times: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for (people, labels), duration in shared.items():
        for label in labels:
            for person in sorted(people):
                times[label][person] += duration
    totals: Counter[str] = Counter()
    for own in times.values():
        totals.update(own)
    # A remark made wholly over someone else's turn is a tie, which goes to the person who says less.
    return {
        label: max(own, key=lambda person: (round(own[person], 3), -totals[person]))
        for label, own in times.items()
    }


def _guesses(
    answers: Sequence[Answer], best: Mapping[str, str], truth: Mapping[str, str]
) -> list[FirstCandidate]:
    return [
        FirstCandidate(
            answer.probability, answer.name is not None, best.get(answer.label) == truth[answer.label]
        )
        for answer in answers
        if answer.label in truth
    ]
