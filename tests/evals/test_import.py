import csv
from datetime import UTC, datetime

import openpyxl
import pytest

from tests.evals.helpers import as_tickets, jsonl, opaque_knowledge, questions, records, tierone
from tierone.channels.past_tickets import read_past
from tierone.domain.errors import NotFound, Refused
from tierone.knowledge.ingest.rows.past_tickets import holds_questions, read_questions

HEADER = ["Ticket ID", "Requester", "Description", "Resolution", "Created", "Source IDs", "Via"]
ROWS = [
    [
        13,
        "Bo Sample <Bo@Example.com>",
        "Two lines,\nand a comma",
        "Yes.",
        datetime(2025, 3, 14, tzinfo=UTC),
        "a | 7",
        "Voice",
    ],
    [12, "ann@example.com", "Café?", "No.", datetime(2025, 3, 2, 9, 30, tzinfo=UTC), "none", "Web form"],
    [14, "ann@example.com", "=1+1", "", datetime(2025, 4, 1, tzinfo=UTC), "", "Live chat"],
]


def save(path, header, rows):
    if path.suffix == ".jsonl":
        return jsonl(path, [dict(zip(header, map(str, row), strict=True)) for row in rows])
    if path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8-sig") as file:
            csv.writer(file, delimiter=";").writerows([header, *rows])
        return path
    book = openpyxl.Workbook()
    for row in [header, *rows]:
        book.active.append([cell.replace(tzinfo=None) if isinstance(cell, datetime) else cell for cell in row])
    for cell in book.active["C"]:
        cell.data_type = "s"
    book.save(path)
    return path


@pytest.mark.parametrize("kind", ["jsonl", "csv", "xlsx"])
def test_each_kind_of_export_gives_the_same_tickets_in_date_order(tmp_path, kind):
    path = save(tmp_path / f"tickets.{kind}", HEADER, ROWS)
    assert [
        (t.id, t.email, t.text, t.response, t.created_at, t.source_ids, t.channel) for t in read_past(path, {}, None)
    ] == [
        ("12", "ann@example.com", "Café?", "No.", ROWS[1][4], [], "email"),
        ("13", "bo@example.com", "Two lines,\nand a comma", "Yes.", ROWS[0][4], ["a", "7"], "phone"),
        ("14", "ann@example.com", "=1+1", None, ROWS[2][4], None, "chat"),
    ]
    assert not holds_questions(path, {})


@pytest.mark.parametrize("kind", ["jsonl", "csv", "xlsx"])
def test_labelled_questions_keep_their_order(tmp_path, kind):
    path = save(tmp_path / f"q.{kind}", ["Question", "Label"], [["Why?", "b;a"], ["How?", "[]"], ["Who?", ""]])
    read = read_questions(path, {"source_ids": "Label"})
    assert [(one.text, one.source_ids) for one in read] == [("Why?", ["b", "a"]), ("How?", []), ("Who?", None)]
    assert holds_questions(path, {"source_ids": "Label"})


def one_ticket(tmp_path, columns=None, **fields):
    [ticket] = read_past(jsonl(tmp_path / "t.jsonl", as_tickets([{"text": "Why?"} | fields])), columns or {}, None)
    return ticket


def test_a_help_desks_own_names_and_shapes(tmp_path):
    assert one_ticket(tmp_path, {"text": "Anliegen"}, Anliegen="Wieso?").text == "Wieso?"
    assert one_ticket(tmp_path, subject="Late parcel").text == "Late parcel\nWhy?"
    assert one_ticket(tmp_path, subject="Why?").text == one_ticket(tmp_path, subject="Why?", text="").text == "Why?"
    assert one_ticket(tmp_path, text="<div>Fish &amp; chips?</div>").text == "Fish & chips?"
    assert one_ticket(tmp_path, via={"channel": "email", "from": "phone@example.com"}).channel == "email"
    by_source = one_ticket(tmp_path, Source="Phone")
    assert (by_source.channel, by_source.source_ids) == ("phone", None)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"email": "ann"}, "row 2: email: not an email address"),
        ({"text": " "}, "row 2: it has no text"),
        ({"text": "a" * 20_001}, "row 2: text: .* at most 20000"),
        ({"response": [{"body": "Hi"}]}, "row 2: its response must be one piece of text"),
        ({"source_ids": list(range(21))}, "row 2: it names more than 20 sources"),
        ({"created_at": "soon"}, "row 2: 'soon' in created_at is not a date"),
        ({"created_at": None}, "row 2: it has no created_at"),
        ({"created_at": "03/04/2025"}, "row 2: .*--date-order dmy"),
        ({"id": 0}, "row 2: the id '0' is also that of another ticket"),
    ],
)
def test_a_bad_row_is_named(tmp_path, fields, cause):
    with pytest.raises(Refused, match=cause):
        read_past(jsonl(tmp_path / "t.jsonl", as_tickets([{"text": "Why?"}, {"text": "How?"} | fields])), {}, None)


