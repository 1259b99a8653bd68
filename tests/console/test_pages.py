import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from tests.console.helpers import ANSWER, GIFT_CARDS, UNKNOWN, URGENT
from tests.helpers import ANN
from tierone.domain.conversation.inquiry import Interaction
from tierone.domain.errors import NotFound
from tierone.domain.learning.sources import Source
from tierone.domain.records.customers import Order, Profile
from tierone.server.wording import linked

MARKUP = "\"'></textarea><img src=x id=planted><script id=planted>1</script>[a](javascript:alert(1)) {{7*7}}"


def listed(browser, path):
    return [link["href"].rpartition("/")[2] for link in browser.page(path).select("a.entry")]


def upload(browser, *files):
    headers = {"X-CSRF-Token": browser.csrf, "Accept": "application/json"}
    return browser.post("/console/knowledge/upload", files=[("files", file) for file in files], headers=headers)


def test_the_queue_is_ordered_filtered_and_searched(desk, agent, ask):
    desk.customers.put(ANN, Profile(name="Ann Ölander"))
    calm, urgent = ask(UNKNOWN, channel="email").ticket_id, ask(URGENT, "bob@example.com").ticket_id
    agent.do(f"/console/tickets/{calm}/claim")
    agent.do(f"/console/tickets/{urgent}/change", field="category", value="complaint")
    expected = {
        "": [urgent, calm],
        "view=mine": [calm],
        "view=unassigned": [urgent],
        "view=resolved": [],
        "channel=email": [calm],
        "category=complaint&team=customer_success": [urgent],
        "q=ENGRAVED+initials": [calm],
        "q=ölander": [calm],
        "q=bob": [urgent],
        "q=%25": [],
        f"q={calm}": [calm],
    }
    assert {query: listed(agent, f"/console?{query}") for query in expected} == expected
    by_address = agent.do("/console/search/queue", q=" Ann@Example.com ", view="all")
    assert "example" not in by_address.lower() and listed(agent, by_address) == [calm]
    assert listed(agent, agent.do("/console/search/queue", q="nobody@example.com")) == []
    first = agent.get("/v1/queue?limit=1").json()
    assert agent.get(f"/v1/queue?cursor={first['next']}").json()["items"][0]["id"] == calm


@pytest.mark.parametrize("query", ["view=odd", "cursor=-1", "q=" + "x" * 1001])
def test_a_bad_address_gets_a_page_that_names_the_cause(agent, query):
    answer = agent.get(f"/console?{query}")
    assert answer.status_code == 422
    assert query.partition("=")[0] in BeautifulSoup(answer.text, "lxml").select_one("main .notice").text


def test_a_ticket_shows_the_note_the_channels_the_account_and_why(desk, agent, ask, clock):
    desk.customers.put(ANN, Profile(plan="Plus", vip=True, orders=[Order(id="QF-1", amount=59)]))
    reply = ask("How long is the warranty?")
    clock.advance(hours=1)
    desk.contacts.record(Interaction(email=ANN, channel="phone", text="Rang to ask how long the warranty is."))
    agent.do(f"/console/tickets/{reply.ticket_id}/notes", note="Ring her back")
    page = agent.page(f"/console/tickets/{reply.ticket_id}")
    assert "They are marked VIP." in page.select_one(".hand-off").text
    assert [one["class"][1] for one in page.select(".said")] == ["customer", "agent", "customer", "note"]
    assert "Phone" in page.select(".said")[2].text and "QF-1" in page.aside.text
    assert page.select_one("#response").text == desk.queue.get(reply.ticket_id).draft.text
    why = page.select_one(".why")
    [trace] = agent.get(f"/v1/issues/{reply.issue_id}/trace").json()["items"]
    assert [stage.text for stage in why.select(".path li")] == trace["trace"]["path"] != []
    assert all(words in why.text for words in ("the line of 70%", "Warranty and repairs", "They are marked VIP."))


def test_the_draft_as_a_browser_sends_it_counts_as_a_verdict(desk, agent, ask):
    desk.customers.put(ANN, Profile(vip=True))
    ticket = desk.queue.get(ask(GIFT_CARDS).ticket_id)
    agent.do(f"/console/tickets/{ticket.id}/resolve", send="yes", response=ticket.draft.text.replace("\n", "\r\n"))
    desk.learn()
    assert desk.customers.export(ANN).messages[-1].text == ticket.draft.text
    assert (desk.controls.budget().verdicts, desk.teaching.proposals().items) == (1, [])


