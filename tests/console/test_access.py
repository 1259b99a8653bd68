import re

import pytest
from fastapi.routing import iter_route_contexts

from tests.console.helpers import GIFT_CARDS, PASSWORD, UNKNOWN, Browser, add_member
from tests.helpers import ANN, KEY
from tierone.domain.records.customers import customer_id
from tierone.domain.records.staff import MemberChange
from tierone.server.app import create_app

PUBLIC = re.compile(r"/healthz|/docs|/openapi\.json|/static|/console/sign-in|/chat(/.+)?|/hooks/.+")
JSON = {"Accept": "application/json"}


def routes_of(app):
    found = [(method, one.path) for one in iter_route_contexts(app.routes) for method in one.methods or ["GET"]]
    assert len(found) > 100
    return [(method, re.sub(r"\{.*?}", "x", path)) for method, path in found if not PUBLIC.fullmatch(path)]


def test_no_route_is_open_unless_it_is_listed_as_public(app, new_browser):
    stranger = new_browser()
    visitor = stranger.post("/chat/conversations", json={"email": ANN}).json()["token"]
    for headers in (JSON, JSON | {"Authorization": f"Bearer {visitor}", "Cookie": "tierone_session=guess"}):
        statuses = {route: stranger.request(*route, headers=headers).status_code for route in routes_of(app)}
        assert {route: status for route, status in statuses.items() if status != 401} == {}


def test_nothing_changes_without_the_csrf_token(app, admin):
    changing = [route for route in routes_of(app) if route[0] != "GET" and route[1] != "/control"]
    answers = {route: admin.request(*route, headers=JSON | {"X-CSRF-Token": "wrong"}) for route in changing}
    assert [route for route, answer in answers.items() if answer.status_code != 403 or "CSRF" not in answer.text] == []


def test_a_sign_in_counts_on_the_api_and_names_the_member(agent, ask):
    ticket = ask(UNKNOWN).ticket_id
    assert agent.get("/v1/tickets").json()["items"][0]["id"] == ticket
    claimed = agent.post(f"/v1/tickets/{ticket}/claim", headers={"X-CSRF-Token": agent.csrf})
    assert claimed.json()["assignee"] == "Sam"


def test_an_agent_can_stop_autonomy_through_the_api_but_not_resume_it(agent):
    agent.headers.update(JSON | {"X-CSRF-Token": agent.csrf})
    assert agent.post("/v1/autonomy/stop").json()["stopped"]
    assert agent.put("/v1/autonomy", json={"stopped": False}).status_code == 403


def test_an_agent_cannot_do_what_admins_do(desk, agent, ask):
    ask(GIFT_CARDS)
    for path in ("/console/staff", "/console/keys", "/console/audit", "/v1/audit", "/v1/keys"):
        assert agent.get(path).status_code == 403
    erase = f"/console/customers/{desk.views.id_of(ANN)}/erase"
    for path in (erase, "/console/automation", "/console/thresholds/faq", "/console/staff/Sam", "/console/keys"):
        assert agent.submit(path, percent=9, threshold=2, role="admin", name="mine").status_code == 403
    assert "Only an admin can change these" in agent.text("/console/dashboard")


def test_signing_in_leads_to_the_page_that_was_wanted_and_to_no_other_site(desk, new_browser):
    browser = new_browser()
    assert "tierone staff add" in browser.text("/console/sign-in")
    add_member(desk)
    wanted = browser.get("/console/dashboard?days=7").url.params["next"]
    assert browser.sign_in(" ALEX ", next=wanted).url.raw_path == b"/console/dashboard?days=7"
    for elsewhere in ("https://other.example", "//other.example/console"):
        assert browser.sign_in(next=elsewhere).url == "http://testserver/console"


def test_the_cookie_is_closed_to_scripts_and_neither_it_nor_the_password_is_stored(desk, new_browser):
    add_member(desk)
    answer = new_browser(base_url="https://testserver", follow_redirects=False).sign_in()
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(answer.headers["set-cookie"].split("; "))
    stored = b"".join(file.read_bytes() for file in desk.settings.home.glob("*.sqlite3*"))
    assert PASSWORD.encode() not in stored and answer.cookies["tierone_session"].encode() not in stored


