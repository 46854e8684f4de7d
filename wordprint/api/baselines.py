"""The paper's acoustic baseline and its sum fusion. They are fitted when first asked for, from the store."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from wordprint.archive import Settings, Store, voices
from wordprint.archive.entries import learned
from wordprint.archive.voices import CEPSTRA, Sample
from wordprint.errors import WordprintError
from wordprint.indexer.catalogue import Catalogue
from wordprint.indexer.counting import CountedRecording, count_all
from wordprint.indexer.documents import build_index
from wordprint.indexer.embedded import EmbeddedEngine
from wordprint.indexer.threads import one_thread
from wordprint.indexer.topics import with_topics
from wordprint.progress import Progress, step
from wordprint.query.by_scores import Scores, voice_scores, word_scores
from wordprint.query.calibration import HELD_OUT_SHARE
from wordprint.query.knowledge import Knowledge
from wordprint.query.options import IdentifyOptions
from wordprint.query.scene import Scene
from wordprint.query.sum_fusion import Calibration, summed
from wordprint.transcripts import Recording

_MOST_HELD_OUT = 300


@dataclass(frozen=True)
class _Stamp:
    revision: str


class Baselines:
    """What is fitted stays in the store until the archive changes. The caller is `writing`."""

    def __init__(self, store: Store, progress: Progress) -> None:
        self._store, self._progress = store, progress
        self._fitted = Catalogue(store.fitted("baselines"))
        if not self._fitted.has("stamp") or self._fitted.part("stamp", _Stamp).revision != store.revision:
            self._fitted = Catalogue({}).with_parts(stamp=_Stamp(store.revision))

    @one_thread()
    def scores(self, knowledge: Knowledge, options: IdentifyOptions) -> Scores:
        settings = knowledge.settings.overridden(k1=options.k1, b=options.b, alpha=options.alpha)
        before = len(self._fitted.arrays)
        if "gsv" in options.parts and not self._fitted.has("machines"):
            self._fitted |= self._gsv(self._cepstra)
        parts = [_scores(method, knowledge, self._fitted, settings) for method in options.parts]
        calibrations = [self._calibration(method, settings) for method in options.parts if len(parts) > 1]
        if len(self._fitted.arrays) > before:
            self._store.keep_fitted("baselines", self._fitted.arrays)

        def added_up(scene: Scene) -> list[Mapping[str, float]]:
            by_label = zip(*(part(scene) for part in parts), strict=True)
            return [summed(list(zip(calibrations, own, strict=True))) for own in by_label]

        return added_up if calibrations else parts[0]

    @cached_property
    def _cepstra(self) -> list[Sample]:
        return list(voices.samples(self._store, cepstra=True))

    @cached_property
    def _counted(self) -> list[CountedRecording]:
        return count_all(learned(self._store), self._progress)

    def _gsv(self, samples: Sequence[Sample]) -> Catalogue:
        from wordprint.acoustic.gsv import Background, Machines

        if not samples:
            raise WordprintError("The gsv method needs the archive's audio: index it again with --audio.")
        with step(self._progress, "Training GSV"):
            background = Background.fit([sample.array.astype(np.float16) for sample in samples])
            supervectors = [background.supervector(sample.array.astype(np.float16)) for sample in samples]
            machines = Machines.fit(supervectors, [sample.person for sample in samples])
        return Catalogue({}).with_parts(background=background, machines=machines)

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
            knowledge = Knowledge(EmbeddedEngine(with_topics(index) if method == "lda" else index))
            gsv = (
                self._gsv([each for each in self._cepstra if each.recording not in held_out])
                if method == "gsv"
                else None
            )
            score = _scores(method, knowledge, gsv or Catalogue({}), settings)
            pairs = [
                (value, person == label)
                for recording in _heard([*held_out.values()], [*embeddings, *self._cepstra])
                for label, scores in zip(recording.labels, score(Scene(recording)), strict=True)
                for person, value in scores.items()
            ]
            if len({same for _, same in pairs}) < 2:
                raise WordprintError("A sum is calibrated on people who are heard twice or more: index more.")
            values, same = map(np.array, zip(*pairs, strict=True))
            self._fitted = self._fitted.with_parts(**{name: Calibration.fit(values, same)})
        return self._fitted.part(name, Calibration)


def _scores(method: str, knowledge: Knowledge, gsv: Catalogue, settings: Settings) -> Scores:
    if method == "voice":
        return voice_scores(knowledge, len(knowledge.people.names))
    if method != "gsv":
        return word_scores(knowledge, method, settings)
    from wordprint.acoustic.gsv import Background, Machines

    background, machines = gsv.part("background", Background), gsv.part("machines", Machines)

    def scores(scene: Scene) -> list[Mapping[str, float]]:
        cepstra = scene.recording.cepstra
        margins = {
            label: machines.scores(background.supervector(own)).tolist() for label, own in cepstra.items()
        }
        return [dict(zip(machines.people, margins.get(label, ()), strict=False)) for label in scene.labels]

    return scores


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
