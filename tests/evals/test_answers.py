import json

import pytest

from tests.evals.helpers import tierone

ROWS = [
    ("Do you sell gift cards?", "we sell DIGITAL gift cards"),
    ("Is there a Linux app?", "words that no article has | nor these"),
    ("Do you sponsor football clubs?", "none"),
]


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_replies_are_judged_by_their_words(sample, tmp_path, form):
    needs = [[] if phrases == "none" else [{"any": phrases.split(" | ")}] for _, phrases in ROWS]
    lines = {
        "csv": ["Question;Phrases", *map(";".join, ROWS)],
        "jsonl": [
            json.dumps({"turns": [{"text": text, "needs": own}]}) for (text, _), own in zip(ROWS, needs, strict=True)
        ],
    }
    (path := tmp_path / f"cases.{form}").write_text("\n".join(lines[form]))
    result = tierone("eval", path, "-o", tmp_path / "r.json", "-o", tmp_path / "r.html")
    report = json.loads((tmp_path / "r.json").read_text())
    assert [turn["result"] for turn in report["turns"]] == ["good", "wrong", "passed"]
    assert (result.exit_code, report["overall"]["good"], report["overall"]["wrong"]) == (1, 0.5, 0.5)
    assert "words that no article has" in (tmp_path / "r.html").read_text()