@pytest.mark.parametrize("name", ["Alex", "Nobody"])
def test_guessing_is_stopped_and_tells_nothing_of_who_exists(desk, new_browser, name):
    add_member(desk)
    guesser = new_browser()
    guesses = [guesser.sign_in(name, f"guess\0{number}") for number in range(5)]
    assert all(one.status_code == 401 and "name or the password is wrong" in one.text for one in guesses)
    stopped = guesser.sign_in(name)
    assert (stopped.status_code, "try again in 5 minutes" in stopped.text) == (429, True)
    assert new_browser(client=("192.0.2.1", 1)).sign_in().url.path == "/console"


@pytest.mark.parametrize("header", [{"Sec-Fetch-Site": "cross-site"}, {"Origin": "https://other.example"}])
def test_another_site_cannot_sign_a_browser_in(desk, new_browser, header):
    add_member(desk)
    answer = new_browser().post("/console/sign-in", data={"name": "Alex", "password": PASSWORD}, headers=header)
    assert answer.status_code == 403 and not answer.cookies


def test_a_session_ends_by_signing_out_a_new_password_removal_or_age(desk, signed_in, clock):
    browsers = {name: signed_in(name, "agent") for name in ("out", "changed", "removed", "aged")}
    cookies = {name: browser.cookies["tierone_session"] for name, browser in browsers.items()}
    browsers["out"].do("/console/sign-out")
    desk.staff.change("changed", MemberChange(password="another password"))
    desk.staff.remove("removed")
    assert [name for name, cookie in cookies.items() if desk.staff.session(cookie)] == ["aged"]
    clock.advance(days=7)
    assert browsers["aged"].get("/console").url.path == "/console/sign-in"


def test_sessions_and_chats_outlive_the_process(admin, open_desk):
    token = admin.post("/chat/conversations", json={"email": ANN}).json()["token"]
    with Browser(create_app(open_desk()), cookies=admin.cookies) as again:
        assert again.get("/console").url.path == "/console"
        assert again.get("/chat/messages", headers={"Authorization": f"Bearer {token}"}).status_code == 200


def test_changing_ones_password_needs_the_old_one(agent, new_browser):
    assert "current password" in agent.submit("/console/account", current="no", password="a new password").text
    assert "at least 10" in agent.submit("/console/account", current=PASSWORD, password="short").text
    agent.do("/console/account", current=PASSWORD, password="caf\u00e9 au lait, please")
    assert agent.get("/console").url.path == "/console"
    assert new_browser().sign_in("Sam", "cafe\u0301 au lait, please").url.path == "/console"


def test_admins_manage_staff_but_cannot_leave_no_admin(desk, admin, ask):
    admin.do("/console/staff", name="Robin", password=PASSWORD, role="agent")
    assert admin.submit("/console/staff", name="robin", password=PASSWORD).status_code == 409
    assert "only admin" in admin.submit("/console/staff/Alex/remove").text
    assert "only admin" in admin.submit("/console/staff/Alex", role="agent").text
    ticket = desk.queue.claim(ask(UNKNOWN).ticket_id, "Robin")
    admin.do("/console/staff/Robin/remove")
    assert (desk.queue.get(ticket.id).status, [one.name for one in desk.staff.all()]) == ("pending", ["Alex"])


def test_a_key_is_shown_once_and_opens_no_page(desk, admin, new_browser):
    page = admin.post("/console/keys", data={"csrf": admin.csrf, "name": "shop", "scope": "full"}).text
    key = re.search(r'id="new-key"[^>]*>(.+?)<', page)[1]
    program, bearer = new_browser(), {"Authorization": f"Bearer {key}"}
    assert program.get("/v1/tickets", headers=bearer).status_code == 200
    assert program.get("/console", headers=bearer).url.path == "/console/sign-in"
    assert key not in admin.get("/console/keys").text + admin.get("/console/audit").text
    admin.do(f"/console/keys/{desk.keys.all()[0].id}/revoke")
    assert program.get("/v1/tickets", headers=bearer).status_code == 401


