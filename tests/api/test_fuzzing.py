"""Schemathesis on the API's own description. For more, set FUZZ to `--seed 2 --max-examples 20`, say."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.helpers import ANN, KEY, serving
from tests.mail.helpers import BOB, OUR_SERVER, SUPPORT
from tests.release.write_folder import fill_by_api
from tests.servers import BIN


def real_ids(client):
    """By the word that comes before the id in a path."""

    def listed(path, field="id"):
        return [item[field] for item in client.get(f"/v1/{path}").json()["items"]]

    known = {
        name: listed(name) for name in ("tickets", "reviews", "proposals", "knowledge", "keys", "staff", "webhooks")
    }
    known |= dict.fromkeys(["customers", "summarise", "escalate"], (ANN, BOB))
    return known | {
        "issues": listed("issues") + listed("tickets", "issue_id"),
        "conversations": listed("tickets", "conversation_id"),
        "decisions": [one["id"] for one in client.get(f"/v1/customers/{BOB}").json()["decisions"]],
        "mail": listed("mail/held"),
        "thresholds": listed("thresholds", "category"),
        "visitor": client.post("/chat/conversations", json={"email": ANN}).json()["token"],
    }


@pytest.mark.slow
def test_no_request_gives_a_500(open_desk, connect, tmp_path):
    desk = open_desk(sample=False, mail_address=SUPPORT, mail_auth_server=OUR_SERVER, early_review_rate=1)
    fill_by_api(client := connect(desk))
    desk.learn()
    (tmp_path / "known.json").write_text(json.dumps(real_ids(client)))
    env = os.environ | {"SCHEMATHESIS_HOOKS": "fuzzing_hooks", "PYTHONPATH": str(Path(__file__).parent)}

    with serving(client.app) as url:
        command = [BIN / "schemathesis", "run", f"{url}/openapi.json", "--header", f"Authorization: Bearer {KEY}"]
        command += ["--checks", "not_a_server_error", "--phases", "fuzzing"]
        command += os.environ.get("FUZZ", "--seed 1 --max-examples 6").split()
        command += ["--suppress-health-check", "all", "--generation-database", "none"]
        result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, check=False)

    print(result.stdout)
    assert result.returncode == 0
