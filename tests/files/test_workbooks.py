"""Cells that stand far from a workbook's table."""

import zipfile

import openpyxl
import pytest

from tierone.domain.errors import UnreadableFile
from tierone.knowledge.ingest.rows.tables import Row, read_rows

ROWS = [Row(3, {"id": 1, "text": "One"}), Row(70_000, {"id": 2, "text": "Two"})]
TABLE = {"B2": "id", "AB2": "text", "B3": 1, "AB3": "One", "B70000": 2, "AB70000": "Two"}


def read(path):
    return read_rows(path, {"id": ["id"], "text": ["text"]}, ["id", "text"])


def excel(path, cells):
    book = openpyxl.Workbook()
    for place, value in cells.items():
        book.active[place] = value
    book.active["C9"].number_format = "0.00"
    book.create_sheet("Notes")["D5"] = "Read me"
    book.save(path)
    return path


def open_document(path, rows):
    """A number in `rows` stands for so many empty rows, and in a row for so many empty cells."""

    def cell(value):
        if isinstance(value, int):
            return f'<table:table-cell table:number-columns-repeated="{value}"/>'
        return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'

    def row(cells):
        count, cells = (cells, [16_384]) if isinstance(cells, int) else (1, cells)
        return f'<table:table-row table:number-rows-repeated="{count}">{"".join(map(cell, cells))}</table:table-row>'

    table = f'<table:table table:name="A">{"".join(map(row, rows))}</table:table>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content>{table}</office:document-content>")
    return path


@pytest.mark.parametrize("stray", [{}, {"BB200000": "x"}, {"ZZ1": " ", "C99999": 0}])
def test_a_stray_cell_in_excel_changes_nothing(tmp_path, stray):
    assert read(excel(tmp_path / "a.xlsx", TABLE | stray)) == ROWS


@pytest.mark.parametrize("stray", [[], [200_000, [50, "x"]]])
def test_a_stray_cell_in_an_open_document_changes_nothing(tmp_path, stray):
    rows = [1, [1, "id", 2, "text"], [1, "a", 2, "One"], 50, 45, [4, "Two", 900], *stray, 500_000]
    assert read(open_document(tmp_path / "a.ods", rows)) == [
        Row(3, {"id": "a", "text": "One"}),
        Row(99, {"text": "Two"}),
    ]


def test_cells_that_are_strewn_all_over_are_refused(tmp_path):
    cells = {f"{openpyxl.utils.get_column_letter(place)}{place}": "x" for place in range(1, 1_100)}
    with pytest.raises(UnreadableFile, match="span over the limit of 1,000,000 cells"):
        read(excel(tmp_path / "a.xlsx", cells))
