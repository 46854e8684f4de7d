"""Grouping the unknown speakers who recur in a batch, so that each can be named once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordprint.indexer.arrays import unit
from wordprint.indexer.bags import Floats
from wordprint.indexer.style import StyleSpace
from wordprint.indexer.voices import VoiceScale, field_for
from wordprint.query.answers import Answer
from wordprint.query.knowledge import Knowledge
from wordprint.query.scene import Scene
from wordprint.transcripts import Recording
from wordprint.transcripts.measures import speaking_times

Member = tuple[str, str]
"""A recording's id and one of its labels."""

_FEWEST_WORDS = 500
_FEWEST_TOPIC_DIRECTIONS = 10
"""An archive with fewer cannot tell a person's style from their subject."""
_FEWEST_SECONDS = 2
_FEWEST_TO_COMPARE = 4
_SAME_STYLE = 0.05
_CHANCE_DEVIATIONS = 8
_SAME_VOICE_LOG_RATIO = 4


@dataclass(frozen=True)
class _Unknown:
    member: Member
    voice: tuple[str, Floats] | None
    style: Floats | None


def link(
    recordings: Sequence[Recording], answers: Sequence[Answer], knowledge: Knowledge
) -> list[list[Member]]:
    """Groups of unnamed labels, from different recordings, that seem to be one person. The largest is first.

    Two labels are compared by voice if both have one of the same model, and else by wording. Every two
    members of a group must be alike, as a wrong link would spread a wrong name.
    """
    wanted = {
        (answer.recording, answer.label) for answer in answers if answer.status in ("review", "unknown")
    }
    unknowns = [each for recording in recordings for each in _unknowns(recording, wanted, knowledge)]
    margins = _margins(unknowns, knowledge)
    groups = {place: [place] for place in range(len(unknowns))}
    firsts, seconds = np.nonzero(np.triu(margins > 0))
    for pair in np.argsort(-margins[firsts, seconds], kind="stable"):
        one, other = groups[firsts[pair]], groups[seconds[pair]]
        if one is not other and (margins[np.ix_(one, other)] > 0).all():
            groups |= dict.fromkeys(merged := one + other, merged)
    distinct = {tuple(sorted(group)) for group in groups.values() if len(group) > 1}
    return [
        [unknowns[place].member for place in group] for group in sorted(distinct, key=lambda g: (-len(g), g))
    ]


def _unknowns(recording: Recording, wanted: set[Member], knowledge: Knowledge) -> list[_Unknown]:
    if not any((recording.id, label) in wanted for label in recording.labels):
        return []
    scene, seconds, found = Scene(recording), speaking_times(recording), []
    styles = _styles_without_topic(scene, knowledge.style)
    for number, label in enumerate(scene.labels):
        voices = [(model, np.array(own[label])) for model, own in recording.voices.items() if label in own]
        is_brief = recording.turns[0].start is not None and seconds[label] < _FEWEST_SECONDS
        voice = voices[0] if voices and not is_brief else None
        if (recording.id, label) in wanted and (voice or number in styles):
            found.append(_Unknown((recording.id, label), voice, styles.get(number)))
    return found


def _styles_without_topic(scene: Scene, space: StyleSpace) -> dict[int, Floats]:
    """The style of each label that says enough, less what it shares with the rest of its recording."""
    if len(space.directions) < _FEWEST_TOPIC_DIRECTIONS:
        return {}
    own = unit(space.damped(space.residuals(scene.speech)))
    weighted = own * np.sqrt(scene.lengths, dtype=np.float32)[:, None]
    rest = unit(weighted.sum(axis=0) - weighted)
    styles = own - (own * rest).sum(axis=1, keepdims=True) * rest
    return {label: styles[label] for label in np.flatnonzero(scene.lengths >= _FEWEST_WORDS).tolist()}


def _margins(unknowns: Sequence[_Unknown], knowledge: Knowledge) -> Floats:
    """How far each two labels are above the likeness that makes them one person."""
    margins = np.full((len(unknowns), len(unknowns)), -1, np.float32)
    styled = [place for place, each in enumerate(unknowns) if each.style is not None]
    if len(styled) >= _FEWEST_TO_COMPARE:
        styles = unit(np.array([unknowns[place].style for place in styled]))
        cosines = styles @ styles.T
        # Strangers all differ from the archive in some of the same ways, so only an unusual likeness counts.
        usual = np.quantile(cosines, 0.4, axis=1)
        threshold = _SAME_STYLE + _CHANCE_DEVIATIONS / np.sqrt(styles.shape[1])
        margins[np.ix_(styled, styled)] = cosines - np.maximum.outer(usual, usual) - threshold

    by_model: dict[str, dict[int, Floats]] = defaultdict(dict)
    for place, each in enumerate(unknowns):
        if each.voice:
            by_model[each.voice[0]][place] = each.voice[1]
    for model, voices in by_model.items():
        directions, catalogue = unit(np.array([*voices.values()])), knowledge.engine.catalogue
        scale = (
            catalogue.part(field_for(model), VoiceScale)
            if catalogue.has(field_for(model))
            else VoiceScale.untried()
        )
        log_ratios = np.array([scale.log_ratios(row, 10) for row in directions @ directions.T])
        margins[np.ix_([*voices], [*voices])] = log_ratios - _SAME_VOICE_LOG_RATIO

    recordings = np.unique([each.member[0] for each in unknowns], return_inverse=True)[1]
    margins[recordings[:, None] == recordings] = -1
    return margins
