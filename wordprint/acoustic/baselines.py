"""The paper's acoustic baseline and its sum fusion. They are fitted when first asked for, from the store."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wordprint.archive import Settings, Store, voices
from wordprint.archive.entries import learned
from wordprint.archive.voices import CEPSTRA, Sample
from wordprint.errors import WordprintError
from wordprint.indexer.arrays import one_thread
from wordprint.indexer.bags import Floats
from wordprint.indexer.counting import CountedRecording, count_all
from wordprint.indexer.documents import build_index
from wordprint.indexer.engines.embedded import EmbeddedEngine
from wordprint.indexer.logistic import fit_log_ratio
from wordprint.indexer.metadata import IndexMetadata
from wordprint.indexer.topics import with_topics
from wordprint.progress import Progress, step
from wordprint.query.fusion.training import HELD_OUT_SHARE
from wordprint.query.index_reader import IndexReader
from wordprint.query.options import IdentifyOptions
from wordprint.query.rankers import Ranker, Scored, by_voice, by_words
from wordprint.query.tokenized import TokenizedRecording
from wordprint.transcripts import Recording

UNKNOWN_PRIOR = 0.35
_PRECISION = np.array([5.0, 20.0]) ** -2


@dataclass(frozen=True)
class Calibration:
    """ρ(S) = slope · S + intercept, the log-likelihood ratio of a score."""

    slope: float
    intercept: float

    @classmethod
    def fit(cls, scores: Floats, same: NDArray[np.bool_]) -> Self:
        mean, spread = float(scores.mean()), float(scores.std()) or 1.0
        features = np.column_stack([(scores - mean) / spread, np.ones(len(scores))])
        slope, intercept = fit_log_ratio(features, same, np.array([1.0, 0.0]), _PRECISION).tolist()
        return cls(slope / spread, intercept - slope * mean / spread)

    def posteriors(self, scores: Floats) -> Floats:
        """B(Sᵢ) = Pᵢ exp ρ(Sᵢ) / (Σ Pᵢ' exp ρ(Sᵢ') + Pᵤ), with Pᵢ = (1 - Pᵤ) / people: Eq. 11."""
        terms = np.log((1 - UNKNOWN_PRIOR) / len(scores)) + self.slope * scores + self.intercept
        return np.exp(terms - np.logaddexp.reduce(np.append(terms, np.log(UNKNOWN_PRIOR))))


def summed(systems: Sequence[tuple[Calibration, Mapping[str, float]]]) -> dict[str, float]:
    """Each person's posteriors added up over the systems that scored them: Eq. 10."""
    totals: dict[str, float] = defaultdict(float)
    for calibration, scores in systems:
        if scores:
            for name, posterior in zip(
                scores, calibration.posteriors(np.array([*scores.values()])), strict=True
            ):
                totals[name] += float(posterior)
    return totals


_MOST_HELD_OUT = 300


@dataclass(frozen=True)
class _Stamp:
    revision: str


