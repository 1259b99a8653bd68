"""The data folder of each released format opens whole."""

import json
import tarfile
from datetime import timedelta

import pytest

from tests.console.helpers import Browser
from tests.release.write_folder import HERE, PARTY, SYNC, client_of, opened, send_inquiry
from tierone.server.app import create_app


@pytest.fixture(params=sorted(HERE.glob("format-*.tar.xz")), ids=lambda path: path.name)
def known(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # From Python 3.11.4 on.
        archive.extractall(tmp_path)
    return json.loads((tmp_path / "known.json").read_text())


@pytest.fixture
def desk(known, tmp_path, clock):
    with opened(tmp_path / "home", clock) as desk:
        yield desk


@pytest.fixture
def client(desk):
    with client_of(desk) as client:
        yield client


def without_new_fields(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: without_new_fields(now[name], value) for name, value in then.items() if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_fields, now, then))
    return now


def test_there_is_a_folder_for_the_first_format():
    assert (HERE / "format-0001.tar.xz").exists()


def test_the_api_says_what_it_said(known, client):
    answers = {path: client.get(f"/v1/{path}").json() for path in reversed(known["answers"])}

    # The budget's figures are derived from the verdicts by today's scorer. The verdicts are checked below.
    del known["answers"]["report"]["budget"]
    assert without_new_fields(answers, known["answers"]) == known["answers"]


def test_the_verdicts_are_kept_and_scored_again(known, desk):
    desk.learn()
    assert desk.controls.budget().verdicts == known["answers"]["report"]["budget"]["verdicts"] > 0


def test_conversations_go_on_and_lessons_hold(known, desk, client, clock):
    clock.advance(minutes=1)
    desk.turns.finish_abandoned(timedelta(0))

    assert "$25" in desk.customers.export("cy@example.com").messages[-1].text
    assert send_inquiry(client, SYNC, message_id="first")["type"] == "automated"
    assert send_inquiry(client, "That didn't help")["issue_id"] == known["open_issue"]
    assert [(hit.id, hit.relevance > 0.7) for hit in desk.search(PARTY, 1)] == [("gift-cards", True)]


def test_keys_passwords_mail_and_the_outbox_are_kept(known, desk, client):
    by_key = client.get("/support/input_schema", headers={"Authorization": f"Bearer {known['key']}"})
    [held] = client.get("/v1/mail/held").json()["items"]
    with Browser(create_app(desk)) as browser:
        assert browser.sign_in().url.path.startswith("/console")
        assert "Alex" in browser.text("/console/account")

    assert by_key.is_success
    assert b"auto-replied" in client.get(f"/v1/mail/{held['id']}/original").content
    assert sum(desk.deliveries.backlog().values()) > 0
