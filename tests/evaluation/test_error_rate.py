import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.identification import IdentificationErrorRate

from wordprint import Turn
from wordprint.evaluation.error_rate import Span, errors, shared_time, timeline


def error_rate(reference, hypothesis, regions=None):
    made = errors(
        shared_time(reference, hypothesis, regions), {span.speaker: span.speaker for span in hypothesis}
    )
    return (sum(made.wrong.values()) + made.false_alarm) / sum(made.spoken.values())


def test_confusion_silence_and_false_alarm_all_count():
    reference = [Span("Ann", 0, 6), Span("Bo", 6, 10)]
    assert error_rate(reference, [Span("Ann", 1, 8), Span("Bo", 8, 11)]) == pytest.approx((1 + 2 + 1) / 10)


def test_words_stand_in_for_missing_times():
    spans = timeline([Turn("Ann", "one two three four five"), Turn("Bo", "six", 3, 4), Turn(None, "noise")])
    assert spans == [Span("Ann", 4, 6), Span("Bo", 3, 4)]


@st.composite
def spans(draw):
    """People overlap each other, but nobody overlaps themselves."""
    result = []
    for speaker in draw(st.sets(st.sampled_from("ABCD"), min_size=1)):
        edges = sorted(draw(st.sets(st.integers(0, 40), min_size=2, max_size=6)))
        result += [Span(speaker, start, end) for start, end in zip(edges[::2], edges[1::2], strict=False)]
    return result


def annotation(spans):
    result = Annotation()
    for track, span in enumerate(spans):
        result[Segment(span.start, span.end), track] = span.speaker
    return result


@given(spans(), spans(), st.sampled_from([[(0, 50)], [(0, 12), (20, 50)]]))
def test_it_agrees_with_pyannote(reference, hypothesis, regions):
    reference = [*reference, Span("E", 45, 46)]
    uem = Timeline([Segment(*region) for region in regions])
    expected = IdentificationErrorRate()(annotation(reference), annotation(hypothesis), uem=uem)
    assert error_rate(reference, hypothesis, regions) == pytest.approx(expected)
