import mailbox

import pytest

from tests.helpers import ANN
from tests.mail.helpers import BOB, EASY, SUPPORT, mail
from tierone.channels.past_tickets import read_past
from tierone.domain.errors import UnreadableFile

SAM = "sam@quillfeather.example"
RESET = "Select Forgot password.\nFrom there, follow the link."


def at(hour):
    return f"Mon, 2 Mar 2026 {hour}:00:00 +0000"


MAILS = [
    mail(f"{RESET}\n\nOn Monday, Ann wrote:\n> {EASY}", SUPPORT, "Re: Help", To=ANN, answering="<a@x>", Date=at(11)),
    mail(EASY, ANN, "Help", Message_ID="<a@x>", Date=at(10)),
    mail("We have it.", SUPPORT, "Re: Help", To=ANN, answering="<a@x>", Date=at(10), Auto_Submitted="auto-replied"),
    mail("Thanks!", ANN, "Re: Help", answering="<a@x>", Date=at(12)),
    mail("You are welcome.", SUPPORT, "Re: Help", To=ANN, answering="<a@x>", Date=at(13)),
    mail("And can I change my address?", ANN, "Re: Help", answering="<a@x>", Date=at(14)),
    mail("Yes, under Account.", SUPPORT, "Re: Help", To=ANN, answering="<a@x>", Date=at(15)),
    mail("", BOB, "Do you ship to Norway?", Message_ID="<b@x>", Date=at(16), Cc="cy@example.net"),
    mail("I would like to know too.", "cy@example.net", "Re: Do you ship to Norway?", answering="<b@x>", Date=at(17)),
    mail("We do.", SAM, "Re: Do you ship to Norway?", To=BOB, Date=at(18), answering="<b@x>"),
    mail("Is there a case?", BOB, "Case", Date=at(19)),
    mail("There is.", SUPPORT, "RE: Case", To=BOB, Date=at(20)),
    mail("Never answered.", "di@example.net", "Hello", Date=at(21)),
    mail("Our news.", SUPPORT, "News", To=BOB, Message_ID="<n@x>", Date=at(21)),
    mail("Nice.", BOB, "Re: News", answering="<n@x>", Date=at(22)),
]


@pytest.fixture
def export(tmp_path):
    box = mailbox.mbox(tmp_path / "All mail")
    for raw in MAILS:
        box.add(raw.replace(b"\r\n", b"\n"))
    box.close()
    return tmp_path / "All mail"


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data,
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b">From ", b"From "),
        lambda data: data + data,
    ],
)
def test_each_question_is_paired_with_staffs_answer(export, saved):
    export.write_bytes(saved(export.read_bytes()))
    assert [(one.email, one.text, one.response, one.created_at.hour) for one in read_past(export, {}, None)] == [
        (ANN, f"Help\n{EASY}", RESET, 10),
        (ANN, "And can I change my address?", "Yes, under Account.", 14),
        (BOB, "Do you ship to Norway?", "We do.", 16),
        (BOB, "Case\nIs there a case?", "There is.", 19),
    ]


def test_a_second_import_adds_nothing(export, desk):
    assert [desk.past.load(read_past(export, {}, None)).added for _ in range(2)] == [4, 0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"Hello", "holds no mail"), (b"From - Mon Mar  2 10:00:00 2026\n" + mail(), "export the sent mail")],
)
def test_a_file_with_no_pairs_is_refused(tmp_path, content, cause):
    (tmp_path / "inbox.mbox").write_bytes(content)
    with pytest.raises(UnreadableFile, match=cause):
        read_past(tmp_path / "inbox.mbox", {}, None)
