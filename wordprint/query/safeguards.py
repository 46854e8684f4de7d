"""Limits on the fusion's confidence where it has seen too few such cases to be trusted."""

import numpy as np

from wordprint.indexer.bags import Floats
from wordprint.query.case import Case
from wordprint.transcripts.labels import is_one_word
from wordprint.transcripts.namesakes import bare

_PEOPLE_FOR_CONTRAST = 10
_CLEAR_STYLE = 1.5
_SOME_STYLE = 0.5
_POINTED_AT = 0.35
_ON_HABIT_ALONE = 0.4
_ON_A_NEAR_MISS_ALONE = 0.7
_NEARLY_ALWAYS = np.log1p(200 * 0.55) / 2
_SEVERAL_TIMES = np.log(2.5) / 2
_ENOUGH_SPEECH = np.log1p(300) / 2 - 4
"""On the scales of their features: 55% of recordings, three or more of them, and 300 words."""


def ceilings(case: Case, people: int) -> Floats:
    """The highest probability that each row may have."""

    def feature(name: str) -> Floats:
        present = name in case.feature_names
        return case.features[:, case.feature_names.index(name)] if present else np.zeros(len(case.labels))

    archived, listed, style = feature("archived") > 0, feature("cast.listed") > 0, feature("wording.style")
    exactly, nearly = (
        np.max([feature(f"names.{link}_aimed") for link in links], axis=0) > _POINTED_AT
        for links in (("full", "first", "surname"), ("near_full", "near_short"))
    )
    limits, is_small = np.ones(len(case.labels)), people < _PEOPLE_FOR_CONTRAST
    # Carla Weiss may be a misheard Carl Weiss, but only if she talks like him.
    resembles_a_name = (feature("names.near_full_aimed") > _POINTED_AT) & (feature("names.full_said") == 0)
    limits[archived & resembles_a_name & ~listed & (style < (_CLEAR_STYLE if is_small else _SOME_STYLE))] = (
        _ON_A_NEAR_MISS_ALONE
    )
    is_clear = (style > _CLEAR_STYLE) & (feature("wording.style_lead") > _SOME_STYLE) & (people > 1)
    # Any caller may be another John. It is this one only if he talks like him, or is nearly always there.
    is_regular = np.maximum(feature("history.show_ever"), feature("history.ever")) > _NEARLY_ALWAYS
    is_regular &= (feature("history.appearances") > _SEVERAL_TIMES) & (style > _SOME_STYLE)
    is_short = np.array([is_one_word(bare(each.name)) for each in case.pool.candidates])[case.columns]
    is_familiar = is_clear & (feature("wording.person_words") > _ENOUGH_SPEECH)
    limits[archived & is_short & ~(listed | is_familiar | is_regular)] = _ON_A_NEAR_MISS_ALONE
    # Among a few people who are always there, a stranger looks like a regular unless the style is clear.
    if is_small:
        limits[archived & ~(exactly | nearly | listed | is_clear)] = _ON_HABIT_ALONE
    return limits
