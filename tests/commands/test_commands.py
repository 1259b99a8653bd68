"""The commands, alone and beside a running server."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tests.helpers import ANN, serving
from tierone import Desk, Settings
from tierone.cli.main import main
from tierone.server.app import create_app


@pytest.fixture(params=["alone", "through the server"])
def tierone(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.stdout if code == 0 else result.output

    if request.param == "alone":
        yield run
    else:
        with Desk(Settings()) as desk, serving(create_app(desk)):
            yield run


def test_the_main_job(tierone, tmp_path):
    (tmp_path / "help").mkdir()
    (tmp_path / "help" / "parking.md").write_text("# Where to park\n\nVisitors park behind the shop.")
    (tmp_path / "help" / "broken.docx").write_text("not Word")

    loaded = tierone("ingest", "help", "--base-url", "https://help.example.com", code=1)
    reply = json.loads(tierone("ask", "--email", ANN, "--channel", "email", "--json", "Where do visitors park?"))

    assert ("broken.docx" in loaded, "1 added" in loaded) == (True, True)
    assert (reply["type"], reply["sources"][0]["url"]) == ("automated", "https://help.example.com/parking")
    assert "in effect" in tierone("learn")
    assert json.loads(tierone("report", "--json"))["turns"] == {"automated": 1}
    assert "100.0%" in tierone("report")
    assert "billing" in tierone("thresholds")
    assert "1 sources" in tierone("reindex")
    assert "rows written" in tierone("backup", "copy.db")
    assert "already holds data" in tierone("restore", "copy.db", code=1)


def test_keys_and_customers(tierone):
    assert len(tierone("keys", "add", "shop").strip()) > 30
    assert "shop" in tierone("keys", "list")
    tierone("keys", "revoke", "shop")
    assert "There is no key shop" in tierone("keys", "revoke", "shop", code=1)

    tierone("ask", "--email", ANN, "hello")
    assert json.loads(tierone("customers", "export", "ANN@example.com"))["messages"][0]["text"] == "hello"
    tierone("customers", "erase", "--yes", ANN)
    assert "There is no customer" in tierone("customers", "export", ANN, code=1)


@pytest.mark.parametrize(
    ("env", "arguments", "named"),
    [
        ({}, ["ask", "--email", "nobody", "hello"], "not an email address"),
        ({}, ["ask", "--email", ANN, " "], "text"),
        ({}, ["worker"], "TIERONE_DATABASE_URL"),
        ({}, ["restore-decisions"], "TIERONE_HINDSIGHT_URL"),
        ({"TIERONE_MAX_WRONG_RATE": "5"}, ["learn"], "max_wrong_rate"),
        ({"TIERONE_DATABASE_URL": "mysql://x"}, ["learn"], "postgresql://"),
        ({"TIERONE_EMBEDDER": "/no/such/folder"}, ["learn"], "set TIERONE_EMBEDDER to that folder"),
    ],
)
def test_a_fault_is_one_sentence_that_names_it(tmp_path, env, arguments, named):
    result = CliRunner().invoke(main, arguments, env={"TIERONE_HOME": str(tmp_path)} | env, catch_exceptions=False)

    assert (result.exit_code, named in result.output, len(result.output.splitlines())) == (1, True, 1)


def test_the_environment_wins_over_the_settings_file(tmp_path, monkeypatch):
    (tmp_path / "tierone.toml").write_text('max_wrong_rate = 0.1\ncompany = "Acme"')
    monkeypatch.setitem(Settings.model_config, "toml_file", tmp_path / "tierone.toml")
    monkeypatch.setenv("TIERONE_MAX_WRONG_RATE", "0.02")

    assert (Settings().max_wrong_rate, Settings().company) == (0.02, "Acme")


def test_help_loads_no_heavy_library():
    probe = (
        "import sys, tierone.cli.main; print([name for name in ('pydantic', 'numpy', 'rich') if name in sys.modules])"
    )

    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "[]"
