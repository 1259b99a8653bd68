"""PDF and Word files, laid out as browsers and word processors do it."""

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from tests.files.helpers import blocks_of, source_of

LINES = [
    "Parcels to the Highlands and to all of Northern",
    "Ireland take a day more, and the courier sends",
    "you a message in the morning.",
]


@pytest.fixture
def page(tmp_path):
    return Canvas(str(tmp_path / "a.pdf"))


@pytest.fixture
def blocks(tmp_path, page):
    def blocks():
        page.save()
        return blocks_of(source_of(tmp_path / "a.pdf").text)

    return blocks


def put(page, lines, left=72, top=700, step=14):
    for number, line in enumerate(lines):
        page.drawString(left, top - number * step, line)


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE"])
def test_a_ruled_tables_cells_may_wrap(tmp_path, alignment):
    rows = [["Zone", "Fee", "Notes"], ["World", "18", Paragraph(" ".join(LINES))], ["EU", "", "Duties are included"]]
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("VALIGN", (0, 0), (-1, -1), alignment)]
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build([Table(rows, colWidths=[38, 30, 150], style=style)])
    assert blocks_of(source_of(tmp_path / "a.pdf").text) == [
        f"- Zone | Fee | Notes\n- World | 18 | {' '.join(LINES)}\n- EU | | Duties are included"
    ]


def test_a_frame_around_a_note_is_no_table(page, blocks):
    page.rect(60, 660, 300, 60)
    put(page, LINES)
    assert blocks() == [" ".join(LINES)]


def test_bullets_may_be_drawn(page, blocks):
    put(page, ["You need:"])
    put(page, ["the receipt", "a photo"], left=102, top=680)
    for height in (684, 670):
        page.circle(92, height, 2, fill=1)
    assert blocks() == ["You need:\n- the receipt\n- a photo"]


def test_widely_spaced_lines_are_one_paragraph(page, blocks):
    put(page, LINES, step=24)
    put(page, LINES, step=24, top=610)
    assert blocks() == [" ".join(LINES)] * 2


def test_running_lines_go_from_columns_and_a_paragraph_in_the_margin_stays(page, blocks):
    for topic in ("tents", "boots"):
        put(page, ["Acme Ltd"], left=30, top=820)
        put(page, ["Confidential"], left=480, top=820)
        for left in (30, 320):
            put(page, [*LINES[:2], f"you a message about {topic}."], left=left, top=765)
        page.showPage()
    assert blocks() == [f"{LINES[0]} {LINES[1]} you a message about {one}." for one in ["tents"] * 2 + ["boots"] * 2]


def test_a_column_may_be_mostly_a_list(page, blocks):
    steps = [f"{number}. Wait." for number in range(1, 14)]
    put(page, [*LINES * 3, *steps], left=30)
    put(page, LINES * 7, left=320)
    found = "\n".join(blocks())
    assert "\n".join(steps) in found
    assert found.count(" ".join(LINES)) == 10


def test_words_steps_carry_on_after_a_note(tmp_path):
    document = docx.Document()
    document.add_paragraph("Print the label.", "List Number")
    document.add_paragraph("Note: use A4 paper.")
    document.add_paragraph("Post it.", "List Number")
    document.add_paragraph("Keep the receipt.", "List Number")
    document.save(tmp_path / "a.docx")
    assert blocks_of(source_of(tmp_path / "a.docx").text) == [
        "1. Print the label.\nNote: use A4 paper.\n2. Post it.\n3. Keep the receipt."
    ]
