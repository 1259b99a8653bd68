from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helpers import ANN
from tests.mail.helpers import BOB, EASY, HUMAN, OUR_SERVER, SUPPORT, bounce, mail, nested
from tierone.domain.records.mail import MAX_MAIL_BYTES

FIRST = "<first@example.com>"
PARCEL = "Where is my parcel? How do I track it?"


def written_by(office, email=ANN):
    return [one["text"] for one in office.get(f"customers/{email}")["messages"] if one["role"] == "customer"]


def test_a_question_is_answered(office):
    reply = office.receive(mail(f"{EASY}\n\n-- \nAnn Example"))
    assert (reply["type"], reply["text"], reply["sources"][0]["id"]) == ("automated", EASY, "reset-password")
    assert written_by(office) == [EASY]


@pytest.mark.parametrize("verified", [True, False])
def test_case_10_another_address_cannot_join_a_thread(office, verified):
    first = office.receive(mail(HUMAN, verified=verified, Message_ID=FIRST))
    subject = f"Re: ticket {first['ticket_id']}"
    second = office.receive(mail(EASY, BOB, subject, verified=verified, answering=FIRST))
    assert second["issue_id"] != first["issue_id"]
    assert second["conversation_id"] != first["conversation_id"]
    assert (second["contact_count"], second["ticket_id"] == first["ticket_id"]) == (1, False)


def test_a_forged_address_touches_nothing_of_the_customers(office):
    first = office.receive(mail(HUMAN, Message_ID=FIRST))
    before = office.get(f"customers/{ANN}")
    forged = office.receive(mail("What did I ask last time?", verified=False, answering=FIRST))
    assert forged["conversation_id"] != first["conversation_id"]
    assert office.get(f"customers/{ANN}") == before


def test_case_11_an_absence_notice_is_no_contact(office):
    reply = office.receive(mail("I am away until Monday.", Auto_Submitted="auto-replied"))
    assert (reply["type"], reply["message"], reply["contact_count"]) == ("ignored", "", 0)
    assert office.client.get(f"/v1/customers/{ANN}").status_code == 404
    assert [one["text"] for one in office.items("mail/held?kind=automatic")] == ["I am away until Monday."]


@pytest.mark.parametrize("verified", [True, False])
def test_case_11_a_cap_stops_a_robot_with_no_telling_header(office, clock, verified):
    replies = [office.receive(mail("Hello", verified=verified)) for _ in range(10)]
    assert [bool(one["message"]) for one in replies] == [True] * 5 + [False] * 5
    assert "reply_cap" in office.get(f"tickets/{replies[-1]['ticket_id']}")["reasons"]
    assert office.receive(mail(verified=not verified))["message"]
    clock.advance(hours=25)
    assert office.receive(mail(verified=verified))["message"]


def test_case_12_inline_answers_and_the_original_are_kept(office):
    raw = mail("> Which model?\nThe blue one.\n> Since when?\nTuesday.", subject="Re: Pen")
    reply = office.receive(raw)
    assert reply["text"] == "The blue one.\n\nTuesday."
    assert office.client.get(f"/v1/mail/{reply['mail_id']}/original").content == raw


@pytest.mark.parametrize("settings", [{}, {"mail_auth_server": OUR_SERVER}])
def test_case_13_the_same_mail_twice_gets_one_reply(open_office, clock, settings):
    raw, office = mail(), open_office(**settings)
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(office.receive, [raw] * 4))
    clock.advance(hours=2)
    office = open_office(**settings)
    replies.append(office.receive(b"Received: by another.example\r\n" + raw))
    assert all(one == replies[0] for one in replies)
    record = office.desk.customers.conversation(replies[0]["conversation_id"])
    assert ([one.role for one in record.messages], record.issues[0].contact_count) == (["customer", "agent"], 1)


@pytest.mark.parametrize("verified", [True, False])
def test_case_14_answering_ones_own_mail_joins_its_issue(office, clock, verified):
    first = office.receive(mail(PARCEL, subject="Parcel", verified=verified, Message_ID=FIRST))
    clock.advance(hours=3)
    office.receive(mail(EASY, verified=verified))
    clock.advance(hours=3)
    second = office.receive(mail("Forgot: order 512.", subject="Re: Parcel", verified=verified, answering=FIRST))
    assert second["issue_id"] == first["issue_id"]


