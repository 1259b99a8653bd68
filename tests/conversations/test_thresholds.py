"""The decision log and the thresholds, through the routes that other agents use."""

import pytest


@pytest.fixture
def contact(client, clock):
    def contact(email, channel="chat", category="billing", text="I was charged twice for my subscription"):
        clock.advance(hours=2)
        body = {"email": email, "channel": channel, "text": text, "category": category}
        assert client.post("/v1/interactions", json=body).status_code == 200
        return client.post(f"/escalate/{email}", params={"issue_category": category}).json()

    return contact


def thresholds(client):
    return {item["category"]: item["threshold"] for item in client.get("/v1/thresholds").json()["items"]}


def test_the_third_contact_escalates_and_asking_again_changes_nothing(client, contact):
    checks = [contact("ann@example.com", channel) for channel in ("chat", "email", "phone", "chat")]

    assert [(one["contact_count"], one["escalate"]) for one in checks] == [(1, False), (2, False), (3, True), (4, True)]
    assert checks[2]["ticket_id"] == checks[3]["ticket_id"]
    assert "charged twice" in checks[2]["note"]
    assert client.post("/escalate/ann@example.com?issue_category=billing").json() == checks[3]
    assert len(client.get("/v1/tickets").json()["items"]) == 1


@pytest.mark.parametrize("rule", ["return_rate", "earliest_return"])
def test_three_holds_that_came_back_lower_that_category_alone(open_desk, connect, clock, rule):
    client = connect(open_desk(threshold_rule=rule))

    def contacts(email, count):
        for _ in range(count):
            clock.advance(hours=2)
            body = {"email": email, "channel": "chat", "text": "I was charged twice", "category": "billing"}
            client.post("/v1/interactions", json=body)
        return client.post(f"/escalate/{email}?issue_category=billing").json()

    for number in range(3):
        assert thresholds(client)["billing"] == 3
        held = contacts(f"c{number}@example.com", 2)
        assert not held["escalate"]
        for _ in range(2):
            client.post(f"/v1/decisions/{held['decision_id']}/outcome", json={"outcome": "recontacted"})

    assert thresholds(client) == dict.fromkeys(thresholds(client), 3) | {"billing": 2}
    following = contacts("next@example.com", 2)
    assert (following["escalate"], following["threshold_used"]) == (True, 2)


def test_returns_are_recorded_by_the_product_and_age_out(client, contact, clock):
    for number in range(3):
        for _ in range(3):
            contact(f"c{number}@example.com")
    [billing] = [one for one in client.get("/v1/thresholds").json()["items"] if one["category"] == "billing"]
    assert (billing["threshold"], billing["reason"]) == (2, "billing: 3 of 3 held at contact 2 came back")

    clock.advance(days=62)
    assert thresholds(client)["billing"] == 3


def test_a_pinned_threshold_wins_until_it_is_unpinned(client, contact):
    assert client.put("/v1/thresholds/billing", json={"threshold": 2}).json()["pinned"]
    assert [contact("ann@example.com")["escalate"] for _ in range(2)] == [False, True]
    assert client.put("/v1/thresholds/billing", json={"threshold": 9}).status_code == 422
    assert client.delete("/v1/thresholds/billing").json()["threshold"] == 3


def test_with_no_such_issue_nothing_is_recorded(client, contact):
    contact("ann@example.com")

    check = client.post("/escalate/ann@example.com?issue_category=technical").json()

    assert (check["escalate"], check["contact_count"], check["decision_id"]) == (False, 0, None)
    assert len(client.get("/v1/customers/ann@example.com").json()["decisions"]) == 1


def test_a_summary_covers_every_channel(client, contact):
    contact("ann@example.com", "chat")
    contact("ann@example.com", "phone")
    contact("ann@example.com", "email", "technical", "The pen does not write")

    summary = client.post("/summarise/ann@example.com").json()

    assert (summary["issue_count"], summary["contact_count"]) == (2, 3)
    assert all(words in summary["summary"] for words in ("charged twice", "pen", "chat and phone", "email"))
