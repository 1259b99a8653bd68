import pytest
from click.testing import CliRunner

from tests.groq.stand_in import KEY, Step
from tests.helpers import free_port
from tierone.cli.doctor import doctor


@pytest.fixture
def run(tmp_path, groq):
    def run(**variables):
        usual = {"TIERONE_HOME": str(tmp_path / "home"), "GROQ_API_BASE": groq.url}
        return CliRunner().invoke(doctor, env=usual | variables, catch_exceptions=False)

    return run


def test_a_fresh_installation_is_well(run):
    result = run()
    assert result.exit_code == 0
    assert [line.split()[:2] for line in result.stdout.splitlines()][:4] == [
        ["ok", name] for name in ("settings", "embedder", "storage", "model")
    ]
    assert "tierone ingest" in result.stdout


def test_a_good_key_is_confirmed_though_pasted_with_a_line_break(run, groq):
    groq.expect(Step("probe"))
    result = run(GROQ_API_KEY=f"{KEY}\n")
    assert (result.exit_code, "Groq accepts the key" in result.stdout) == (0, True)


@pytest.mark.parametrize(
    ("variables", "remedy"),
    [
        ({"GROQ_API_KEY": "gsk_old"}, "check GROQ_API_KEY"),
        ({"GROQ_API_KEY": "“gsk_old”"}, "check GROQ_API_KEY"),
        ({"GROQ_API_KEY": KEY, "TIERONE_MODEL": "qwen/qwen3-32b"}, "set TIERONE_MODEL to a current one"),
        ({"TIERONE_MAX_WRONG_RATE": "5"}, "max_wrong_rate"),
        ({"TIERONE_GROQ_API_KEY": "gsk_old"}, "Did you mean GROQ_API_KEY?"),
        ({"TIERONE_MODLE": "x"}, "Did you mean TIERONE_MODEL?"),
    ],
)
def test_a_fault_comes_with_its_remedy(run, variables, remedy):
    result = run(**variables)
    (failure,) = [line for line in result.stdout.splitlines() if line.startswith("FAIL")]
    assert result.exit_code == 1
    assert remedy in failure
    assert "gsk_" not in result.output


def test_every_fault_is_reported_in_one_run(run, tmp_path):
    (tmp_path / "file").touch()
    nowhere = f"http://127.0.0.1:{free_port()}"
    result = run(
        TIERONE_HOME=str(tmp_path / "file"), GROQ_API_KEY=KEY, GROQ_API_BASE=nowhere, TIERONE_LOOKUP_URL=nowhere
    )
    failed = [line.split()[1] for line in result.stdout.splitlines() if line.startswith("FAIL")]
    assert failed == ["storage", "model", "look-up"]