def test_many_bad_rows_are_named_at_once(tmp_path):
    with pytest.raises(Refused, match=r"(?s)row 2: it has no text.*row 11: it has no text\n12 rows cannot be read"):
        read_past(jsonl(tmp_path / "t.jsonl", as_tickets([{"text": "Why?"}] + [{"text": ""}] * 12)), {}, None)


def test_the_command_loads_once_however_often_it_is_run(sample, tmp_path):
    path = save(
        tmp_path / "t.csv",
        ["No", "From", "Text", "Answer", "Date"],
        [[1, "a@example.com", "Why?", "So.", "03/04/2025"]],
    )
    assert "no column for id" in tierone("import", path).stderr
    command = "import", path, "--column", "id=No", "--date-order", "dmy"
    assert "added, 0 known" in tierone(*command).stdout
    before = records(sample)
    assert "added, 1 known" in tierone(*command).stdout
    assert records(sample) == before
    assert "2025-04-03" in tierone("customers", "export", "a@example.com").stdout


@pytest.fixture
def load(tmp_path):
    return lambda desk, rows: desk.past.load(read_past(jsonl(tmp_path / "t.jsonl", as_tickets(rows)), {}, None))


def test_history_teaches_search_and_is_judged_as_if_unseen(open_desk, load, tmp_path):
    desk, question = open_desk(sample=False), "Can I have my name engraved on it?"
    desk.ingest(opaque_knowledge(tmp_path))
    assert desk.search(question)[0].relevance < 0.3
    loaded = load(desk, questions())
    best = desk.search(question)[0]
    assert (best.id, best.relevance > 0.3) == ("kb-1", True)
    # Nothing could have been found for the first question of each topic.
    assert 15 <= loaded.verdicts == desk.controls.budget().verdicts <= 27


def test_a_wrong_draft_counts_against_the_budget_and_unnamed_sources_do_not(desk, load):
    rows = [{"text": "Do you sell gift cards?", "source_ids": ["returns"]}, {"text": "How long is the warranty?"}]
    assert load(desk, rows).verdicts == 1
    assert desk.controls.budget().wrong_share == pytest.approx(1, abs=0.01)


def test_it_sends_nothing_and_is_neither_in_the_queue_nor_in_the_figures(open_desk, load):
    class Everything:
        name, events, in_order = "everything", ("reply.sent", "ticket.created", "ticket.resolved"), False

    desk = open_desk(senders=lambda _: [Everything()])
    load(
        desk,
        [
            {"text": "Where is my invoice?", "category": "Technical."},
            {"text": "Where is my invoice?", "category": "Tier 2"},
        ],
    )
    assert (desk.deliveries.backlog(), desk.queue.page().items, desk.report().issues) == ({}, [], 0)
    first, second = (desk.customers.export(f"customer{number}@example.com") for number in (0, 1))
    assert [message.role for message in first.messages] == ["customer", "staff"]
    assert [(one.category, one.status) for one in first.issues + second.issues] == [
        ("technical", "resolved"),
        ("billing", "resolved"),
    ]


@pytest.mark.parametrize(
    ("fault", "cause"), [({"source_ids": ["nonesuch"]}, "no source nonesuch"), ({"created_at": "2999-01-01"}, "future")]
)
def test_one_bad_ticket_leaves_nothing_loaded(desk, load, fault, cause):
    with pytest.raises(Refused, match=f"row 2: .*{cause}"):
        load(desk, [{"text": "Why?"}, {"text": "How?"} | fault])
    with pytest.raises(NotFound):
        desk.customers.export("customer0@example.com")


def test_a_new_answer_is_only_proposed_and_erasure_takes_back_a_long_ticket(desk, load):
    long = {"text": "Can I have the tablet engraved for my zorblat? " * 60, "source_ids": ["returns"]}
    new = {"text": "Do you rent tablets?", "response": "We rent tablets to schools by the term.", "source_ids": []}
    vectors = desk.engine.library.index.examples
    before = vectors.keys()
    load(desk, [long, new, {"text": "Is there a discount for students?", "source_ids": ["student-discount"]}])
    assert [proposal.text for proposal in desk.teaching.proposals().items] == [new["response"]]
    assert all(hit.type != "resolution" for hit in desk.search(new["text"]))
    for number in range(3):
        desk.erasure.erase(f"customer{number}@example.com")
    assert vectors.keys() == before
