import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartsift.engine.text.dates import Period, dates_in

TODAY = datetime.date(2019, 8, 2)


@pytest.mark.parametrize(
    ("text", "earliest", "latest"),
    [
        ("3/2019", "2019-03-01", "2019-03-31"),
        ("on 5/20", "2019-05-20", "2019-05-20"),
        ("in 3/04", "2004-03-01", "2004-03-31"),
        ("12/29/98", "1998-12-29", "1998-12-29"),
        ("25/03/2019", "2019-03-25", "2019-03-25"),
        ("DEC 09, 2018", "2018-12-09", "2018-12-09"),
        ("JUL 18,2018", "2018-07-18", "2018-07-18"),
        ("04.05.19", "2019-05-04", "2019-05-04"),
        ("3rd of May 2017", "2017-05-03", "2017-05-03"),
        ("in November", "2018-11-01", "2018-11-30"),
        ("last August", "2018-08-01", "2018-08-31"),
        ("two weeks ago", "2019-07-19", "2019-07-19"),
        ("3 wks s/p", "2019-07-12", "2019-07-12"),
        ("a few days ago", "2019-07-29", "2019-07-31"),
        ("last spring", "2019-03-01", "2019-05-31"),
        ("POD 3", "2019-07-30", "2019-07-30"),
        ("yesterday", "2019-08-01", "2019-08-01"),
        ("dx '97", "1997-01-01", "1997-12-31"),
        ("in 2019", "2019-01-01", "2019-08-02"),
        ("2016: resection", "2016-01-01", "2016-12-31"),
    ],
)
def test_dates(text, earliest, latest):
    (found,) = dates_in(text, 0, len(text), TODAY)
    assert (str(found.earliest), str(found.latest)) == (earliest, latest)


@pytest.mark.parametrize(
    "text", ["1/2 ppd", "pain 8/10", "BP 120/80", "2000 mg", "he may fall", "2/6 murmur", "2/31/2019"]
)
def test_what_is_no_date(text):
    assert dates_in(text, 0, len(text), TODAY) == []


def test_months_are_the_calendars():
    assert Period.parse("six months").before(datetime.date(2020, 8, 31)) == datetime.date(2020, 2, 29)


@given(st.dates(datetime.date(1950, 1, 1), TODAY), st.sampled_from(["%Y-%m-%d", "%m/%d/%Y", "%b %d, %Y", "%d %B %Y"]))
def test_a_full_date_is_read_back(date, form):
    text = f"İ seen {date:{form}}."
    (found,) = dates_in(text, 0, len(text), TODAY)
    assert (found.date, text[found.start : found.end]) == (date, f"{date:{form}}")
