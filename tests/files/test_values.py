from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files.helpers import quick
from tierone.domain.errors import UnreadableFile
from tierone.knowledge.ingest.rows.tables import Row
from tierone.knowledge.ingest.rows.values import read_amounts, read_dates

FILE = Path("a.csv")


def rows(cells):
    return [Row(number, {"x": cell}) for number, cell in enumerate(cells, 2)]


def dates(*cells, order=None):
    return [moment.isoformat() for moment in read_dates(FILE, rows(cells), "x", order).values()]


def amounts(*cells):
    return list(read_amounts(FILE, rows(cells), "x").values())


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-14T15:30:00Z",
        "2024-03-14 17:30:00 +0200",
        "2024/03/14 15:30 UTC",
        "14.03.2024 15:30",
        "3/14/24 3:30 PM",
        "March 14th, 2024 at 8:30 am PDT",
        "Thu, 14 Mar 2024 15:30:00 GMT",
        "Thu Mar 14 2024 16:30:00 GMT+0100 (Central European Time)",
        "14/Mar/24 3:30 PM",
        1710430200,
        "1710430200000",
        45365.645833333,
    ],
)
def test_spellings_of_a_time(cell):
    assert dates(cell) == ["2024-03-14T15:30:00+00:00"]


@pytest.mark.parametrize("cell", [date(2024, 3, 4), "2024-03-04", 20240304, "4 Mar 2024", "04-Mar-24"])
def test_a_clear_date_ignores_the_order(cell):
    assert dates(cell) == dates(cell, order="dmy") == dates(cell, order="mdy") == ["2024-03-04T00:00:00+00:00"]


def test_one_clear_date_settles_the_column():
    assert dates("01/02/2024", "13/02/2024")[0].startswith("2024-02-01")
    assert dates("01/02/2024", "02/13/2024")[0].startswith("2024-01-02")
    assert dates("01/02/2024", order="dmy")[0].startswith("2024-02-01")


@pytest.mark.parametrize("cells", [("02/02/2024", "01/02/2024"), ("13/02/2024", "01/02/2024", "02/13/2024")])
def test_an_ambiguous_date_is_refused(cells):
    with pytest.raises(UnreadableFile, match=r"row 3: '01/02/2024'.*--date-order dmy or --date-order mdy"):
        dates(*cells)


@pytest.mark.parametrize("cell", ["soon", "March 2024", "10:30", "31/02/2024", "02/13/2024", 12, "1 May 2024 9:00 IST"])
def test_what_is_no_date_is_refused(cell):
    with pytest.raises(UnreadableFile, match=r"row 2: .* is not a date"):
        dates(cell, order="dmy")


def test_rows_without_the_field_are_left_out():
    assert read_dates(FILE, [Row(2, {})], "x", None) == read_amounts(FILE, [Row(2, {})], "x") == {}


@pytest.mark.parametrize(
    "cell",
    [
        "$1,234.50",
        "1.234,50 €",
        "1\u202f234,5",
        "CHF 1'234.50",
        "1234.5USD",
        "R$ 1.234,50",
        "EUR1234,50",
        "1.2345E+03",
        1234.5,
    ],
)
def test_spellings_of_an_amount(cell):
    assert amounts(cell) == [Decimal("1234.5")]


def test_signs_and_groups():
    assert amounts("(5.00)", "-$5", "$-5", "5-", "₹1,23,456", "0", 1.234) == [
        -5,
        -5,
        -5,
        -5,
        123456,
        0,
        Decimal("1.234"),
    ]


def test_one_clear_amount_settles_the_column():
    assert amounts("1.234", "5,50") == [1234, Decimal("5.5")]
    assert amounts("1.234", "5.50") == [Decimal("1.234"), Decimal("5.5")]
    with pytest.raises(UnreadableFile, match=r"row 2: '1.234'.*two decimals"):
        amounts("1.234", "7")


@pytest.mark.parametrize("cell", ["free", "$", "1,2,3", "5k", "10%", True, float("nan")])
def test_what_is_no_amount_is_refused(cell):
    with pytest.raises(UnreadableFile, match="is not an amount"):
        amounts(cell)


@quick
@given(st.dates(date(1990, 1, 1), date(2060, 1, 1)), st.sampled_from([("%d.%m.%Y", "dmy"), ("%m/%d/%Y", "mdy")]))
def test_dates_are_read_back(day, style):
    assert dates(day.strftime(style[0]), order=style[1]) == [datetime(*day.timetuple()[:3], tzinfo=UTC).isoformat()]


@quick
@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from([",.", ".,", " ,"]))
def test_amounts_are_read_back(amount, marks):
    assert amounts(f"{amount:,}".translate(str.maketrans(",.", marks))) == [amount]


@quick
@given(st.text("0123456789/.,:-+ TZMarp$()", max_size=25))
def test_any_cell_is_read_or_refused(cell):
    for read in (dates, amounts):
        with suppress(UnreadableFile):
            read(cell)
