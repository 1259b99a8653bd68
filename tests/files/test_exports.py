"""Help desks' exports are known by their shape."""

import json
import re

import pytest

from tests.files import exports
from tests.files.exports import ANSWER, QUESTION
from tierone.channels.past_tickets import read_past
from tierone.domain.errors import Refused
from tierone.knowledge.ingest.exports import records
from tierone.knowledge.ingest.limits import MAX_TAGS

FILES = {
    "zendesk.json": exports.zendesk(),
    "zendesk.ndjson": exports.zendesk(),
    "freshdesk.json": exports.freshdesk(),
    "Tickets0.xml": exports.freshdesk_xml(),
    "intercom.JSON": exports.intercom(),
    "help-scout.json": exports.help_scout(),
    "messages.csv": exports.message_rows(),
    "semicolons.csv": f"All messages\n\n{exports.message_rows(';')}",
}
EXPECTED = [("7", "kim@example.com", QUESTION, ANSWER), ("8", None, "Do you deliver on Sundays?", "We do not.")]


@pytest.fixture
def read(tmp_path):
    def read(name, text, encoding="utf-8", **columns):
        (tmp_path / "Users0.xml").write_text(exports.FRESHDESK_USERS)
        (tmp_path / name).write_text(text, encoding, newline="")
        return [(one.id, one.email, one.text, one.response) for one in read_past(tmp_path / name, columns, None, print)]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_each_gives_the_question_and_staffs_public_answer(read, name, encoding):
    assert read(name, FILES[name], encoding) == EXPECTED


@pytest.mark.parametrize("name", ["zendesk.json", "freshdesk.json", "intercom.JSON"])
def test_a_large_one_is_read_a_ticket_at_a_time(read, monkeypatch, name):
    monkeypatch.setattr(records, "MAX_FILE_SIZE", 10)
    monkeypatch.setattr(records, "_EVENTS", 150 if name == "zendesk.json" else 30)
    assert read(name, FILES[name], "utf-8-sig") == EXPECTED


@pytest.mark.parametrize("name", ["zendesk.ndjson", "freshdesk.json", "help-scout.json"])
def test_whole_numbers_may_have_a_point(read, name):
    assert read(name, re.sub(r'(": -?\d+)(?=[,}\n])', r"\1.0", FILES[name])) == EXPECTED


def test_no_break_spaces_are_spaces(read):
    assert read("a.csv", FILES["messages.csv"].replace("you deliver", "you\xa0deliver")) == EXPECTED


def test_a_reference_to_a_control_character_is_a_space(read):
    thread = {"type": "customer", "body": "<p>Order&#1;512&#x1F;&#33;"}
    [ticket] = read("a.json", json.dumps({"id": 1, "mailboxId": 1, "createdAt": "2026-01-02", "threads": [thread]}))
    assert ticket[2] == "Order 512 !"


def test_a_ticket_with_a_huge_message_is_named_and_passed_over(tmp_path):
    tickets = [
        {"id": number, "mailboxId": 1, "createdAt": "2026-01-02", "threads": [{"type": "customer", "body": body}]}
        for number, body in enumerate(["<p>Why?" * (MAX_TAGS + 1), "<p>How?"], 1)
    ]
    (tmp_path / "a.json").write_text(json.dumps(tickets))
    notes = []
    assert [one.text for one in read_past(tmp_path / "a.json", {}, None, notes.append)] == ["How?"]
    assert "ticket 1, for one of its messages: it has over the limit" in notes[0]


JIRA = """Summary,Issue key,Resolution,Reporter,Created,Description,Comment,Comment
A,S-1,Done,kim@example.com,2026-03-02,Why?,x;y;Which?,x;y;So."""


@pytest.mark.parametrize(
    ("name", "text", "columns", "advice"),
    [
        (
            "a.csv",
            "Id,Subject,Requester,Requester id,Submitter,Resolution time\n1,Lid,Kim,4,Kim,3",
            {},
            "Zendesk has no replies in it; use its JSON",
        ),
        ("a.json", json.dumps({"tickets": [{"id": 1, "via": {}, "submitter_id": 4}]}), {}, "use its JSON export"),
        (
            "a.csv",
            "Ticket ID,Subject,Description,Due by Time,Agent interactions\n1,Lid,Why?,x,1",
            {},
            "Freshdesk has no replies",
        ),
        ("a.json", json.dumps([{"id": "1", "type": "conversation", "source": {}}]), {}, "fetched one by one"),
        ("a.json", json.dumps([{"id": 1, "mailboxId": 1, "threads": 2}]), {}, "embed=threads"),
        ("a.json", exports.freshdesk()[:-40], {}, "not whole JSON"),
        ("a.json", "", {}, "empty or cut off"),
        ("a.json", '[{"id": 1, "score": NaN}]', {}, "invalid char.*near.*NaN"),
        ("a.json", "[" * 500, {}, "nested more than 100"),
        (
            "a.json",
            json.dumps([{"id": 1, "mailboxId": 1, "createdAt": "x", "threads": [{"type": "customer", "body": "Hi"}]}]),
            {},
            "ticket 1: created_at",
        ),
        ("a.xml", "<tickets><ticket/></tickets>", {}, "no Freshdesk tickets"),
        ("a.xml", "<helpdesk-tickets>", {}, "not whole XML"),
        ("a.csv", JIRA, {"id": "Issue key", "email": "Reporter"}, "export of Jira"),
        ("a.csv", JIRA, {"id": "Issue key", "email": "Reporter", "response": "Comment"}, "Comment stands twice"),
        ("a.csv", "id,email,text,resolution,date\n1,kim@example.com,Why?,Done,2026-03-02", {}, "holds states"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_refusal_says_what_to_export_instead(read, name, text, columns, advice):
    with pytest.raises(Refused, match=advice):
        read(name, text, **columns)