class VoiceBaselines:
    """What is fitted stays in the store until the archive changes. The caller is `writing`."""

    def __init__(self, store: Store, progress: Progress) -> None:
        self._store, self._progress = store, progress
        self._fitted = IndexMetadata(store.fitted("baselines"))
        if not self._fitted.has("stamp") or self._fitted.part("stamp", _Stamp).revision != store.revision:
            self._fitted = IndexMetadata({}).with_parts(stamp=_Stamp(store.revision))

    @one_thread()
    def ranker(self, reader: IndexReader, options: IdentifyOptions) -> Ranker:
        settings = reader.settings.overridden(k1=options.k1, b=options.b, alpha=options.alpha)
        before = len(self._fitted.arrays)
        if "gsv" in options.parts and not self._fitted.has("machines"):
            self._fitted |= self._gsv(self._cepstra)
        parts = [_ranker(method, reader, self._fitted, settings) for method in options.parts]
        calibrations = [self._calibration(method, settings) for method in options.parts if len(parts) > 1]
        if len(self._fitted.arrays) > before:
            self._store.keep_fitted("baselines", self._fitted.arrays)

        def added_up(tokens: TokenizedRecording, _: int) -> list[list[Scored]]:
            by_label = zip(*(_everyone(part, tokens, reader) for part in parts), strict=True)
            return [_ranked(summed(list(zip(calibrations, own, strict=True)))) for own in by_label]

        return added_up if calibrations else parts[0]

    @cached_property
    def _cepstra(self) -> list[Sample]:
        return list(voices.samples(self._store, cepstra=True))

    @cached_property
    def _counted(self) -> list[CountedRecording]:
        return count_all(learned(self._store), self._progress)

    def _gsv(self, samples: Sequence[Sample]) -> IndexMetadata:
        from wordprint.acoustic.gsv import Background, Machines

        if not samples:
            raise WordprintError("The gsv method needs the archive's audio: index it again with --audio.")
        with step(self._progress, "Training GSV"):
            background = Background.fit([sample.array.astype(np.float16) for sample in samples])
            supervectors = [background.supervector(sample.array.astype(np.float16)) for sample in samples]
            machines = Machines.fit(supervectors, [sample.person for sample in samples])
        return IndexMetadata({}).with_parts(background=background, machines=machines)

    def _calibration(self, method: str, settings: Settings) -> Calibration:
        """Fitted on people's latest appearances, against a system that knows only the rest."""
        name = f"{method} {settings.k1} {settings.b} {settings.alpha}".replace(".", "_")
        if not self._fitted.has(name):
            held_out = _latest_appearances(self._counted)
            embeddings = list(voices.samples(self._store))
            known = [each for each in self._counted if each.recording.id not in held_out]
            index = build_index(
                known, settings, voices=[each for each in embeddings if each.recording not in held_out]
            )
            reader = IndexReader(EmbeddedEngine(with_topics(index) if method == "lda" else index))
            gsv = (
                self._gsv([each for each in self._cepstra if each.recording not in held_out])
                if method == "gsv"
                else None
            )
            score = _ranker(method, reader, gsv or IndexMetadata({}), settings)
            pairs = [
                (value, person == label)
                for recording in _heard([*held_out.values()], [*embeddings, *self._cepstra])
                for label, scores in zip(
                    recording.labels, _everyone(score, TokenizedRecording(recording), reader), strict=True
                )
                for person, value in scores.items()
            ]
            if len({same for _, same in pairs}) < 2:
                raise WordprintError("A sum is calibrated on people who are heard twice or more: index more.")
            values, same = map(np.array, zip(*pairs, strict=True))
            self._fitted = self._fitted.with_parts(**{name: Calibration.fit(values, same)})
        return self._fitted.part(name, Calibration)


def _ranker(method: str, reader: IndexReader, gsv: IndexMetadata, settings: Settings) -> Ranker:
    if method == "voice":
        return by_voice(reader)
    if method != "gsv":
        return by_words(reader, method, settings, per_word=True)
    from wordprint.acoustic.gsv import Background, Machines

    background, machines = gsv.part("background", Background), gsv.part("machines", Machines)

    def rank(tokens: TokenizedRecording, _: int) -> list[list[Scored]]:
        cepstra = tokens.recording.cepstra
        margins = {
            label: machines.scores(background.supervector(it)).tolist() for label, it in cepstra.items()
        }
        return [
            _ranked(dict(zip(machines.people, margins.get(it, ()), strict=False))) for it in tokens.labels
        ]

    return rank


def _everyone(rank: Ranker, tokens: TokenizedRecording, reader: IndexReader) -> list[dict[str, float]]:
    return [
        {it.name: it.score for it in own if it.is_telling} for own in rank(tokens, len(reader.people.names))
    ]


def _ranked(scores: Mapping[str, float]) -> list[Scored]:
    return [Scored(name, scores[name]) for name in sorted(scores, key=lambda name: (-scores[name], name))]


def _latest_appearances(counted: Sequence[CountedRecording]) -> dict[str, Recording]:
    """Recordings that are among the last fifth of some speaker's appearances."""
    places = defaultdict(list)
    for place, each in enumerate(counted):
        for label in each.recording.labels:
            places[label].append(place)
    latest = {
        place for own in places.values() for place in own[max(1, int(len(own) * (1 - HELD_OUT_SHARE))) :]
    }
    chosen = sorted(latest)[-min(_MOST_HELD_OUT, len(counted) // 3 + 1) :]
    return {counted[place].recording.id: counted[place].recording for place in chosen}


def _heard(stored: Sequence[Recording], samples: Sequence[Sample]) -> list[Recording]:
    """Stored recordings, in which labels are people's names, with their voices put back."""
    arrays: dict[str, dict[str, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
    for sample in samples:
        arrays[sample.recording][sample.model][sample.person] = sample.array
    return [
        replace(each, cepstra=arrays[each.id].pop(CEPSTRA, {}), voices=arrays[each.id]) for each in stored
    ]
