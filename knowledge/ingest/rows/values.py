"""Dates and amounts as people write them. A column is read as a whole, since one value may explain the others."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from pathlib import Path
from typing import TypeVar

from dateutil import parser

from tierone.domain.errors import UnreadableFile
from tierone.domain.fields import in_utc
from tierone.domain.learning.loading import DateOrder
from tierone.knowledge.ingest.rows.tables import Row

Value = TypeVar("Value")

_ORDERS = ("dmy", "mdy")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d{1,2}) ?([./-]) ?(\d{1,2}) ?\2 ?(\d{4}|\d{2})(?![\d:])")
_EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
# Hours from UTC. IST and others that name several zones are left out, and so refused.
_ZONES = {
    "UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "JST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip

_CURRENCY = re.compile(r"[A-Z]{0,3}[$¢£¥₠-₿]|\b(?:[A-Z]{3}|Rs|kr|Fr|zł|Kč)(?![A-Za-z])\.?|(?<=\d)[A-Z]{3}$")
_DECIMAL_MARKS = {".": ",", ",": "."}


def read_dates(path: Path, rows: Iterable[Row], field: str, order: DateOrder | None) -> dict[int, datetime]:
    """The field of each row that has it, in UTC, by row number. A time with no zone is taken as UTC."""
    return _read_column(
        path,
        {row.number: row.values[field] for row in rows if field in row.values},
        lambda value: {one: moment for one in ([order] if order else _ORDERS) if (moment := _date(value, one))},
        invalid=f"{field} is not a date{f' in {order} order' if order else ''}; write it as 2024-03-31 14:05",
        ambiguous=f"{field} may have the day or the month first; pass --date-order dmy or --date-order mdy",
    )


def read_amounts(path: Path, rows: Iterable[Row], field: str) -> dict[int, Decimal]:
    """The field of each row that has it, without its currency, by row number."""
    return _read_column(
        path,
        {row.number: row.values[field] for row in rows if field in row.values},
        lambda value: {mark: amount for mark in _DECIMAL_MARKS if (amount := _amount(value, mark)) is not None},
        invalid=f"{field} is not an amount; write it as 1234.50",
        ambiguous=f"{field} may have a decimal mark or a thousands separator; write it with two decimals, as 1234.00",
    )


def _read_column(
    path: Path,
    cells: Mapping[int, object],
    read: Callable[[object], dict[str, Value]],
    *,
    invalid: str,
    ambiguous: str,
) -> dict[int, Value]:
    """`read` gives a cell's meaning under each convention that allows it. Cells that allow only one settle the rest."""
    readings = {number: read(cell) for number, cell in cells.items()}
    shown = {convention for reading in readings.values() if len(reading) == 1 for convention in reading}
    values = {}
    for number, reading in readings.items():
        meanings = {value for convention, value in reading.items() if convention in shown or not shown}
        if len(meanings) != 1:
            raise UnreadableFile(path, f"{str(cells[number])[:60]!r} in {ambiguous if meanings else invalid}", number)
        values[number] = meanings.pop()
    return values


def _date(value: object, order: str) -> datetime | None:
    with suppress(ValueError, ArithmeticError):
        if isinstance(value, date):
            return in_utc(value if isinstance(value, datetime) else datetime.combine(value, time()))
        text = " ".join(str(value).split()).lstrip("'")
        return in_utc(_counted_date(text) or _written_date(text, order))
    return None


def _counted_date(text: str) -> datetime | None:
    """Excel's count of days, or Unix seconds or milliseconds. Their lengths tell them apart, and from 20240331."""
    if re.fullmatch(r"[2-6]\d{4}([.,]\d+)?", text):
        return _EXCEL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    if re.fullmatch(r"\d{9,10}(\.\d+)?|\d{13}", text):
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    return None


def _written_date(text: str, order: str) -> datetime:
    if len(text) > 100 or re.fullmatch(r"\d{1,7}", text):
        raise ValueError("not a date")
    # dateutil swaps day and month when the order asked for is impossible, so it is given the year first.
    text = _YEAR_LAST.sub(lambda match: _year_first(match, order), text, count=1)
    # It also reads GMT+2 as POSIX does, two hours west, and stumbles on a zone's name in brackets.
    text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)| \([A-Za-z ]+\)$", "", text)
    # Whatever the text leaves out comes from the default, so two defaults expose it.
    first, second = (
        parser.parse(text, default=datetime.combine(default, time()), tzinfos=_zone)
        for default in (date(2000, 1, 1), date(2004, 3, 3))
    )
    if first != second:
        raise ValueError("the day, month or year is missing")
    return first


def _year_first(match: re.Match[str], order: str) -> str:
    day, month = (match[1], match[3]) if order == "dmy" else (match[3], match[1])
    year = int(match[4]) if len(match[4]) == 4 else parser.parserinfo().convertyear(int(match[4]))
    return date(year, int(month), int(day)).isoformat()


def _zone(name: str | None, offset: int | None) -> tzinfo:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name and name not in _ZONES:
        raise ValueError("unknown time zone")
    return timezone(timedelta(hours=_ZONES[name or "UTC"]))


def _amount(value: object, mark: str) -> Decimal | None:
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        return amount if (amount := Decimal(str(value))).is_finite() else None
    text = _CURRENCY.sub("", str(value)).replace("\u2212", "-").strip().lstrip("'")
    if re.fullmatch(rf"-?\d(?:[{mark}]\d+)?[Ee][+-]?\d\d?", text):
        return Decimal(text.replace(mark, "."))
    negative = re.fullmatch(r"\((.*)\)|-(.*)|(.*\d)-", text)
    text = negative[negative.lastindex or 0] if negative else text.removeprefix("+")
    group = rf"[{_DECIMAL_MARKS[mark]}\s'’]"
    # Groups of two before the last are India's lakhs and crores.
    whole = rf"\d*|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    match = re.fullmatch(rf"({whole})(?:[{mark}](\d+|-))?", text.strip())
    if not match or not re.search(r"\d", text):
        return None
    digits = re.sub(r"\D", "", match[1]) + "." + (match[2] or "").strip("-")
    return Decimal(f"-{digits}" if negative else digits)