def test_the_audit_trail_says_who_did_what_and_holds_nothing_of_the_customer(desk, admin, new_browser, ask):
    ticket = ask(UNKNOWN, verified=False, conversation_id=ANN).ticket_id
    program = new_browser()
    program.headers["Authorization"] = f"Bearer {KEY}"
    admin.do(f"/console/tickets/{ticket}/change", field="priority", value="high")
    admin.do(f"/console/tickets/{ticket}/reply", response="About your initials")
    assert admin.submit("/console/tickets/missing/claim").status_code == 404
    program.put("/v1/thresholds/faq", json={"threshold": 2})
    program.post(f"/v1/conversations/{ANN}/link", json={"email": ANN})
    program.get(f"/v1/customers/{ANN}")
    program.delete(f"/v1/customers/{ANN}")
    first = program.get("/v1/audit?limit=4").json()
    entries = first["items"] + program.get(f"/v1/audit?cursor={first['next']}").json()["items"]
    assert [(one["actor"], one["action"], one["detail"]) for one in reversed(entries)] == [
        ("command line", "add_staff", "Alex, admin"),
        ("Alex", "sign_in", ""),
        ("Alex", "change_ticket", "priority: low → high"),
        ("Alex", "reply_to_ticket", ""),
        ("main key", "pin_threshold", "threshold: 3 (learned) → 2 (pinned)"),
        ("main key", "link_conversation", ""),
        ("main key", "export_customer", ""),
        ("main key", "erase_customer", ""),
    ]
    assert entries[4]["subject"] == ticket
    assert ANN not in str(entries) and "initials" not in str(entries)


def test_what_staff_send_in_a_customers_name_is_in_the_audit_trail(desk, admin, new_browser, ask):
    ask("hello", verified=False, conversation_id="linked")
    desk.customers.link("linked", ANN)
    inquiry = {"email": ANN, "text": "About my wombat", "verified": True}
    linked = inquiry | {"email": "other@example.com", "verified": False, "conversation_id": "linked"}
    mail = f"From: {ANN}\r\nSubject: Wombat\r\n\r\nAbout my wombat"
    program = new_browser()
    program.headers["Authorization"] = f"Bearer {KEY}"
    admin.headers["X-CSRF-Token"] = admin.csrf
    for caller in (admin, program):
        caller.post("/support/invoke", json={"input": inquiry}).raise_for_status()
        caller.post("/support/stream", json={"input": inquiry}).raise_for_status()
        caller.post(
            "/support/batch", json={"inputs": [linked, inquiry | {"email": "bob@example.com"}]}
        ).raise_for_status()
        caller.post("/v1/interactions", json=inquiry | {"channel": "phone"}).raise_for_status()
        caller.post("/v1/mail", content=mail).raise_for_status()
        assert caller.post("/support/invoke", json={"input": inquiry | {"text": ""}}).status_code == 422
    ann, bob = customer_id(ANN), customer_id("bob@example.com")

    assert admin.page("/console/audit").find("a", href=f"/console/customers/{bob}")
    desk.erasure.erase(ANN)

    entries = desk.staff.audit().items[::-1][2:]
    assert [(one.actor, one.action, one.subject, one.detail) for one in entries] == [
        ("Alex", "write_as_customer", ann, "route: /support/invoke, verified: True"),
        ("Alex", "write_as_customer", ann, "route: /support/stream, verified: True"),
        ("Alex", "write_as_customer", ann, "route: /support/batch, verified: True"),
        ("Alex", "write_as_customer", bob, "route: /support/batch, verified: True"),
        ("Alex", "record_interaction", ann, ""),
        ("Alex", "receive_mail", ann, ""),
    ]
    assert ANN not in str(entries) and "wombat" not in str(entries).lower()