def test_staff_correct_reassign_and_resolve_without_sending(desk, admin, agent, ask):
    ticket = ask(UNKNOWN).ticket_id
    path = f"/console/tickets/{ticket}"
    agent.do(f"{path}/change", field="category", value="billing")
    agent.do(f"{path}/change", field="assignee", value="Alex")
    assert "Alex has claimed" in agent.submit(f"{path}/claim").text
    assert "Write a reply first" in agent.submit(f"{path}/resolve", send="yes", response=" ").text
    agent.do(f"{path}/change", field="assignee", value="")
    assert (desk.queue.get(ticket).team, desk.queue.get(ticket).status) == ("billing_specialist", "pending")
    agent.do(f"{path}/resolve", response="Half a thought", source="warranty")
    assert (desk.queue.get(ticket).status, desk.queue.get(ticket).response) == ("resolved", None)
    assert desk.customers.export(ANN).learned_from == [UNKNOWN]


def test_a_one_off_is_never_proposed(desk, agent, ask):
    agent.do(f"/console/tickets/{ask(UNKNOWN).ticket_id}/resolve", send="yes", response=ANSWER, one_off="on")
    assert "No proposals" in agent.text("/console/proposals")


def test_a_conversation_is_taken_over_from_its_page(desk, agent, ask):
    issue = ask(GIFT_CARDS).issue_id
    assert listed(agent, "/console/issues") == [issue]
    assert "Sam Chat just now Sam here." in agent.text(
        agent.do(f"/console/issues/{issue}/take-over", response="Sam here.")
    )
    assert ask("And do the gift cards expire?").type == "acknowledgement"
    assert listed(agent, "/console/issues?status=with_staff") == [issue]


def test_a_gap_is_filled_from_its_list(agent, ask, clock):
    agent.do(f"/console/tickets/{ask(UNKNOWN).ticket_id}/resolve", no_source="on")
    assert UNKNOWN in agent.text("/console/gaps")
    clock.advance(minutes=1)
    page = agent.do(
        "/console/knowledge/source", gap="yes", type="faq", title="Engraving initials on the pen", text=ANSWER
    )
    assert "No gaps" in agent.text(page)


def test_sources_are_written_tried_and_deleted(desk, agent):
    page = agent.do(
        "/console/knowledge/source", title="Engraving", text=ANSWER, type="faq", questions=f"{UNKNOWN}\r\n\r\n"
    )
    source_id = agent.page(page).find("input", {"name": "id"})["value"]
    assert desk.knowledge.get(source_id).questions == [UNKNOWN]
    assert ANSWER in agent.text(f"/console/knowledge?question={UNKNOWN}")
    assert "url:" in agent.submit("/console/knowledge/source", title="T", text="T", url="javascript:alert(1)").text
    agent.do(f"/console/knowledge/source/delete?id={source_id}")
    assert ANSWER not in agent.text(f"/console/knowledge?question={UNKNOWN}")
    assert desk.report().issues == 0


def test_an_upload_loads_what_it_can_and_names_the_rest(desk, agent):
    article = f"# Engraving\r\n\r\n{ANSWER}".encode("utf-16")
    answer = upload(agent, ("../../engraving.md", article), ("broken.pdf", b"%PDF" + b" " * 2 * 1024**2))
    counts, fault = answer.json()["detail"].splitlines()
    assert (counts, fault.partition(":")[0]) == (
        "1 added, 0 updated, 0 unchanged. These were not loaded:",
        "broken.pdf",
    )
    assert ANSWER in desk.knowledge.get("engraving").text
    assert upload(agent, ("..", b"x")).status_code == upload(agent, ("n" * 300 + ".md", b"x")).status_code == 422
    headers = {"X-CSRF-Token": agent.csrf}
    assert agent.post("/v1/knowledge", files={"files": ("engraving.md", article)}, headers=headers).json()["unchanged"]
    headers |= {"Content-Length": str(51 * 1024**2)}
    refused = agent.post("/v1/knowledge", files={"files": ("big.md", b"x")}, headers=headers)
    assert (refused.status_code, "50 MB" in refused.text) == (413, True)


