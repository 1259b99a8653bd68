"""Finding things again, teaching and undoing it, and the dashboard."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.console.browsing import press
from tests.console.helpers import ANSWER, GIFT_CARDS, UNKNOWN
from tierone.domain.learning.sources import Source
from tierone.domain.learning.teaching import Approval, Feedback
from tierone.domain.records.tickets import Resolution

PERSONAL = """Hi Ann,

Hope your daughter enjoys the wedding! We do not engrave pens, Ann, but the Nimbus Sleeve can carry your initials. \
I have added one to your order. Ask for Rebecca if you ring. It will go to 12 Sample Street.

Kind regards,
Sam
Customer Care"""
CLEAN = "We do not engrave pens, but the Nimbus Sleeve can carry your initials."


def proposed(desk, ask, response=ANSWER):
    reply = ask(UNKNOWN)
    desk.queue.resolve(reply.ticket_id, Resolution(response=response), "Sam")
    return reply, desk.teaching.proposals().items[0]


def learned(desk):
    desk.learn()
    return {one.source_id for one in desk.engine.library.matcher.lessons}


@pytest.mark.slow
def test_a_proposal_shows_what_was_removed_and_its_approval_can_be_undone(desk, staff, ask):
    proposed(desk, ask, PERSONAL)
    staff.goto("/console/proposals")
    expect(staff.get_by_role("textbox", name="Answer e")).to_have_value(CLEAN)
    for words in ("your daughter", "I have added", "Rebecca", "Sample Street", "Customer Care"):
        expect(staff.locator(".removed")).to_contain_text(words)
    staff.get_by_role("textbox", name="Answer e").fill("Ask [name] about sleeves.")
    press(staff, "Approve")
    expect(staff.locator(".refusal")).to_contain_text("Take out [name] first")
    staff.get_by_role("textbox", name="Answer e").fill(ANSWER)
    with staff.expect_navigation():
        press(staff, "Approve")
    [title] = [one.title for one in desk.knowledge.titles() if one.type == "resolution"]
    assert title in ANSWER
    press(staff, "Undo")
    expect(staff.get_by_role("button", name="Approve")).to_be_visible()
    assert [one for one in desk.knowledge.titles() if one.type == "resolution"] == []


def test_no_placeholder_is_sent(desk, ask):
    _, proposal = proposed(desk, ask)
    source_id = desk.teaching.approve(proposal.id, Approval(text=f"{ANSWER} Ask [name].", title="For [name]")).source_id
    assert "[" not in desk.knowledge.get(source_id).model_dump_json(include={"title", "text"})
    desk.knowledge.put(Source(id=source_id, title="Engraving", text=f"{ANSWER} Ask [name].", type="resolution"))
    assert "[name]" not in ask(UNKNOWN, "bob@example.com").message


@pytest.mark.parametrize("keep", [True, False])
def test_a_dissatisfied_customer_puts_an_approved_answer_before_staff_again(desk, admin, ask, keep):
    reply, proposal = proposed(desk, ask)
    source_id = desk.teaching.approve(proposal.id, Approval()).source_id
    desk.issues.feedback(reply.issue_id, Feedback(satisfaction="dissatisfied", comment="What a pity."))
    assert learned(desk) == {source_id}
    assert "What a pity." in admin.text("/console/proposals")
    admin.do(f"/console/disputes/{reply.issue_id}", **({"keep": "yes"} if keep else {}))
    assert (bool(learned(desk)), bool(desk.knowledge.find(source_id)), desk.views.pulse().disputed) == (keep, keep, 0)


def test_a_review_and_a_tickets_verdict_can_be_undone(desk, admin, ask):
    review, ticket = ask(GIFT_CARDS, "bob@example.com").review_id, ask(UNKNOWN)
    admin.do(f"/console/reviews/{review}", correct="true")
    desk.queue.resolve(ticket.ticket_id, Resolution(response=ANSWER, source_ids=["warranty"]), "Sam")
    desk.issues.feedback(ticket.issue_id, Feedback(satisfaction="dissatisfied"))
    assert learned(desk) == {"gift-cards", "warranty"}
    assert "Answered by warranty" in admin.text(f"/console/tickets/{ticket.ticket_id}")
    admin.do(f"/console/reviews/{review}/undo")
    admin.do(f"/console/tickets/{ticket.ticket_id}/verdict", source="returns")
    assert learned(desk) == {"returns"}
    admin.do(f"/console/tickets/{ticket.ticket_id}/verdict", undo="yes")
    assert (learned(desk), desk.controls.budget().verdicts, len(desk.teaching.reviews().items)) == (set(), 0, 1)


@pytest.mark.slow
def test_the_answer_to_a_gap_starts_from_it_and_fills_it(desk, staff, ask):
    desk.queue.resolve(ask(UNKNOWN).ticket_id, Resolution(source_ids=[]), "Sam")
    staff.goto("/console/dashboard")
    staff.get_by_role("link", name="Fill the largest gap").click()
    staff.get_by_text("Write the answer").click()
    expect(staff.get_by_label("Title")).to_have_value(UNKNOWN)
    staff.get_by_label("Title").fill("Personal touches")
    staff.get_by_role("textbox", name="Answer", exact=True).fill("That is not something that we offer.")
    press(staff, "Add as a saved reply")
    expect(staff.get_by_text("No gaps")).to_be_visible()
    assert "not something that we offer" in ask(UNKNOWN, "bob@example.com").message


def test_a_gap_leaves_the_list_when_an_article_comes_to_answer_it(desk, ask, clock):
    ask("Is there parking at your head office?")
    assert len(desk.teaching.gaps()) == 1
    clock.advance(minutes=1)
    desk.knowledge.put(
        Source(id="parking", title="Parking at our head office", text="There is free parking for visitors.")
    )
    assert desk.teaching.gaps() == []


@pytest.mark.slow
def test_a_saved_reply_is_inserted_and_what_staff_wrote_is_found_again(desk, staff, ask):
    ticket = ask(UNKNOWN).ticket_id
    desk.queue.reply(ticket, "Try a xylophone maker.", "Sam")
    staff.goto(f"/console/tickets/{ticket}")
    staff.get_by_label("Reply", exact=True).fill("Or else:")
    staff.get_by_text("Insert a saved reply").first.click()
    staff.get_by_label("Find a saved reply").fill("gift")
    staff.get_by_label("Find a saved reply").press("Enter")
    expect(staff.get_by_label("Reply", exact=True)).to_have_value(
        f"Or else:\n\n{desk.knowledge.get('gift-cards').text}"
    )
    press(staff, "Send and resolve")
    expect(staff.get_by_text("All clear")).to_be_visible()
    for path in ("", "/issues"):
        staff.goto(f"/console{path}")
        staff.get_by_role("searchbox").fill("Xylophone")
        press(staff, "Search")
        expect(staff.get_by_role("link", name=UNKNOWN)).to_be_visible()


@pytest.mark.slow
def test_a_folder_is_uploaded_with_its_address(desk, staff, tmp_path):
    for name in ("pens", "covers"):
        (tmp_path / "help" / name).mkdir(parents=True)
        (tmp_path / "help" / name / "care.md").write_text(f"# Care of {name}\n\nWipe {name} with a dry cloth.")
    (tmp_path / "help" / "broken.pdf").write_text("No PDF.")
    staff.goto("/console/knowledge")
    staff.get_by_label("Or a folder").set_input_files(tmp_path / "help")
    staff.get_by_label("Base address").fill("https://help.example.com")
    staff.get_by_role("button", name="Upload", exact=True).click()
    expect(staff.locator(".refusal")).to_contain_text(
        "2 added, 0 updated, 0 unchanged. These were not loaded: help/broken.pdf"
    )
    assert desk.knowledge.get("covers/care").url == "https://help.example.com/covers/care"


def zipped(files):
    with ZipFile(content := BytesIO(), "w", compression=8) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_a_zip_stays_in_its_folder_and_a_namesake_replaces_nothing(desk, client):
    def upload(name, content, **fields):
        return client.post("/v1/knowledge", files={"files": (name, content)}, data=fields)

    assert (
        upload("a.zip", zipped({"../../up.md": "# Up\n\nText.", "b/care.md": "# Care\n\nWipe it."})).json()["added"]
        == 2
    )
    assert [desk.knowledge.get(key).title for key in ("up", "b/care")] == ["Up", "Care"]
    for text in ("# Lifts\n\nTake one.", "# Lifts\n\nTake two."):
        upload("up.md", text, keep_others="yes")
    assert (desk.knowledge.get("up").title, "two" in desk.knowledge.get("up-2").text) == ("Up", True)
    assert upload("c.zip", b"No zip.").json()["errors"] == ["c.zip: the zip is damaged, or has a password"]
    assert (
        "holds more than" in upload("d.zip", zipped({f"{number}.md": "" for number in range(5_001)})).json()["detail"]
    )


def test_an_empty_desk_shows_the_steps_to_go_live_and_then_the_three_answers(desk, admin, ask):
    empty = admin.text("/console/dashboard")
    assert ("Going live" in empty, "How much did it take off us?" in empty) == (True, False)
    ask(GIFT_CARDS)
    ask(UNKNOWN, "bob@example.com")
    text = admin.text("/console/dashboard")
    assert all(
        words in text for words in ("It answered 1 of 2", "Too early to say", "Reply to 1 ticket", "Judge 1 answer")
    )


def test_the_api_refuses_a_reply_that_has_not_seen_the_latest_message(desk, client, ask):
    ticket = f"/v1/tickets/{ask(UNKNOWN).ticket_id}"
    seen = desk.customers.export("ann@example.com").messages[-1].id
    assert [client.post(f"{ticket}/reply", json={"response": "A.", "last_seen": seen}).status_code for _ in "ab"] == [
        200,
        200,
    ]
    for verb in ("reply", "resolve"):
        refusal = client.post(f"{ticket}/{verb}", json={"response": "B.", "last_seen": seen})
        assert (refusal.status_code, "“A.”" in refusal.json()["detail"]) == (409, True)
    assert client.post(f"{ticket}/resolve", json={"last_seen": "made-up"}).status_code == 422
    assert client.post(f"{ticket}/resolve", json={"last_seen": refusal.headers["X-Last-Seen"]}).status_code == 200


def test_a_filled_gap_is_undone_from_its_list_or_its_conversation(desk, agent, ask):
    issue_id = ask("Is there parking at your head office?").issue_id
    [gap], undo = desk.teaching.gaps(), f"/console/gaps/{issue_id}/undo"
    desk.teaching.fill_gap(gap.questions[0], "opening-hours")
    assert all(agent.page(page).find("form", action=undo) for page in ("/console/gaps", f"/console/issues/{issue_id}"))

    assert "Gap filled" not in agent.text(agent.do(undo))
    assert (desk.teaching.gaps(), list(desk.engine.library.matcher.lessons)) == ([gap], [])
