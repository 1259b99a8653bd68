"""What a team's files hold that no customer may be sent, and layouts that are easy to misread."""

import json

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.helpers import ask_through
from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest.sources import read_sources


def read(folder, files=()):
    for name, text in dict(files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    results = list(read_sources(folder, "https://help.example"))
    assert [one.error for one in results if one.error] == []
    return {one.id: one.text for result in results for one in result.sources}, [
        note for one in results for note in one.notes
    ]


def test_drafts_restricted_articles_and_old_versions_are_passed_over_and_named(tmp_path):
    rows = [
        {"id": key, "title": key, "body": "Text."} | own
        for key, own in {"open": {"draft": False, "user_segment_id": None}, "agents": {"user_segment_id": 4}}.items()
    ]
    sources, notes = read(
        tmp_path,
        {
            "a.md": "---\ndraft: true\n---\nSoon.",
            "b.md": "+++\npublished = false\n+++\nSoon.",
            "c.md": "---\ndraft: false\n---\nNow.",
            "rows.jsonl": "\n".join(map(json.dumps, rows)),
            "rows.csv": "Title,Content,Status\nLive,Text.,Published\nOld,Text.,Archived",
            "docs/pair.md": "Scan the code.",
            "versioned_docs/version-1.0/pair.md": "Type 0000.",
        },
    )
    assert (sorted(sources), len(notes)) == (["c", "docs/pair", "live", "open"], 5)


@pytest.mark.parametrize(
    "text",
    [
        "Hello {%customer.firstName%}, lids go on the top rack. Best, {%user.firstName%}",
        "Hi {{requester.name}},\n\nLids go on the top rack.\n\nKind regards,\n{{agent.name}}\n{{agent.signature}}",
        "Dear [CUSTOMER NAME], lids go on the top rack.",
        "Lids go on the top rack, {{ contact.first_name }}.",
    ],
)
def test_a_saved_reply_loses_its_greeting_and_signature(tmp_path, text):
    assert read(tmp_path, {"a.csv": f'title,answer\nLids,"{text}"'}) == ({"lids": "Lids go on the top rack."}, [])


def test_a_reply_with_any_other_placeholder_is_never_sent(tmp_path, desk):
    text = "Your engraving is ready on {{ticket.due_date}}."
    assert "never sent, for a placeholder: row 2" in read(tmp_path, {"a.csv": f"title,answer\nEngraving,{text}"})[1][0]
    desk.knowledge.put(Source(id="a", title="When is my engraving ready?", text=text, type="faq"))
    assert "{{" not in ask_through(desk)("When is my engraving ready?").model_dump_json(
        include={"message", "suggestions"}
    )


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (
            'Open the {{< param app >}} app. See [this]({{< relref "b.md" >}}).',
            "Open the app. See [this](https://help.example/b).",
        ),
        ('{{< note >}}Turn {{< kbd "Wi-Fi" >}} on.{{< /note >}}', "Turn Wi-Fi on."),
        ("Ask {{ site.company }} staff. Write `{{ site.x }}`.", "Ask staff. Write `{{ site.x }}`."),
        ('<Card title="Lids" description={"They last a year."} icon="x" />', "Lids: They last a year."),
        ('Press <Key label="Save" /> now.', "Press Save now."),
        (
            "<Tabs values={[{label: 'On a Mac', value: 'm'}]}>\n<TabItem value=\"m\">\nQuit.\n</TabItem>\n</Tabs>",
            "On a Mac:\n\nQuit.",
        ),
    ],
)
def test_a_shortcode_or_a_component_leaves_its_words(tmp_path, written, shown):
    assert read(tmp_path, {"a.md": written, "b.md": "B."})[0]["a"] == shown


def test_words_hidden_text_is_left_out_and_two_header_rows_are_joined(tmp_path):
    file = docx.Document()
    file.add_paragraph("Repairs take a week.").add_run(" Staff only: stall them.").font.hidden = True
    table = file.add_table(3, 3)
    for (row, column), text in {
        (0, 0): "Model",
        (0, 1): "Out of warranty",
        (1, 1): "Parts",
        (1, 2): "Labour",
        (2, 0): "Mini",
        (2, 1): "$5",
        (2, 2): "$9",
    }.items():
        table.cell(row, column).text = text
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 1).merge(table.cell(0, 2))
    file.save(tmp_path / "a.docx")
    sources, notes = read(tmp_path)
    assert ("stall" in sources["a"], "hidden text was left out" in notes[0]) == (False, True)
    assert (
        "| Model | Out of warranty, Parts | Out of warranty, Labour |\n| --- | --- | --- |\n| Mini | $5 | $9 |"
        in sources["a"]
    )


@pytest.mark.parametrize("count", [2, 3])
def test_a_pdfs_columns_are_read_one_after_the_other(tmp_path, count):
    page, names = Canvas(str(tmp_path / "a.pdf")), ["Kettles", "Toasters", "Blenders"][:count]
    page.setFont("Helvetica", 20)
    page.drawString(40, 740, "Looking after the things in your kitchen")
    for place, name in enumerate(names):
        left, lines = (
            40 + place * 520 // count,
            [f"Wipe your {name.lower()} with a damp", "cloth and let them dry before", "you put them away."],
        )
        page.setFont("Helvetica", 14)
        page.drawString(left, 700, name)
        page.setFont("Helvetica", 10)
        for number, line in enumerate(lines):
            page.drawString(left, 680 - 12 * number, line)
    page.save()
    said = "## {0}\n\nWipe your {1} with a damp cloth and let them dry before you put them away."
    assert read(tmp_path)[0]["a"].endswith("\n\n".join(said.format(name, name.lower()) for name in names))
