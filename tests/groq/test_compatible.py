"""An OpenAI-compatible server in place of Groq."""

import json

import pytest
from click.testing import CliRunner

from tests.groq.stand_in import Compatible, Step, classify, draft, error, evaluate
from tests.helpers import ask_through
from tierone.cli.doctor import doctor
from tierone.cli.evaluating import eval_
from tierone.desk.demo.sample_company import SAMPLE

GIFTS = "Do you sell gift cards?"
GOOD = "Our digital gift cards never expire."


@pytest.mark.parametrize(
    ("forms", "refused"), [(("json_schema", "json_object"), 0), (("json_object",), 1), ((), 2)], ids=str
)
def test_it_is_asked_in_the_strictest_form_that_it_takes(open_desk, forms, refused):
    with Compatible([classify(), draft(GOOD), Step("evaluate", content="Sure:\n{json}\nDone.")], forms=forms) as server:
        assert ask_through(open_desk(**server.settings))(GIFTS).message == GOOD
    assert server.kinds == ["classify"] * (refused + 1) + ["draft", "evaluate"]


def test_it_wins_over_groq_and_gets_nobody_elses_key(open_desk, groq, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    with Compatible() as server:
        assert ask_through(open_desk(**server.settings, **groq.settings))(GIFTS).type == "automated"
    assert (server.keys_seen, groq.calls) == ({"Bearer none"}, [])


def test_a_refusal_in_every_form_does_not_loosen_later_requests(open_desk):
    with Compatible([*[error("classify", 400)] * 3, classify(), draft(GOOD), evaluate()]) as server:
        ask = ask_through(open_desk(**server.settings))
        assert "never expire" in ask(GIFTS).message
        assert ask(GIFTS, "bob@example.com").message == GOOD
    assert server.calls[-1].body["response_format"]["type"] == "json_schema"


@pytest.mark.parametrize(
    ("variables", "step", "said"),
    [
        ({}, Step("probe"), "own-model answers."),
        ({"TIERONE_MODEL_KEY": "old"}, None, "check TIERONE_MODEL_KEY"),
        ({"TIERONE_MODEL": "other"}, None, "has no model other"),
        ({"TIERONE_MODEL_URL": "{url}"}, None, "usually ends in /v1"),
        ({"TIERONE_MODEL_URL": "{url}/v1/chat/completions"}, Step("probe"), "own-model answers."),
        ({}, Step("probe", content="Hello!"), "not in the JSON that was asked for"),
        ({"TIERONE_ENTAILMENT": "none"}, Step("probe"), "by their words alone"),
    ],
)
def test_the_doctor_makes_one_call_and_says_what_is_wrong(tmp_path, variables, step, said):
    with Compatible([step] if step else [], key="secret") as server:
        usual = {"TIERONE_MODEL_URL": "{url}/v1", "TIERONE_MODEL": "own-model", "TIERONE_MODEL_KEY": "secret"}
        env = {name: value.format(url=server.url) for name, value in (usual | variables).items()}
        result = CliRunner().invoke(doctor, env=env | {"TIERONE_HOME": str(tmp_path)}, catch_exceptions=False)
    assert said in result.stdout
    assert len(server.calls) <= 1


def test_an_evaluation_shows_the_model_beside_the_local_path(tmp_path):
    cases, page, figures = (tmp_path / name for name in ("cases.csv", "report.html", "report.json"))
    cases.write_text(f"text,source_ids\n{GIFTS},gift-cards\n")
    with Compatible([classify(), draft("Sorry.", can_answer=False), Step("note")]) as server:
        env = {f"TIERONE_{name.upper()}": value for name, value in server.settings.items()}
        arguments = [cases, "--knowledge", SAMPLE / "knowledge" / "saved-replies.csv", "-o", page, "-o", figures]
        result = CliRunner().invoke(eval_, map(str, arguments), env=env, catch_exceptions=False)
    local, remote = json.loads(figures.read_text())["comparison"]
    assert [(one["model"], one["figures"]["Automated"], one["calls"]) for one in (local, remote)] == [
        ("local", "100.0%", 0),
        ("own-model", "0.0%", 3),
    ]
    assert remote["input_tokens"] == sum(len(call.sent) // 4 for call in server.calls)
    assert remote["cost"] == pytest.approx((remote["input_tokens"] * 0.15 + remote["output_tokens"] * 0.6) / 1e6)
    assert all("Tokens sent" in text for text in (result.stdout, page.read_text()))
