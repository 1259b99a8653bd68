import json
from datetime import timedelta
from pathlib import Path

import pytest
import yaml

from tests.evals.helpers import figures, tierone
from tierone.desk.demo.sample_company import SAMPLE
from tierone.domain.errors import UnreadableFile
from tierone.knowledge.ingest.suites import read_suite


@pytest.fixture
def suite(tmp_path):
    def write(content):
        (tmp_path / "suite.yaml").write_text(content if isinstance(content, str) else yaml.safe_dump(content))
        return tmp_path / "suite.yaml"

    return write


def test_the_sample_companys_suite_passes(home):
    result = tierone("eval", SAMPLE / "suite.yaml", "--knowledge", SAMPLE / "knowledge")
    assert result.exit_code == 0, result.output
    assert "15 of 15 conversations passed." in result.stdout
    assert not home.exists()


def test_the_suite_in_the_docs_passes(sample, suite):
    page = (Path(__file__).parents[2] / "docs" / "evaluation.md").read_text()
    assert figures("eval", suite(page.partition("```yaml")[2].partition("```")[0]))["failures"] == []


def test_every_unmet_expectation_is_named_and_fails_the_run(sample, suite, tmp_path):
    wrong = {
        "type": "Escalation",
        "category": "technical",
        "source": ["returns", "warranty"],
        "reasons": "vip",
        "priority": "high",
        "contact_count": 2,
        "says": ["NEVER   expire", "free of charge"],
        "never_says": "$25",
    }
    turns = [
        {"text": "Do you sell gift cards?", "expect": wrong},
        {"text": "A person, please.", "expect": {"reasons": []}},
    ]
    result = tierone("eval", suite([{"name": "Cards", "turns": turns}]), "-o", tmp_path / "out.json")
    assert result.exit_code == 1
    first, second = json.loads((tmp_path / "out.json").read_text())["conversations"][0]["turns"]
    assert first["failures"] == [
        "expected type escalation, got automated",
        f"expected category technical, got {first['reply']['intent']['category']}",
        "expected priority high, got none",
        "expected contact_count 2, got 1",
        "expected source returns or warranty, got gift-cards",
        "expected reasons vip, got none",
        'the reply does not say "free of charge"',
        'the reply says "$25"',
    ]
    assert second["failures"][0].startswith("expected reasons none, got asked_for_human")
    assert f"Failed: Cards ({tmp_path / 'suite.yaml'}, line 1), turn 1: expected type" in result.stdout


def test_one_conversations_returns_move_no_threshold_for_the_next(sample, suite):
    turns = [
        {"text": "How long does a refund take?", "after": "1 day", "expect": {"contact_count": count}}
        for count in (1, 2, 3)
    ]
    report = figures("eval", suite([{"name": f"Refund {number}", "turns": turns} for number in range(5)]))
    assert report["passed"]
    assert {turn["reply"]["threshold_used"] for one in report["conversations"] for turn in one["turns"]} == {3}


@pytest.mark.parametrize("expect", [{"source": "nonesuch"}, {"reasons": "nonesuch"}, {"category": "nonesuch"}])
def test_an_unknown_name_is_a_fault_of_the_file_and_not_of_the_agent(sample, suite, expect):
    result = tierone("eval", suite([{"name": "One", "turns": [{"text": "Hi", "expect": expect}]}]))
    assert result.exit_code == 2
    assert "line 1, turn 1: there is no" in result.stderr
    assert "nonesuch" in result.stderr


def test_values_stay_as_they_are_written(suite):
    [one] = read_suite(suite("- name: 007\n  turns:\n  - {text: no, after: 1.5h, expect: {says: [5.10, 9:30]}}\n---\n"))
    [step] = one.turns
    assert (one.name, step.text, step.after, step.expect.says) == ("007", "no", timedelta(minutes=90), ["5.10", "9:30"])


TURN = "- name: One\n  turns:\n    - text: Hi\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it has no conversations"),
        ("name: One", "it must be a list of conversations"),
        ("- Hi", "line 1: it must hold keys with values"),
        (TURN, "line 1: no turn has an expect"),
        (TURN + "      expect: {typ: automated}", "line 4: typ: there is no such key"),
        (TURN + "      expect: {type: sent}", "line 4: type: Input should be 'automated'"),
        (
            TURN + "      expect: {says: a}\n      expect: {says: b}",
            "line 5: it is not valid YAML .expect is given twice",
        ),
        (TURN + "      after: 5", "line 4: after: write a pause like"),
        (TURN + "      staff: Hello", "line 3: turns: a turn has either"),
        (TURN + "\texpect: {}", "line 4: it is not valid YAML"),
        (TURN + "      expect: {says: a}\n  customer: {vipp: true}", "line 5: customer: there is no fact vipp"),
        ("- name: One\n  turns:\n    - text: Error: no disk", "line 3: .*quote text that holds"),
        ("- name: One\n  turns: [{staff: Hello}]", "the customer must write first"),
        pytest.param("[" * 2_000, "nested", id="deep"),
    ],
)
def test_a_bad_suite_is_refused_with_its_line(suite, text, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read_suite(suite(text))
