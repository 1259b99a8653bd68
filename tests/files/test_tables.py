import csv
import io
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files.helpers import quick, write
from tierone.domain.errors import UnreadableFile
from tierone.knowledge.ingest.rows.tables import Row, read_rows

COLUMNS = {"id": ("ticket id", "id"), "text": ("text", "body"), "created": ("created at",)}


def read(path):
    return read_rows(path, COLUMNS, ("id", "text"))


@pytest.mark.parametrize(
    ("content", "number"),
    [
        ('id,text\n12,"Café, please"\n', 2),
        ("ID;Body\r\n12;Café, please\r\n".encode("cp1252"), 2),
        ("Ticket_ID\tid\tText\n12\t9\tCafé, please\n".encode("utf-16"), 2),
        ("\ufeffsep=~\nid~text\n12~Café, please", 2),
        ("Tickets, March\n\nid;text;created-at\n;;\n 12 ;Café, please;;\nid;text;created-at\n", 5),
        ('id,text\n12,"\x1b[32mCafé, please\x1b[0m"\nTotal,\n', 2),
        ('id, text\r12, "Café, please"\r', 2),
    ],
)
def test_csv_as_people_save_it(tmp_path, content, number):
    assert read(write(tmp_path / "a.CSV", content)) == [Row(number, {"id": "12", "text": "Café, please"})]


def test_a_long_cell(tmp_path):
    assert read(write(tmp_path / "a.csv", "id,text\n1," + "x" * 200_000))[0].values["text"] == "x" * 200_000


def test_json_lines_keep_their_types(tmp_path):
    file = write(tmp_path / "a.jsonl", '{"id": 0, "Body": "a\u2028b", "x": 1}\n\n{"id": [1], "text": null}')
    assert read(file) == [Row(1, {"id": 0, "text": "a\u2028b"}), Row(3, {"id": [1]})]


def test_excel(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Tickets")
    for row in ([], [None, "Export"], [None, "Id", "Text", "Created at"], [None, 12.0, "Hi", date(2024, 3, 1)]):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    [row] = read(tmp_path / "a.xlsx")
    assert row == Row(4, {"id": 12, "text": "Hi", "created": date(2024, 3, 1)})
    assert str(row.values["id"]) == "12"
    book.copy_worksheet(sheet)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(UnreadableFile, match="several sheets"):
        read(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id;words\n1;x", "no column for text .*its columns are: id, words"),
        ("a.jsonl", '{"id": 1, "words": "x"}', "no column for text .*its columns are: id, words"),
        ("a.csv", "id,text\n1,Hello, world", "row 2: it has more cells"),
        ("a.csv", 'id,text\n1,a\n2,"open\n3,b\n', "row 3: a quoted cell is not closed"),
        ("a.jsonl", '{"id": 1, "text": "x"}\n{"id": ', "row 2: it is not JSON"),
        ("a.jsonl", "[1]", "row 1: it is not a JSON object"),
        ("a.jsonl", "[" * 5000, "row 1: it is nested"),
        ("a.pdf", "x", "a table must be one of"),
    ],
    ids=range(8),
)
def test_refusals(tmp_path, name, content, message):
    with pytest.raises(UnreadableFile, match=message):
        read(write(tmp_path / name, content))


@quick
@given(
    texts=st.lists(st.text("aé€,;|\t\n\" '", min_size=1).map(str.strip).filter(bool), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_what_a_spreadsheet_writes_is_read_back(tmp_path_factory, texts, separator, encoding):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    file = write(tmp_path_factory.getbasetemp() / "round-trip.csv", out.getvalue().encode(encoding))
    assert [row.values["text"] for row in read(file)] == texts
