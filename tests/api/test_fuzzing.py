"""Schemathesis on the API's own description."""

import subprocess

import pytest

from tests.helpers import KEY, serving
from tests.servers import BIN
from tierone.server.app import create_app


@pytest.mark.slow
def test_no_request_gives_a_500(desk, ask, tmp_path):
    ask("A person, please.")
    with serving(create_app(desk)) as url:
        command = [BIN / "schemathesis", "run", f"{url}/openapi.json", "--header", f"Authorization: Bearer {KEY}"]
        command += ["--checks", "not_a_server_error", "--phases", "fuzzing", "--max-examples", "6", "--seed", "1"]
        command += ["--suppress-health-check", "all", "--generation-database", "none"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    assert result.returncode == 0, result.stdout[-3000:]
