from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordprint.errors import WordprintError
from wordprint.transcripts import DateColumn, parse_date, safe_cell
from wordprint.transcripts.dates import date_in_name
from wordprint.transcripts.values import clock_time, parse_seconds


@pytest.mark.parametrize(
    ("written", "seconds"),
    [
        (12, 12.0),
        ("12,4", 12.4),
        ("0:0:13.540", 13.54),
        ("01:02:03,500", 3723.5),
        ("1:02", 62.0),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1 234,5", 1234.5),
        ("00:01:02:12", 62.0),
        ("", None),
        ("N/A", None),
    ],
)
def test_times(written, seconds):
    assert parse_seconds(written) == seconds


@pytest.mark.parametrize("written", ["soon", "inf", 1e300, True, [1]])
def test_what_is_not_a_time_is_refused(written):
    with pytest.raises(WordprintError, match="not a time"):
        parse_seconds(written)


@given(st.integers(0, 10**9))
def test_clock_times_read_back(milliseconds):
    assert parse_seconds(clock_time(milliseconds / 1000)) == milliseconds / 1000


@pytest.mark.parametrize(
    "text",
    [
        "2024-02-13",
        "2024/2/13",
        "20240213",
        "2024-02-13T23:30:00-05:00",
        "13/02/2024",
        "2/13/24",
        "13.02.2024",
        "February 13, 2024",
        "Tue, 13 Feb 2024 10:00:00 GMT",
        "13-Feb-24",
        "mardi 13 février 2024",
    ],
)
def test_dates(text):
    assert parse_date(text) == date(2024, 2, 13)


def test_an_ambiguous_date_is_refused_with_both_readings():
    with pytest.raises(WordprintError, match="2024-02-01 or 2024-01-02"):
        parse_date("01/02/2024")


def test_other_rows_settle_the_order():
    assert DateColumn(["13/02/2024"]).parse("01/02/2024") == date(2024, 2, 1)
    assert DateColumn(["02/13/2024"]).parse("01/02/2024") == date(2024, 1, 2)
    with pytest.raises(WordprintError, match="ambiguous"):
        DateColumn(["13/02/2024", "02/13/2024"]).parse("01/02/2024")


@pytest.mark.parametrize("text", ["March 2024", "2024", "March 1", "2024-02-30", "45352", "yesterday", ""])
def test_part_of_a_date_is_not_filled_in(text):
    with pytest.raises(WordprintError, match="not a full date"):
        parse_date(text)


def test_dates_in_file_names():
    assert date_in_name("desk-2024-03-01.srt") == date_in_name("GMT20240301-150000.vtt") == date(2024, 3, 1)
    assert date_in_name("ep-2024-13-45.srt") is date_in_name("120240301.srt") is None


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2", "@SUM(A1)", "\tx", "  =1"])
def test_formulas_are_made_text(text):
    assert safe_cell(text) == "'" + text


def test_ordinary_cells_stay():
    assert safe_cell("'Tis Ann") == "'Tis Ann"


@pytest.mark.parametrize("text", ["13/02/65", "13-Feb-65", "13 février 65"])
def test_a_short_year_is_in_the_past(text):
    assert parse_date(text) == date(1965, 2, 13)
