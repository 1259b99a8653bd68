"""A workbook's cells. Calamine holds a sheet's whole rectangle, so wide gaps are closed before it sees them."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from tierone.knowledge.ingest.limits import OverLimit, parsing, read_office_file, with_parts

Cells = Sequence[Any]

_MAX_CELLS = 20_000_000
# A sheet may span this many cells whatever it holds, or else so many for each one that is filled.
_SMALL_SHEET, _SPARSEST = 1_000_000, 50
# These stay even if empty: Calamine miscounts where rows above an OpenDocument table are repeated no times.
_TOP_ROWS = 32
_LAST_ROW, _LAST_COLUMN = 2**24, 2**14

_EXCEL_TAG = re.compile(rb"<(?:\w+:)?(row|c)(?=[\s/>])[^<>]*>")
_REFERENCE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d+)["']""")
_OPEN_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])[^<>]*>")
_REPEATS = re.compile(rb"""\stable:number-(?:rows|columns)-repeated\s*=\s*["'](\d+)["']""")
_OPEN_CONTENT = "content.xml"


class _Tag(NamedTuple):
    """The start of a row or a cell in the XML, with the places that it covers. A row has no columns."""

    found: re.Match[bytes]
    sheet: int
    rows: range
    columns: range
    is_filled: bool


@dataclass(frozen=True)
class _Used:
    """The rows and columns that are kept, in order and counted from 0."""

    rows: list[int]
    columns: list[int]


def read_sheets(path: Path) -> dict[str, Sequence[Cells]]:
    """The visible ones by name. Rows keep their places, but empty columns may be left out."""
    file = read_office_file(path)
    with parsing(path, "a workbook"):
        file, used = _without_gaps(file) if is_zipfile(file) else (file, None)
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as book:
            names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            grids = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
        return {name: _spread(grid, used.rows) if used else grid for name, grid in grids.items()}


def _without_gaps(file: BytesIO) -> tuple[BytesIO, _Used | None]:
    with ZipFile(file) as archive:
        names = [name for name in archive.namelist() if name == _OPEN_CONTENT or "sheets/" in name.lower()]
        parts = {name: archive.read(name) for name in names}
        used, is_compact = _survey(parts)
        if is_compact:
            return file, None
        return with_parts(archive, {name: _closed_up(name, xml, used) for name, xml in parts.items()}), used


def _survey(parts: dict[str, bytes]) -> tuple[_Used, bool]:
    """Also tells whether the sheets can be read as they are."""
    rows, columns, filled, covered = set(range(_TOP_ROWS)), set[int](), 0, 0
    corners: dict[tuple[str, int], tuple[int, int]] = {}
    cells = ((name, tag) for name, xml in parts.items() for tag in _tags(name, xml) if tag.is_filled)
    for name, tag in cells:
        filled, covered = filled + 1, covered + len(tag.rows) * len(tag.columns)
        if tag.rows.stop > _LAST_ROW or tag.columns.stop > _LAST_COLUMN or covered > _room(filled):
            raise OverLimit("it has more rows, columns or repeated cells than a sheet may")
        rows.update(tag.rows)
        columns.update(tag.columns)
        height, width = corners.get((name, tag.sheet), (0, 0))
        corners[name, tag.sheet] = max(height, tag.rows.stop), max(width, tag.columns.stop)
    used, room = _Used(sorted(rows), sorted(columns)), _room(filled)
    if (
        sum(bisect_left(used.rows, down) * bisect_left(used.columns, across) for down, across in corners.values())
        > room
    ):
        raise OverLimit(f"its rows and columns span over the limit of {room:,} cells; save the table by itself")
    return used, sum(down * across for down, across in corners.values()) <= max(_SMALL_SHEET, 2 * filled)


def _room(filled: int) -> int:
    return min(max(_SMALL_SHEET, _SPARSEST * filled), _MAX_CELLS)


def _tags(name: str, xml: bytes) -> Iterator[_Tag]:
    return _open_document_tags(xml) if name == _OPEN_CONTENT else _excel_tags(xml)


def _excel_tags(xml: bytes) -> Iterator[_Tag]:
    """One that does not name its place follows the one before."""
    row, column = 0, 0
    for found in _EXCEL_TAG.finditer(xml):
        place = _REFERENCE.search(found[0])
        if found[1] == b"row":
            row, column = int(place[2]) if place else row + 1, 0
        else:
            row, column = (int(place[2]), _column_number(place[1])) if place else (row, column + 1)
            yield _Tag(found, 0, range(row - 1, row), range(column - 1, column), not found[0].endswith(b"/>"))


def _open_document_tags(xml: bytes) -> Iterator[_Tag]:
    sheet, rows, columns = 0, range(0), range(0)
    for found in _OPEN_TAG.finditer(xml):
        count = int(repeats[1]) if (repeats := _REPEATS.search(found[0])) else 1
        if found[1] == b"table":
            sheet, rows = sheet + 1, range(0)
            continue
        if found[1] == b"table-row":
            rows, columns = range(rows.stop, rows.stop + count), range(0)
        else:
            columns = range(columns.stop, columns.stop + count)
        yield _Tag(found, sheet, rows, columns, b"office:" in found[0] or b"table:formula" in found[0])


def _closed_up(name: str, xml: bytes, used: _Used) -> bytes:
    closed, at = BytesIO(), 0
    for tag in _tags(name, xml):
        rest = _REPEATS.sub(b"", _REFERENCE.sub(b"", xml[tag.found.end(1) : tag.found.end()]))
        place = _count_of(tag, used) if name == _OPEN_CONTENT else _reference_to(tag, used)
        closed.write(xml[at : tag.found.end(1)] + place.encode() + rest)
        at = tag.found.end()
    return closed.getvalue() + xml[at:]


def _count_of(tag: _Tag, used: _Used) -> str:
    kind, own, kept = ("columns", tag.columns, used.columns) if tag.columns else ("rows", tag.rows, used.rows)
    return f' table:number-{kind}-repeated="{bisect_left(kept, own.stop) - bisect_left(kept, own.start)}"'


def _reference_to(tag: _Tag, used: _Used) -> str:
    number, letters = bisect_left(used.columns, tag.columns.start) + 1, ""
    while number:
        number, letter = divmod(number - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f' r="{letters}{bisect_left(used.rows, tag.rows.start) + 1}"'


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters[:4].upper():
        number = 26 * number + letter - ord("A") + 1
    return number


def _spread(grid: Sequence[Cells], places: list[int]) -> list[Cells]:
    """Puts each row back at its number, by which errors name it."""
    rows: list[Cells] = []
    for place, cells in zip(places, grid, strict=False):
        rows += [()] * (place - len(rows))
        rows.append(cells)
    return rows