def test_case_22_two_mails_with_one_message_id_are_both_handled(office):
    replies = [office.receive(mail(text, Message_ID=FIRST)) for text in (EASY, PARCEL)]
    assert written_by(office) == [EASY, PARCEL]
    assert replies[0]["message"] != replies[1]["message"]


def test_the_date_header_is_not_believed(office, clock):
    for date in ("Mon, 1 Jan 2001 00:00:00 +0000", "Fri, 1 Jan 2100 00:00:00 +0000"):
        office.receive(mail(Date=date))
    assert {one.sent_at for one in office.desk.customers.export(ANN).messages} == {clock.now}


def test_a_subject_alone_is_a_question(office):
    reply = office.receive(mail("", subject=EASY))
    assert (reply["type"], reply["text"]) == ("automated", EASY)


def test_an_attachment_alone_goes_to_staff_and_is_only_a_download(office):
    page = b"<script>alert(1)</script>"
    reply = office.receive(mail("Sent from my iPhone", attach={'a"; b.html': page}))
    assert (reply["type"], reply["reasons"]) == ("escalation", ["cannot_handle"])
    [kept] = office.get(f"issues/{reply['issue_id']}/mail")["received"]
    assert [(one["name"], one["size"]) for one in kept["attachments"]] == [('a"; b.html', len(page))]
    got = office.client.get(f"/v1/mail/{kept['id']}/attachments/0")
    assert (got.content, got.headers["content-type"]) == (page, "application/octet-stream")
    assert got.headers["content-disposition"] == "attachment; filename*=UTF-8''a%22%3B%20b.html"
    assert office.client.get(f"/v1/mail/{kept['id']}/attachments/1").status_code == 404
    assert office.client.get(got.url, headers={"Authorization": ""}).status_code == 401


def test_a_text_over_the_limit_goes_to_staff_whole(office):
    text = "My pen is dead.\n" * 5_000 + "The end."
    reply = office.receive(mail(text))
    assert office.get(f"tickets/{reply['ticket_id']}")["inquiry"] == text


def test_mail_past_a_limit_is_refused_and_staff_can_take_it_up(office):
    large = office.post(mail(subject="Video") + b"x" * MAX_MAIL_BYTES)
    deep = office.post(nested(100))
    assert (large.status_code, deep.status_code) == (413, 422)
    assert "25 MB" in large.json()["detail"]
    assert "nested" in deep.json()["detail"]
    held = {one["subject"]: one for one in office.items("mail/held?kind=refused")}
    assert {name: one["sender"] for name, one in held.items()} == {"Video": ANN, "Deep": ANN}
    released = office.client.post(f"/v1/mail/{held['Video']['id']}/release").json()
    assert "25 MB" in office.get(f"tickets/{released['ticket_id']}")["note"]


def test_what_is_no_mail_is_set_aside_or_refused(office):
    junk = office.receive(bytes(range(256)))
    assert (junk["type"], [one["held"] for one in office.items("mail/held")]) == ("ignored", ["unreadable"])
    assert office.client.post(f"/v1/mail/{junk['mail_id']}/release").status_code == 422
    assert office.post(b"").status_code == 422
    assert office.client.post("/v1/mail", json={"text": EASY}).status_code == 415


def test_staff_release_a_mail_once(office):
    held = office.receive(mail(Precedence="bulk"))
    replies = [office.client.post(f"/v1/mail/{held['mail_id']}/release").json() for _ in range(2)]
    assert replies[0] == replies[1]
    assert (replies[0]["type"], written_by(office), office.items("mail/held")) == ("automated", [EASY], [])


def test_a_released_contact_form_is_from_its_unverified_writer(office):
    held = office.receive(mail(HUMAN, "noreply@shop.example", Reply_To=BOB))
    released = office.client.post(f"/v1/mail/{held['mail_id']}/release").json()
    ticket = office.get(f"tickets/{released['ticket_id']}")
    assert (ticket["email"], ticket["verified"]) == (BOB, False)