def test_the_dashboard_counts_by_period_and_admins_steer_from_it(desk, admin, ask, clock):
    assert "Going live" in admin.text("/console/dashboard")
    for number, correct in enumerate(["true", "true", "false"]):
        admin.do(f"/console/reviews/{ask(GIFT_CARDS, f'c{number}@example.com').review_id}", correct=correct)
    ask("A person, please.")
    clock.advance(days=1, hours=1)
    *_, before, latest = admin.get("/v1/trend?days=7").json()["items"]
    assert (before["automated"]["share"], latest["automated"]) == (0.75, None)
    assert latest["wrong"]["low"] < latest["wrong"]["share"] == pytest.approx(1 / 3)
    assert "Asked for a person 1" in admin.text("/console/dashboard?days=7")
    admin.do("/console/automation", percent="2.5", draft_only=["faq", "billing"])
    admin.do("/console/thresholds/billing", threshold="2")
    assert desk.controls.automation().model_dump() == {"max_wrong_rate": 0.025, "draft_only": ["faq", "billing"]}
    assert "2 Billing Pinned by staff" in admin.text("/console/dashboard")
    admin.do("/console/thresholds/billing", threshold="")
    assert "Pinned by staff" not in admin.text("/console/dashboard")
    assert admin.submit("/console/automation", percent="nan").status_code == 422


def test_a_customer_is_summarised_exported_and_erased_with_no_address_in_any_url(desk, admin, ask):
    ask(GIFT_CARDS)
    visitor = admin.page(f"/console/tickets/{ask(UNKNOWN, verified=False).ticket_id}")
    admin.do(visitor.select_one("#link form")["action"], email=ANN)
    [key] = listed(admin, "/console/customers?q=ann")
    page = admin.page(f"/console/customers/{key}")
    assert "2 issues, 2 unresolved" in page.text
    assert not [one for one in page.select("[href], [action]") if "ann" in one.get("href", one.get("action"))]
    assert admin.get(f"/console/customers/{key}/export").json() == admin.get(f"/v1/customers/{ANN}").json()
    admin.do(f"/console/customers/{key}/erase")
    assert admin.get(f"/console/customers/{key}").status_code == 404
    with pytest.raises(NotFound):
        desk.customers.export(ANN)


def test_markup_stays_text_on_every_page(desk, signed_in, ask):
    admin = signed_in(MARKUP[:100], "admin")
    desk.customers.put(ANN, Profile(name=MARKUP, plan=MARKUP, orders=[Order(id=MARKUP, description=MARKUP)]))
    desk.keys.add(MARKUP, "full")
    upload(admin, ("<img id=planted>.txt", b"Some words."))
    ask(f"{GIFT_CARDS} {MARKUP}", "bob@example.com")
    ticket = desk.issues.take_over(ask(f"Is it {MARKUP}?", subject=MARKUP).issue_id, MARKUP)
    admin.do(f"/console/tickets/{ticket.id}/notes", note=MARKUP)
    admin.do(f"/console/tickets/{ticket.id}/resolve", send="yes", response=f"{ANSWER} {MARKUP}", no_source="on")
    desk.knowledge.put(Source(id=MARKUP, title=MARKUP, text=MARKUP, type="faq", questions=[f"Is it {MARKUP}?"]))
    source = next(a["href"] for a in admin.page("/console/knowledge").select("a.entry") if "textarea" in a["href"])
    lists = ["?view=all", "/issues?status=resolved", "/customers", "/reviews", "/proposals", "/gaps", "/staff", "/keys"]
    others = ["/audit", f"/knowledge?question={MARKUP}", f"/tickets/{ticket.id}", f"/customers/{desk.views.id_of(ANN)}"]
    for path in [source, *(f"/console{path}" for path in lists + others)]:
        answer, page = admin.get(path), admin.page(path)
        assert "<img" in page.main.text, path
        assert not page.select("#planted, a[href^=javascript], script:not([src]), [style]"), path
        assert answer.headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")


@given(st.lists(st.sampled_from(["http://", "https://a.example", "javascript:", *"<>\"'&x. )"])).map("".join))
def test_linking_changes_no_words_and_links_only_to_the_web(text):
    page = BeautifulSoup(f"<pre>.{linked(text)}</pre>", "html.parser").pre
    assert page.text == f".{text}"
    assert all(tag.name == "a" and tag["href"] == tag.text and tag.text.startswith("http") for tag in page.find_all())
