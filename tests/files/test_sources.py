import zipfile

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import ListFlowable, Paragraph, SimpleDocTemplate, Table

from tests.files.helpers import blocks_of, error_of, source_of, sources_of, write
from tierone.domain.errors import Refused
from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest import limits
from tierone.knowledge.ingest.limits import read_text
from tierone.knowledge.ingest.outline import Division, split
from tierone.knowledge.ingest.sources import read_sources


def test_a_folder_is_read_in_order_and_a_bad_file_stops_nothing(tmp_path):
    for name in ("b.TXT", "a/v1.2.md", "a/bad.pdf", "b.md", ".git/x.md", ".x.md", "~$lock.docx", "logo.png"):
        write(tmp_path / name, "Text")
    results = list(read_sources(tmp_path, None))
    assert [(result.file.name, [source.id for source in result.sources]) for result in results] == [
        ("bad.pdf", []),
        ("v1.2.md", ["a/v1.2"]),
        ("b.TXT", ["b"]),
        ("b.md", []),
    ]
    assert "cannot be read as a PDF" in str(results[0].error)
    assert "'b' is already taken" in str(results[3].error)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.png", "x", "this kind of file is not read"),
        ("a.md", "---\ntitle: A\n---\n", "it has no text"),
        ("a.txt", b"\x89PNG\0\0\0\0", "not a text file"),
        ("a.docx", "x", "cannot be read as a Word file"),
        ("a.xlsx", "x", "cannot be read as a workbook"),
        ("a.csv", "", "it is empty"),
        ("a.csv", "title,text\n", "it has no rows"),
        ("a.csv", "title,text\nA,x\nB,\n", "row 3: its text is empty"),
        ("a.csv", "title,text\nA b,x\na B,y\n", "row 3: the id 'a-b' is also that of row 2"),
        ("a.csv", "title,text,url\nA,x,/a\n", "row 2: url"),
        ("a.jsonl", '{"title": "A", "text": "x", "type": "resolution"}', "row 1: its type is 'resolution'"),
        ("a.jsonl", '{"title": "A", "text": ["x"]}', "row 1: text"),
    ],
)
def test_refusals_name_the_cause(tmp_path, name, content, cause):
    assert cause in error_of(write(tmp_path / name, content))


@pytest.mark.parametrize("name", ["gone", "gone.md"])
def test_a_missing_file(tmp_path, name):
    assert "no such file" in error_of(tmp_path / name)


def test_a_base_url_needs_its_scheme(tmp_path):
    with pytest.raises(Refused, match="full address"):
        list(read_sources(tmp_path, "help.a.test"))


def test_size_limits(tmp_path, monkeypatch):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(limits.MAX_FILE_SIZE + 1)
    assert "limit of 25 MB" in error_of(tmp_path / "a.txt")
    monkeypatch.setattr(limits, "MAX_UNPACKED_SIZE", limits.MEGABYTE)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 2 * limits.MEGABYTE)
    assert "unpacks to over the limit of 1 MB" in error_of(tmp_path / "a.docx")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Возврат товара возможен в течение 30 дней.", "cp1251"),
        ("返品は30日以内に可能です。", "cp932"),
        ("Price: £20", "cp1252"),
        ("Ask for José Muñoz", "cp1252"),
    ],
)
def test_a_file_in_a_windows_code_page_is_read_as_it_was_typed(tmp_path, text, encoding):
    assert read_text(write(tmp_path / "a.txt", text.encode(encoding))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text(tmp_path, encoding):
    assert source_of(write(tmp_path / "a.txt", "Café’s\r\n€5".encode(encoding))).text == "Café’s\n€5"


def test_knowledge_rows(tmp_path):
    lines = '{"id": 7, "title": "A", "text": "x"}\n\n{"id": "B/1", "title": "B", "text": "<p>y <b>z</b></p>", '
    file = write(tmp_path / "a.jsonl", lines + '"type": "faq", "url": null, "questions": ["a|b"]}\n')
    assert sources_of(file) == [
        Source(id="7", title="A", text="x"),
        Source(id="B/1", title="B", text="y **z**", type="faq", questions=["a|b"]),
    ]


def test_saved_replies(tmp_path):
    file = write(tmp_path / "a.csv", 'QUESTION,Answer,Examples\nWhere is it?,On its way.,"late | lost\nslow"\n')
    assert source_of(file) == Source(
        id="where-is-it", title="Where is it?", text="On its way.", type="faq", questions=["late", "lost", "slow"]
    )


def test_a_spreadsheets_id_and_title_are_tidied(tmp_path):
    source = source_of(write(tmp_path / "a.tsv", "id\tname\treply\n12.0\tLate\xa0 fees\tNone."))
    assert (source.id, source.title) == ("12", "Late fees")


def test_word(tmp_path):
    document = docx.Document()
    document.add_heading("Returns", 0)
    document.add_paragraph("To return it:")
    document.add_paragraph("Pack it.", "List Number")
    document.add_paragraph("Post it.", "List Number")
    document.add_heading("Fees", 2)
    table = document.add_table(2, 2)
    for cell, text in zip([*table.row_cells(0), *table.row_cells(1)], ["Zone", "Fee", "EU", "€5"], strict=True):
        cell.text = text
    document.save(tmp_path / "a.docx")
    source = source_of(tmp_path / "a.docx")
    assert source.title == "Returns"
    assert split(source.text) == [
        Division(("Returns",), ("To return it:\n1. Pack it.\n2. Post it.",)),
        Division(("Returns", "Fees"), ("- Zone: EU; Fee: €5",)),
    ]


def write_pdf(path, *pages):
    canvas = Canvas(str(path))
    for number, lines in enumerate(pages, 1):
        canvas.setFont("Helvetica", 9)
        canvas.drawString(72, 810, "Acme handbook")
        canvas.drawString(72, 30, f"Page {number}")
        for size, height, text in lines:
            canvas.setFont("Helvetica", size)
            canvas.drawString(72, height, text)
        canvas.showPage()
    canvas.save()
    return path


def test_pdf(tmp_path):
    wrapped = [(11, 700, "Send it back within thirty days to the address of"), (11, 686, "Acme at <your depot>.")]
    first = [(20, 730, "Returns"), *wrapped, (11, 660, "To return it:"), (11, 646, "1. Pack it.")]
    second = [(11, 730, "2. Post it."), (14, 700, "Fees"), (11, 680, "There are none.")]
    source = source_of(write_pdf(tmp_path / "a.pdf", first, second))
    assert source.title == "Returns"
    assert split(source.text) == [
        Division(("Returns",), (f"{wrapped[0][2]} {wrapped[1][2]}", "To return it:\n1. Pack it.\n2. Post it.")),
        Division(("Returns", "Fees"), ("There are none.",)),
    ]


def test_a_pdf_with_no_text_points_to_ocr(tmp_path):
    assert "OCR" in error_of(write_pdf(tmp_path / "a.pdf", [], []))


def test_a_pdfs_lists_and_tables_are_read_across(tmp_path):
    steps = ListFlowable([Paragraph("Pack it."), Paragraph("Post it.")])
    needs = ListFlowable([Paragraph("a box"), Paragraph("tape")], bulletType="bullet")
    fees = Table([["Zone", "Fee"], ["EU", "5"]], colWidths=150)
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build([steps, Paragraph("Bring:"), needs, Paragraph("Fees:"), fees])
    assert blocks_of(source_of(tmp_path / "a.pdf").text) == [
        "1. Pack it.\n2. Post it.",
        "Bring:\n- a box\n- tape",
        "Fees:\n- Zone | Fee\n- EU | 5",
    ]
