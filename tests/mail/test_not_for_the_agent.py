"""Mail that only looks like a question, and mail whose question is packed away."""

import base64
import struct
from email import message_from_bytes
from email.policy import default
from io import BytesIO
from zipfile import ZipFile

import pytest
from asn1crypto import cms
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import ANN
from tests.mail.helpers import BOB, EASY, HUMAN, OUR_SERVER, SUPPORT, mail
from tierone import Settings
from tierone.channels.mail.parsing.letters import read_letter

FORWARDED = "\n\n---------- Forwarded message ---------\nFrom: Kim <kim@example.org>\nSubject: Hello\n\n"


@pytest.fixture
def office(open_office):
    return open_office(mail_auth_server=OUR_SERVER, mail_address=SUPPORT)


@pytest.mark.parametrize(
    "line", ["FYI", "Hi team,\nany idea?\nThanks, Jo", "Could you deal with the message below please"]
)
def test_a_forward_is_not_answered_from_its_subject(office, line):
    raw = mail(f"{line}{FORWARDED}Somebody has hacked my account.", subject="Fwd: Gift cards")
    assert "security" in office.receive(raw)["reasons"]


def test_an_attachment_is_not_answered_from_the_subject_unless_that_asks(office):
    photo = {"photo.png": b"picture"}
    assert office.receive(mail("Attached.", subject="Gift cards", attach=photo))["type"] == "escalation"
    assert office.receive(mail("Screenshot attached.", BOB, EASY, attach=photo))["type"] == "automated"
    assert office.receive(mail(EASY, "cy@example.com", "Help", attach=photo))["type"] == "automated"


@pytest.mark.parametrize(
    ("marks", "is_spam"),
    [
        ({"X_Spam_Flag": "YES"}, True),
        ({"X_Spam_Status": "Yes, score=9.1"}, True),
        ({"X_MS_Exchange_Organization_SCL": "6"}, True),
        ({"X_Forefront_Antispam_Report": "SCL:5;SFV:SPM;"}, True),
        ({"subject": "[SPAM] Hello"}, True),
        ({"X_Spam_Status": "No, score=0.1", "X_MS_Exchange_Organization_SCL": "-1"}, False),
        ({"subject": "Spam from your shop"}, False),
    ],
)
def test_what_the_teams_filter_marked_is_held(marks, is_spam):
    hold = read_letter(mail(**marks), Settings()).hold
    assert (hold and hold.kind) == ("spam" if is_spam else None)


def test_mail_that_only_copies_support_is_not_answered_and_shows_on_its_threads_ticket(office):
    first = office.receive(mail(HUMAN, Message_ID="<1@example.com>"))
    office.receive(mail("I agree with Ann.", BOB, answering="<1@example.com>", Message_ID="<2@example.com>"))
    copied = office.receive(mail(EASY, "Cy Sample <cy@example.com>", To=ANN, Cc=SUPPORT, In_Reply_To="<2@example.com>"))
    assert (copied["type"], [one["held"] for one in office.items("mail/held")]) == ("ignored", ["copied"])
    related = office.get(f"issues/{first['issue_id']}/mail")["related"]
    assert [(one["sender"], one["sender_name"], bool(one["issue_id"])) for one in related] == [
        (BOB, None, True),
        ("cy@example.com", "Cy Sample", False),
    ]
    own = office.receive(mail("It is still broken.", To=BOB, Cc=SUPPORT, answering="<1@example.com>"))
    assert own["ticket_id"] == first["ticket_id"]
    assert office.receive(mail(EASY, "di@example.com", To="help@quillfeather.example"))["type"] == "automated"


def wrapped(kind, name, content):
    head = f"From: {ANN}\nContent-Type: application/{kind}; name={name}\nContent-Transfer-Encoding: base64\n\n"
    return head.encode() + base64.encodebytes(content)


def signed(inner):
    content = {"content_type": "data", "content": inner}
    data = {"version": "v1", "digest_algorithms": [], "encap_content_info": content, "signer_infos": []}
    return wrapped("pkcs7-mime", "smime.p7m", cms.ContentInfo({"content_type": "signed_data", "content": data}).dump())


def winmail(*attributes):
    packed = (struct.pack("<BHHI", 1, name, 0, len(value)) + value + b"\0\0" for name, value in attributes)
    return wrapped("ms-tnef", "winmail.dat", b"\x78\x9f\x3e\x22\1\0" + b"".join(packed))


def html_property(html):
    return struct.pack("<IHHII", 1, 0x0102, 0x1013, 1, len(html)) + html


@pytest.mark.parametrize(
    "raw",
    [
        signed(mail(attach={"a.txt": b"file"})),
        winmail((0x800C, EASY.encode() + b"\0"), (0x8010, b"a.txt\0"), (0x800F, b"file")),
        winmail((0x9003, html_property(f"<p>{EASY}</p>".encode())), (0x8010, b"a.txt\0"), (0x800F, b"file")),
    ],
    ids=["signed", "winmail", "winmail with HTML"],
)
def test_a_wrapped_mail_is_read_and_its_files_can_be_had(office, raw):
    reply = office.receive(raw)
    assert (reply["text"], reply["type"]) == (EASY, "automated")
    assert office.client.get(f"/v1/mail/{reply['mail_id']}/attachments/1").content == b"file"


@given(st.binary(max_size=120), st.sampled_from([0x800C, 0x9003, 0x8010, 0x800F, 0x9007]))
def test_a_damaged_wrapper_stays_an_attachment(junk, attribute):
    for raw in (wrapped("pkcs7-mime", "smime.p7m", junk + b"0"), winmail((attribute, junk), (0x800F, junk))):
        letter = read_letter(raw, Settings.model_construct())
        assert (letter.hold, bool(letter.attachments)) == (None, True)


def test_half_width_katakana_is_read():
    words = "領収書をください ﾚｼｰﾄ"
    packed = words.encode("iso2022_jp_ext")
    head = f"From: {ANN}\nSubject: =?ISO-2022-JP?B?{base64.b64encode(packed).decode()}?=\n"
    letter = read_letter(f"{head}Content-Type: text/plain; charset=ISO-2022-JP\n\n".encode() + packed, Settings())
    assert (letter.subject, letter.words) == (words, words)


@pytest.mark.parametrize("setting", ["unnamed", "mx.microsoft.com"])
@pytest.mark.parametrize(
    ("name", "verified"), [("", True), ("mx.microsoft.com 1; ", True), ("mx.other.example; ", False)]
)
def test_microsoft_verifies_with_its_name_and_without(setting, name, verified):
    raw = mail(verified=False, Authentication_Results=f"{name}dmarc=pass action=none header.from=example.com")
    assert read_letter(raw, Settings(mail_auth_server=setting)).verified == verified


def test_an_export_holds_the_attachments(office):
    office.receive(mail(HUMAN, attach={"../photo.png": b"picture"}))
    with ZipFile(BytesIO(office.client.get(f"/v1/customers/{ANN}/archive").content)) as archive:
        record, original, photo = archive.namelist()
        assert (record, photo.rpartition("/")[2], archive.read(photo)) == ("customer.json", "1-photo.png", b"picture")
        assert message_from_bytes(archive.read(original), policy=default)["From"] == ANN
