"""Rows with named fields, from JSON Lines, CSV or Excel."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from tierone.domain.errors import UnreadableFile
from tierone.knowledge.ingest.limits import MAX_FILE_SIZE, TOO_DEEP, read_text
from tierone.knowledge.ingest.rows.workbooks import Cells, read_sheets

JSON_LINES = frozenset({".jsonl", ".ndjson"})
DELIMITED = frozenset({".csv", ".tsv"})
WORKBOOKS = frozenset({".xlsx", ".xlsm", ".xls", ".ods"})
TABLES = JSON_LINES | DELIMITED | WORKBOOKS

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 20
# The columns of a sheet in Excel.
_WIDEST = 16_384
_TERMINAL_CODES = re.compile(r"\x1b\[[\d;]*m|\x00")
_LAST_LINE = re.compile(r"(?i)(?:grand )?totals?:?|sum:?|```")


@dataclass(frozen=True)
class Row:
    """`number` is the row as a spreadsheet shows it, or the line in JSON Lines. `values` has no blank field."""

    number: int
    values: dict[str, Any]


@dataclass(frozen=True)
class _Layout:
    """The fields that are wanted from a file, and the names that they may go by."""

    path: Path
    columns: Mapping[str, Sequence[str]]
    required: Collection[str]
    most: int
    """The size that the file may have."""

    def positions(self, header: Cells) -> dict[str, int]:
        """The column of each field. A column serves one field, and the required fields choose first."""
        free = {key_of(name): position for position, name in reversed(list(enumerate(header[:_WIDEST])))}
        found = {}
        for field in sorted(self.columns, key=lambda field: field not in self.required):
            if name := next((key for key in map(key_of, self.columns[field]) if key in free), None):
                found[field] = free.pop(name)
        return found

    def fit(self, header: Cells) -> tuple[bool, int, int]:
        """How well a row would do as the header. With nothing recognised, the fullest row is the one to report."""
        found = self.positions(header)
        complete = bool(found) and all(field in found for field in self.required)
        return complete, len(found), 0 if found else sum(cell != "" for cell in header)

    def header_index(self, grid: Sequence[Cells]) -> int:
        return max(range(min(len(grid), _ROWS_ABOVE_HEADER + 1)), key=lambda index: self.fit(grid[index]))

    def best_fit(self, grid: Sequence[Cells]) -> tuple[bool, int, int]:
        return self.fit(grid[self.header_index(grid)]) if grid else (False, 0, 0)

    def check(self, header: Cells, found: Collection[str]) -> None:
        for field in self.required:
            if field not in found:
                names = ", ".join(str(name)[:40] for name in header[:30] if name != "")
                wanted = ", ".join(self.columns[field])
                raise UnreadableFile(
                    self.path, f"it has no column for {field} (named one of: {wanted}); its columns are: {names}"
                )

    def row(self, number: int, positions: Mapping[str, int], cells: Cells) -> Row:
        values = {field: _tidy(cells[position]) for field, position in positions.items() if position < len(cells)}
        return Row(number, {field: value for field, value in values.items() if value not in (None, "", {})})


def read_rows(
    path: Path, columns: Mapping[str, Sequence[str]], required: Collection[str], *, most: int = MAX_FILE_SIZE
) -> list[Row]:
    """The rows of a file. A `required` field must have a column, though a row may leave it empty."""
    layout = _Layout(path, columns, required, most)
    kind = path.suffix.lower()
    if kind in JSON_LINES:
        return _json_rows(layout)
    if kind in WORKBOOKS:
        return _grid_rows(layout, _sheet(layout))
    if kind in DELIMITED:
        return _grid_rows(layout, _delimited(layout))
    raise UnreadableFile(path, f"a table must be one of: {', '.join(sorted(TABLES))}")


def header_of(
    path: Path, columns: Mapping[str, Sequence[str]], required: Collection[str], *, most: int
) -> tuple[list[str], bool]:
    """Gives the names of a spreadsheet's columns, and whether the required fields are among them."""
    layout = _Layout(path, columns, required, most)
    grid = _sheet(layout) if path.suffix.lower() in WORKBOOKS else _delimited(layout, _ROWS_ABOVE_HEADER + 1)
    return [*map(str, grid[layout.header_index(grid)])] if grid else [], layout.best_fit(grid)[0]