def test_erasure_leaves_no_byte_and_the_mail_cannot_come_back(office, storage):
    asked = mail("My zebrawood pen is dead.", subject="Zebrawood", attach={"zebrawood.txt": b"x"})
    for raw in (
        asked,
        mail("Zebrawood again.", verified=False),
        mail("Away, carving zebrawood.", Auto_Submitted="auto-replied"),
        bounce("Subject: zebrawood", recipient=ANN.upper()),
        mail(f"Grüße to {BOB} and {ANN}, on zebrawood " * 9, "list@example.net", List_Id="<l.example.net>"),
        mail("Kept.", BOB, Auto_Submitted="auto-replied"),
    ):
        office.receive(raw)
    office.client.delete(f"/v1/customers/{ANN}").raise_for_status()
    assert office.receive(asked)["type"] == "ignored"
    assert [one["sender"] for one in office.items("mail/held")] == [BOB]
    left = b"".join(file.read_bytes() for file in storage["home"].rglob("*") if file.is_file()).lower()
    assert ANN.encode() not in left
    assert b"zebrawood" not in left


def test_held_mail_expires_but_an_open_tickets_mail_does_not(open_office, clock):
    office = open_office(retention_days=30, mail_address=SUPPORT)
    office.receive(mail(sender=SUPPORT))
    asked = office.receive(mail(HUMAN))
    clock.advance(days=31)
    office.desk.erasure.expire()
    assert office.items("mail/held") == []
    assert len(office.get(f"issues/{asked['issue_id']}/mail")["received"]) == 1


FORWARD = (
    "---------- Forwarded message ---------\nFrom: Shop <a@shop.example>\nDate: Monday\nSubject: Parcel\n\nIt was lost."
)


@pytest.mark.parametrize(
    "raw",
    [
        mail("Hi,", attach={"broken.jpg": b"JFIF"}),
        mail("Thanks", attach={"a.pdf": b"%PDF"}),
        mail(f"Hello\n\n{FORWARD}"),
    ],
)
def test_a_courtesy_above_what_no_model_reads_goes_to_staff(office, raw):
    assert office.receive(raw)["reasons"] == ["cannot_handle"]


def test_thanks_with_a_logo_still_resolves_the_issue(office):
    first = office.receive(mail())
    thanks = office.receive(mail("Thanks, that worked!", attach={"logo.png": b"PNG"}))
    assert (thanks["type"], thanks["issue_id"]) == ("acknowledgement", first["issue_id"])


def test_a_break_in_is_pressing_also_past_the_cap(office):
    for _ in range(5):
        office.receive(mail("Hello"))
    reply = office.receive(mail("Somebody else has got into my account"))
    assert (reply["reasons"], reply["priority"], reply["message"]) == (["reply_cap", "security"], "high", "")
    path = office.desk.views.explanations(reply["issue_id"])[-1].trace.path
    assert path == ["recall", "classify", "split", "place", "escalate", "record"]


def test_a_contact_form_does_not_become_one_customer(open_office):
    office = open_office(mail_address=SUPPORT, mail_auth_server=OUR_SERVER)
    held = office.receive(mail(HUMAN, "website@quillfeather.example", Reply_To=BOB))
    assert (held["type"], office.desk.views.pulse().mail) == ("ignored", 1)
    office.client.post(f"/v1/mail/{held['mail_id']}/release").raise_for_status()
    assert [(one["email"], one["verified"]) for one in office.items("tickets")] == [(BOB, False)]


def test_erasure_finds_an_address_in_quotes(office):
    office.receive(mail(f"Could not reach '{ANN}'.", BOB, Auto_Submitted="auto-replied"))
    office.client.delete(f"/v1/customers/{ANN}").raise_for_status()
    assert office.items("mail/held") == []


def test_an_export_has_their_mails(office):
    office.receive(mail(f"{EASY}\n\n-- \nAnn Example", attach={"screen.png": b"PNG"}))
    office.receive(mail("I am away.", Auto_Submitted="auto-replied"))
    office.receive(mail("Not hers.", verified=False, Auto_Submitted="auto-replied"))
    asked, away = office.get(f"customers/{ANN}")["mails"]
    assert (asked["text"][-11:], asked["attachments"][0]["name"], away["text"]) == (
        "Ann Example",
        "screen.png",
        "I am away.",
    )


def test_a_broken_mail_that_is_attached_can_be_downloaded(office):
    inner = "Content-Type: multipart/mixed; boundary=absent\n\nGrüße"
    parts = f"--b\n\n{HUMAN}\n--b\nContent-Type: message/rfc822\n\n{inner}\n--b--\n"
    reply = office.receive(f"From: {ANN}\nContent-Type: multipart/mixed; boundary=b\n\n{parts}".encode())
    assert reply["type"] == "escalation"
    assert b"boundary=absent" in office.client.get(f"/v1/mail/{reply['mail_id']}/attachments/0").content
