"""What each released format stored opens whole: its data folder, its PostgreSQL database, and its backup."""

import json
import os
from datetime import timedelta

import pytest

from tests.console.helpers import GIFT_CARDS, Browser
from tests.help_desks.chatwoot import Chatwoot
from tests.release import archives
from tests.release.write_folder import ACTIONS, DEE, GLOW, HERE, PARTY, SYNC, client_of, opened, send_inquiry, settle
from tierone.desk.demo.shop import serving_tools, shop
from tierone.server.app import create_app

FORMATS = sorted(path.name[7:11] for path in HERE.glob("format-*.tar.xz"))
ON_POSTGRESQL = "TEST_DATABASE_URL" in os.environ
KINDS = [
    pytest.param("folder", marks=pytest.mark.skipif(ON_POSTGRESQL, reason="is about SQLite")),
    pytest.param("database", marks=pytest.mark.skipif(not ON_POSTGRESQL, reason="needs PostgreSQL")),
    "backup",
]

from_the_second = pytest.mark.parametrize("version", FORMATS[1:])


@pytest.fixture(params=FORMATS)
def version(request):
    return request.param


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


@pytest.fixture
def known(version, kind, tmp_path):
    archives.unpack(HERE / f"{'format' if kind == 'folder' else 'postgres'}-{version}.tar.xz", tmp_path)
    return json.loads((tmp_path / "known.json").read_text())


@pytest.fixture
def open_old(known, kind, storage, tmp_path, clock):
    """The database comes with no vectors. The backup goes into whichever storage the tests are run on."""

    def open_old(**settings):
        if kind == "database":
            archives.load(tmp_path / "dump.sql", storage["database_url"])
        desk = opened(clock, actions=ACTIONS if "action" in known else {}, **storage, **settings)
        if kind == "backup":
            desk.upkeep.restore(tmp_path / "backup.db")
        return desk

    return open_old


@pytest.fixture
def desk(open_old):
    with open_old() as desk:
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


def test_there_is_a_folder_for_each_released_format():
    assert FORMATS[:2] == ["0001", "0002"]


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


@from_the_second
def test_an_open_offer_a_section_lesson_and_a_site_hold(known, desk, client):
    picked = send_inquiry(client, "2", DEE)
    taught = send_inquiry(client, GLOW, "gus@example.com", channel="email")

    assert [one["id"] for one in picked["sources"]] == [known["offered"][1]]
    assert (taught["type"], taught["sources"][0]["section"]["id"]) == ("automated", "lamps#timer")
    assert [hit.id for hit in desk.search("Is postage free?", 1)] == ["postage"]
    desk.sites.remove(desk.sites.all()[0].id)
    assert "postage" not in [one.id for one in desk.knowledge.titles()]


@from_the_second
def test_threads_go_on_and_a_proposed_action_can_be_approved(known, open_old, clock):
    with (
        serving_tools(shop()) as tools_url,
        Chatwoot(clock, known["threads"]) as chatwoot,
        open_old(tools_url=tools_url, **chatwoot.settings) as desk,
        client_of(desk) as client,
    ):
        clock.advance(minutes=1)
        chatwoot.client, (answered, with_staff) = client, known["threads"]
        chatwoot.customer_writes(answered, "Great, thanks!")
        chatwoot.customer_writes(with_staff, GIFT_CARDS)
        settle(desk, chatwoot)
        client.post(f"/v1/actions/{known['action']}/approve").raise_for_status()
        desk.deliveries.deliver_to("tools")

        assert (len(chatwoot.said(answered)), answered["status"]) == (2, "resolved")
        assert (len(chatwoot.said(with_staff)), with_staff["status"]) == (1, "open")
        assert "We have refunded order A-1002." in desk.customers.export("fay@example.com").messages[-1].text