def key_of(name: object) -> str:
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def _tidy(value: Any) -> Any:
    if isinstance(value, str):
        return _TERMINAL_CODES.sub("", value).replace("\r\n", "\n").strip()
    # Excel keeps every number as a float, so the id 12 comes as 12.0.
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _json_rows(layout: _Layout) -> list[Row]:
    # Not splitlines(), which also cuts at characters that JSON allows inside a string.
    lines = enumerate(read_text(layout.path, most=layout.most).split("\n"), 1)
    records = {number: _json_object(layout.path, number, line) for number, line in lines if line.strip()}
    positions = {keys: layout.positions(keys) for keys in set(map(tuple, records.values()))}
    if records:
        names = dict.fromkeys(name for record in records.values() for name in record)
        layout.check(list(names), {field for found in positions.values() for field in found})
    return [layout.row(number, positions[tuple(record)], list(record.values())) for number, record in records.items()]


def _json_object(path: Path, number: int, line: str) -> dict[str, Any]:
    try:
        # Files that were joined end to end have a byte-order mark at each joint.
        record = json.loads(line.strip().lstrip("\ufeff"), strict=False)
    except RecursionError:
        raise UnreadableFile(path, TOO_DEEP, number) from None
    except ValueError as error:
        cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else "a huge number"
        raise UnreadableFile(path, f"it is not JSON ({cause}); put one whole object on each line", number) from None
    if not isinstance(record, dict):
        raise UnreadableFile(path, "it is not a JSON object; put one {...} on each line", number)
    return record


def _grid_rows(layout: _Layout, grid: Sequence[Cells]) -> list[Row]:
    if not any(map(_is_filled, grid)):
        raise UnreadableFile(layout.path, "it is empty")
    start = layout.header_index(grid)
    header = grid[start]
    positions = layout.positions(header)
    layout.check(header, positions)
    for name in (header[positions[field]] for field in layout.required):
        if [*map(key_of, header)].count(key_of(name)) > 1:
            raise UnreadableFile(layout.path, f"the column {name} stands twice; rename or delete one")
    rows = []
    for number, cells in enumerate(grid[start + 1 :], start + 2):
        if len(cells) > len(header) and _is_filled(cells[len(header) :]):
            cause = "it has more cells than the header; put quotes around text that contains the separator"
            raise UnreadableFile(layout.path, cause, number)
        # Exports that were joined end to end repeat their header.
        if cells and cells != header:
            rows.append(layout.row(number, positions, cells))
    rows = [row for row in rows if row.values]
    return rows[:-1] if rows and _is_summary(rows[-1], grid[rows[-1].number - 1], layout.required) else rows


def _is_summary(row: Row, cells: Cells, required: Collection[str]) -> bool:
    """Whether a table's last row is a total, or the fence of pasted text, and no record."""
    first = next(str(cell).strip() for cell in cells if _is_filled([cell]))
    is_bare = any(field not in row.values for field in required) or all(row.values[one] == first for one in required)
    return bool(_LAST_LINE.fullmatch(first)) and is_bare


def _is_filled(cells: Iterable[Any]) -> bool:
    return any(_tidy(cell) != "" for cell in cells)


def _delimited(layout: _Layout, rows: int | None = None) -> list[Cells]:
    """The cells under the separator that gives the best header, which is surer than guessing from the text."""
    text = read_text(layout.path, most=layout.most)
    separators = _SEPARATORS
    if declared := re.match(r'(?i)"?sep=(.)"?[,;\t]*\n', text):
        separators, text = declared[1], text[declared.end() :]
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_SIZE))
    separator = max(
        separators, key=lambda one: layout.best_fit(list(islice(_split(text, one), _ROWS_ABOVE_HEADER + 1)))
    )
    grid: list[Cells] = []
    try:
        for cells in islice(_split(text, separator, strict=True), rows):
            grid.append(cells or ())
    except csv.Error:
        cause = 'a quoted cell is not closed properly; write a quote inside one as ""'
        raise UnreadableFile(layout.path, cause, len(grid) + 1) from None
    return grid


def _split(text: str, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != " ", strict=strict)


def _sheet(layout: _Layout) -> Sequence[Cells]:
    """The one visible sheet with the wanted columns. Covers and notes may stand beside it."""
    sheets = read_sheets(layout.path)
    fitting = [name for name, grid in sheets.items() if layout.best_fit(grid)[0]]
    if len(fitting) > 1:
        raise UnreadableFile(layout.path, f"several sheets have rows ({', '.join(fitting)}); save each as a file")
    return max(sheets.values(), key=layout.best_fit, default=[])
