import json
import select
import socket
from xml.etree import ElementTree

import pytest

from tests.evals.helpers import as_tickets, figures, jsonl, opaque_knowledge, questions, records, tierone
from tests.helpers import serving
from tierone import Desk, Settings
from tierone.server.app import create_app

LABELLED = [
    {"text": "Can I buy a gift card from you?", "source_ids": ["gift-cards"]},
    {"text": "How do I reset my password?", "source_ids": ["reset-password"], "category": "Account"},
    {"text": "Do students get a discount?", "source_ids": ["warranty"], "category": "Sales"},
    {"text": "Are you hiring interns in Lisbon?", "source_ids": []},
    {"text": "Are you hiring any interns this summer?", "source_ids": []},
    {"text": "How long is the warranty?"},
]


def test_eval_scores_the_main_source_and_fails_past_the_error_budget(sample, tmp_path):
    before = records(sample)
    result = tierone("eval", jsonl(tmp_path / "q.jsonl", LABELLED), "--json")
    report, counts = json.loads(result.stdout), ("questions", "sent", "judged", "mistakes", "right_category")
    assert [report["overall"][name] for name in counts] == [6, 4, 3, 1, 1]
    assert (result.exit_code, report["passed"]) == (1, False)
    assert report["failures"] == ["1 of 3 judged answers were wrong (33.3%), and the limit is 5%."]
    assert report["gaps"][0]["size"] == 2
    assert "1 of the 4 automatic answers cannot be judged" in report["notes"][0]
    assert "no category here were passed over: Sales" in report["notes"][-1]
    assert records(sample) == before


@pytest.mark.parametrize(("least", "code", "words"), [(0.5, 0, "Passed."), (0.9, 1, "the least allowed is 90%")])
def test_a_team_sets_its_own_limits(sample, tmp_path, least, code, words):
    result = tierone("eval", jsonl(tmp_path / "q.jsonl", LABELLED), "--max-wrong", 0.5, "--min-automated", least)
    assert result.exit_code == code
    assert words in result.stdout
    assert "66.7%" in result.stdout


def test_a_run_in_which_nothing_could_be_judged_does_not_pass(sample, tmp_path):
    (tmp_path / "q.csv").write_text("question,sources\nDo you sell gift cards?,\n")
    report = figures("eval", tmp_path / "q.csv")
    assert (report["passed"], report["overall"]["wrong"]) == (False, None)
    assert "already had 1 of these questions as examples" in report["notes"][1]


@pytest.mark.parametrize(
    ("command", "rows", "more", "cause"),
    [
        ("eval", [{"text": "Hi", "source_ids": ["nonesuch"]}], [], "q.jsonl, row 1: there is no source nonesuch"),
        ("eval", [{"text": "Hi", "label": "returns"}], [], "no column for source_ids"),
        ("eval", LABELLED, ["-o", "report.pdf"], "must end in .html or .json"),
        ("replay", LABELLED, ["-o", "no/such/folder/report.html"], "cannot be written"),
        ("replay", LABELLED, ["--knowledge", "no-such-folder"], "no such file or folder"),
        ("replay", as_tickets([{"text": "Hi", "created_at": "2999-01-01"}]), [], "row 1: created_at is in the future"),
        ("replay", as_tickets([{"text": "Hi", "created_at": "01/02/2025"}]), [], "--date-order"),
    ],
)
def test_a_run_that_cannot_be_made_exits_with_two(sample, tmp_path, command, rows, more, cause):
    result = tierone(command, jsonl(tmp_path / "q.jsonl", rows), *more)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_with_no_knowledge_it_says_so_and_makes_no_data_folder(home, tmp_path):
    assert "There is no knowledge" in tierone("eval", jsonl(tmp_path / "q.jsonl", LABELLED)).stderr
    assert not home.exists()


def test_a_replay_learns_as_it_goes_and_eval_does_not(home, tmp_path):
    given = jsonl(tmp_path / "q.jsonl", questions()), "--knowledge", opaque_knowledge(tmp_path)
    report = figures("replay", *given, "-o", tmp_path / "curve.svg")
    assert [result["text"] for result in report["results"]] == [row["text"] for row in questions()]
    assert not any(result["type"] == "automated" for result in report["results"][:6])
    assert report["last_third"]["answered"] >= 0.7
    assert report["first_third"]["hand_offs"][0]["count"] >= 6
    assert figures("replay", *given) == report
    assert figures("eval", *given)["overall"]["sent"] == 0
    words = " ".join(ElementTree.parse(tmp_path / "curve.svg").getroot().itertext())
    assert f"Answered automatically: {report['last_third']['automated'] * 100:g}% in the last third" in words


def test_tickets_that_were_imported_are_replayed_as_if_unseen_and_earlier_ones_still_help(home, tmp_path):
    tickets = as_tickets(questions())
    everything, later = jsonl(tmp_path / "all.jsonl", tickets[::-1]), jsonl(tmp_path / "later.jsonl", tickets[24:])
    tierone("ingest", opaque_knowledge(tmp_path))
    unseen = figures("replay", everything)
    assert [result["text"] for result in unseen["results"]] == [ticket["text"] for ticket in tickets]
    tierone("import", everything)
    before, again = records(home), figures("replay", everything)
    assert again["results"] == unseen["results"]
    assert "(30) were left out of the copy" in again["notes"][0]
    helped = figures("replay", later)
    assert "(6) were left out" in helped["notes"][0]
    assert [result["right"] for result in helped["results"]] == [True] * 6
    assert records(home) == before


def test_what_staff_say_nothing_answers_is_learned_though_the_knowledge_is_newer_than_the_tickets(sample, tmp_path):
    rows = [{"text": "Do you sell gift cards in your high street shops?", "source_ids": []}] * 6
    results = figures("replay", jsonl(tmp_path / "t.jsonl", as_tickets(rows)))["results"]
    assert results[0]["source"] == "gift-cards"
    assert (results[-1]["confidence"] or 0) < results[0]["confidence"] - 0.2


def test_tickets_that_name_no_sources_are_not_called_right_or_wrong(sample, tmp_path):
    tickets = as_tickets([{"text": row["text"]} for row in LABELLED])
    result = tierone(
        "replay", jsonl(tmp_path / "t.jsonl", tickets), "-o", tmp_path / "r.json", "-o", tmp_path / "r.html"
    )
    report = json.loads((tmp_path / "r.json").read_text())
    assert result.exit_code == 0
    assert [report["overall"]["sent"], report["overall"]["wrong"], report["budget"]["verdicts"]] == [4, None, 0]
    assert "4 of the 4 automatic answers cannot be judged" in result.stdout
    assert "The leaflet in the box explains it." in (tmp_path / "r.html").read_text()


def test_a_replay_goes_through_a_running_server_and_neither_changes_it_nor_sends(sample, tmp_path, monkeypatch):
    tickets = jsonl(tmp_path / "t.jsonl", as_tickets([*LABELLED, {"text": "Where is my order QF-10421?"}]))
    with Desk(Settings()) as desk, serving(create_app(desk)), socket.create_server(("127.0.0.1", 0)) as team:
        before = records(sample)
        for name in ("TIERONE_LOOKUP_URL", "TIERONE_HINDSIGHT_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{team.getsockname()[1]}")
        assert figures("replay", tickets)["overall"]["sent"] >= 3
        assert records(sample) == before
        assert select.select([team], [], [], 0)[0] == [], "something called the team's systems"
