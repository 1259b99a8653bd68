import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import ANN
from tests.mail.helpers import EASY, OUR_SERVER, SUPPORT, bounce, mail, nested
from tierone.channels.mail.parsing.body_text import MAX_HTML_ATTRIBUTES, MAX_HTML_DEPTH, MAX_HTML_TAGS
from tierone.channels.mail.parsing.letters import attachment, read_letter
from tierone.channels.mail.parsing.mime import MAX_DEPTH, MAX_LINES, MAX_PARTS
from tierone.channels.mail.parsing.quotes import new_words
from tierone.domain.records.mail import question_of
from tierone.domain.settings.mail_settings import ChannelSettings

SETTINGS = ChannelSettings(mail_address=SUPPORT, mail_auth_server=OUR_SERVER)
WORDS = "It still won't charge.\n\nThanks,\nAnn"
OUTLOOK = (
    f"From: Support <{SUPPORT}>\nSent: Monday, 7 December 2026 10:00\nTo: Ann\nSubject: Re: Pen\n\nTry a new cable."
)


def read(raw, settings=SETTINGS):
    return read_letter(raw, settings)


def with_body(content_type, body, more=""):
    return f"From: {ANN}\nSubject: Re: Pen\nContent-Type: {content_type}\n{more}\n".encode() + body


@pytest.mark.parametrize(
    "history",
    [
        f"On Mon, 7 Dec 2026 at 10:00, Support <{SUPPORT}> wrote:\n> Try a new cable.",
        f"On Mon, 7 Dec 2026 at 10:00, Quillfeather Support <\n{SUPPORT}> wrote:\n\n> Try a new cable.",
        f"On Mon, 7 Dec 2026 at 10:00, Quillfeather Support <{SUPPORT}\n> wrote:\n\n> Try a new cable.",
        f"Support <{SUPPORT}> schrieb am Mo., 7. Dez. 2026\num 10:00 Uhr:\n\n> Try a new cable.",
        f"2026年12月7日(月) 10:00 Support <{SUPPORT}>:\n> Try a new cable.",
        f"On 7 Dec 2026 10:00, Support <{SUPPORT}> wrote:\n\nTry a new cable.",
        f"-----Original Message-----\n{OUTLOOK}",
        f"________________________________\n{OUTLOOK}",
        "Von: Support\nGesendet: Montag\nAn: Ann\nBetreff: Stift\n\nTry a new cable.",
        "Sent from my iPhone\n\n> On 7 Dec 2026, at 10:00, Support wrote:\n> Try a new cable.",
        "-- \nAnn Example\nHead of Notes\n+44 20 7946 0000",
    ],
)
@pytest.mark.parametrize("is_reply", [True, False])
def test_history_and_signatures_are_removed(history, is_reply):
    assert new_words(f"{WORDS}\n\n{history}", is_reply=is_reply) == WORDS


@pytest.mark.parametrize(
    "text",
    [
        "Hi,\n\nThanks,\nbut my order has not come.",
        "Two things.\n--\nThe pen is dead, and I would like a new one.",
        "The pen is dead.\n--\nAnn\nPS the lid is cracked",
        "My trip:\nFrom: London\nTo: Paris\nDate: 3 May 2026 10:00\nCan I take the tablet?",
        "On Monday your colleague wrote:\nWe will refund you.\nNothing has come.",
        "Please use this address <ann@example.net>:\nthe old one is gone.",
        "The parcel?\nSent from Berlin",
        "Name: Ann\nEmail: ann@example.com\nSubject: Pen\nMessage: It is dead.",
    ],
)
def test_what_only_looks_like_history_is_kept(text):
    assert new_words(text, is_reply=True) == text


def test_a_quote_in_a_first_mail_is_the_writers_own():
    text = "The app says:\n> Sync failed (E41)"
    assert new_words(text, is_reply=False) == text


def test_words_below_a_quote_or_inside_a_bare_forward_are_kept():
    below = f"On Mon, 7 Dec 2026 at 10:00, Support <{SUPPORT}> wrote:\n> Which model?\n\nThe blue one."
    assert new_words(below, is_reply=True) == "The blue one."
    assert "Try a new cable." in new_words(f"---------- Forwarded message ---------\n{OUTLOOK}", is_reply=True)


def test_words_after_a_very_long_quote_are_kept():
    assert new_words("> Earlier.\n" * 10_000 + "Still dead.", is_reply=True) == "Still dead."


sentences = st.lists(st.text("abcdefgh", min_size=1, max_size=8), min_size=1, max_size=6).map(" ".join)


@given(st.lists(st.tuples(sentences, sentences), min_size=1, max_size=6))
def test_every_inline_answer_is_kept_and_every_quote_goes(pairs):
    text = "\n".join(f"> {quoted}\n{answer}" for quoted, answer in pairs)
    assert new_words(text, is_reply=True).split("\n\n") == [answer for _, answer in pairs]


def test_html_loses_its_quotes_styles_and_signature_but_not_its_inline_answers():
    body = f"""<html><head><style>p {{color: red}}</style><title>x</title></head><body><script>alert(1)</script>
    <div>On Mon, 7 Dec 2026 at 10:00, Support &lt;{SUPPORT}&gt; wrote:</div>
    <blockquote type="cite">Which model?<blockquote>Earlier</blockquote></blockquote><div>The&nbsp;blue one.</div>
    <blockquote style="margin:0 0 0 40px;border:none">Indented &amp; mine</blockquote>
    <table><tr><td>Order</td><td>512</td></tr></table><div class="gmail_signature">Ann<br>Notes Ltd</div></body>"""
    words = read(with_body("text/html", body.encode())).words
    assert [line for line in words.split("\n") if line] == ["The blue one.", "Indented & mine", "Order 512"]


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "cp1252", "It’s 20 € too much"),
        ("koi8-r", "koi8-r", "Ручка не пишет"),
        ("iso-2022-jp", "iso-2022-jp", "ペンが書けません"),
        ("gb2312", "gb18030", "我的筆壞了"),
        ("utf-16", "utf-16", "Größe ändern"),
        ("us-ascii", "utf-8", "Größe ändern"),
        ("no-such-charset", "utf-8", "Größe ändern"),
    ],
)
def test_any_charset(label, codec, text):
    body = base64.encodebytes(text.encode(codec))
    assert read(with_body(f"text/plain; charset={label}", body, "Content-Transfer-Encoding: base64\n")).words == text


def test_a_list_in_html_keeps_its_numbers():
    body = b"<ol><li>Open it.<ul><li>Gently.</ul><li>Charge it.</ol>"
    assert read(with_body("text/html", body)).words == "1. Open it.\n+ Gently.\n2. Charge it."


def test_control_characters_in_html_are_spaces():
    letter = read(with_body("text/html", b"<td>Order</td>&#1;512<blockquote>Which\x0cone?"))
    assert (letter.hold, letter.words) == (None, "Order 512")


def test_flowed_lines_are_joined():
    body = b"My pen has \nstopped.\n> Try a new \n> cable.\n-- \nAnn"
    assert read(with_body("text/plain; format=flowed", body)).words == "My pen has stopped."


def test_the_html_is_read_where_the_plain_part_is_blank():
    body = b"--b\n\n \n--b\nContent-Type: text/html\n\n<p>Hello there</p>\n--b--\n"
    assert read(with_body("multipart/alternative; boundary=b", body)).words == "Hello there"


def test_an_attached_mail_is_an_attachment_and_its_headers_are_not_the_senders():
    inner = "From: Zoë <noreply@example.org>\nSubject: Größe\nAuto-Submitted: auto-generated\n\nGrüße"
    raw = with_body(
        "multipart/mixed; boundary=b", f"--b\n\nWhy?\n--b\nContent-Type: message/rfc822\n\n{inner}\n--b--".encode()
    )
    assert (read(raw).words, read(raw).hold) == ("Why?", None)
    assert attachment(raw, 0) == ("attachment.eml", inner.encode())


def test_a_file_name_in_raw_utf8_is_read():
    raw = with_body('application/pdf; name="Größe.pdf"', b"%PDF")
    assert [one.name for one in read(raw).attachments] == ["Größe.pdf"]


def test_text_on_both_sides_of_a_picture_is_read():
    picture = 'Content-Type: image/png; name="=?utf-8?q?../Gr=C3=B6=C3=9Fe.png?="\n\nPNG'
    raw = with_body("multipart/mixed; boundary=b", f"--b\n\nBefore\n--b\n{picture}\n--b\n\nAfter\n--b--\n".encode())
    assert read(raw).words == "Before\n\nAfter"
    assert attachment(raw, 0) == ("Größe.png", b"PNG")


@pytest.mark.parametrize(
    "subject", ["=?utf-8?b?R3LDtsOfZQ==?=", "Größe", "=?iso-8859-1?q?Gr=F6?=\n =?utf-8?q?=C3=9Fe?="]
)
def test_subjects_are_decoded(subject):
    assert read(f"\ufeffFrom: Doe, Ann <Ann@Example.com>\nSubject: {subject}\n\nHi".encode()).subject == "Größe"


@pytest.mark.parametrize(
    ("raw", "kind"),
    [
        (mail(Auto_Submitted="auto-replied"), "automatic"),
        (mail(Return_Path="<>"), "automatic"),
        (mail(X_Auto_Response_Suppress="DR, OOF"), "automatic"),
        (mail(X_Autoreply="yes"), "automatic"),
        (mail(subject="Automatic reply: Pen"), "automatic"),
        (mail(sender="no-reply@shop.example"), "automatic"),
        (mail(List_Id="<notes.example.org>"), "list"),
        (mail(Precedence="bulk"), "list"),
        (mail(sender=SUPPORT), "own"),
        (bounce(""), "bounce"),
        (bounce("", action="delayed"), "automatic"),
        (mail(Auto_Submitted="no"), None),
        (mail(X_Auto_Response_Suppress="DR, RN"), None),
        (mail(subject="Out of office replies are not syncing"), None),
        (mail(sender="bruno.reply@example.com"), None),
        (mail(sender="Jo Postmaster <jo@example.com>"), None),
        (mail(""), "unreadable"),
        (b"Subject: Hello\n\nFrom nobody", "unreadable"),
        (with_body("multipart/mixed", b"no boundary"), "unreadable"),
        (nested(MAX_DEPTH), None),
        (nested(MAX_DEPTH + 1), "refused"),
        (nested(5_000), "refused"),
        (with_body("multipart/mixed; boundary=b", b"--b\n\nx\n" * MAX_PARTS), "refused"),
        (with_body("text/html", b"<div>" * (MAX_HTML_DEPTH - 2) + b"Hi"), None),
        (with_body("text/html", b"<div>" * 5_000 + b"Hi"), "refused"),
        (with_body("text/html", b"<p>Hi" * MAX_HTML_TAGS), "refused"),
        (
            with_body("text/html", b"<p %b>Hi" % b" ".join(b"a%d" % n for n in range(MAX_HTML_ATTRIBUTES + 1))),
            "refused",
        ),
        (with_body("text/plain", b"\n" * MAX_LINES), "refused"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_held(raw, kind):
    hold = read(raw).hold
    assert (hold and hold.kind) == kind


@pytest.mark.parametrize(
    ("results", "verified"),
    [
        ([f"{OUR_SERVER}; dmarc=pass (p=none; x) header.from=example.com"], True),
        ([f"{OUR_SERVER.upper()} 1;\n dkim=pass header.i=@example.com"], True),
        ([f"{OUR_SERVER}; spf=pass smtp.mailfrom={ANN}"], True),
        ([], False),
        (["mx.other.example; dmarc=pass header.from=example.com"], False),
        ([f"{OUR_SERVER}; dmarc=none", f"{OUR_SERVER}; dmarc=pass header.from=example.com"], False),
        ([f"{OUR_SERVER}; dkim=pass header.d=ample.com; spf=pass smtp.mailfrom=x@other.example"], False),
        ([f"{OUR_SERVER}; spf=pass smtp.mailfrom=example.com; dmarc=fail header.from=example.com"], False),
        ([f"{OUR_SERVER}; spf=fail (x; dmarc=pass header.from=example.com )"], False),
        ([f'{OUR_SERVER}; spf=fail smtp.mailfrom="; dmarc=pass header.from=example.com "@other.example'], False),
    ],
)
def test_only_the_teams_own_server_verifies_a_sender(results, verified):
    headers = "".join(f"Authentication-Results: {one}\n" for one in results)
    assert read(headers.encode() + mail(verified=False)).verified is verified


def test_other_ways_to_verify():
    unnamed = b"Authentication-Results: spf=none; dmarc=pass action=none header.from=example.com;compauth=pass\n"
    assert read(unnamed + mail(verified=False), ChannelSettings(mail_auth_server="unnamed")).verified
    assert not read(unnamed + mail(verified=False)).verified
    assert not read(mail(), ChannelSettings()).verified
    trusting = ChannelSettings(mail_trust_senders=True)
    assert read(mail(verified=False), trusting).verified
    assert not read(b"Authentication-Results: mx.example; dmarc=fail\n" + mail(verified=False), trusting).verified
    assert not read(b"From: bob@example.com\n" + mail(), trusting).verified


def test_a_copy_that_took_another_route_is_the_same_mail():
    raw = mail(attach={"a.txt": b"one"})
    assert read(b"Received: by relay.example\n" + raw.replace(b"\r\n", b"\n")).digest == read(raw).digest
    assert read(raw.replace(base64.b64encode(b"one"), base64.b64encode(b"two"))).digest != read(raw).digest


@given(st.lists(st.tuples(st.integers(0, 700), st.binary(max_size=12)), max_size=6))
def test_a_damaged_mail_is_held_or_gives_a_question(damage):
    raw = mail(EASY, subject="Größe", attach={"é.txt": b"x"}, Message_ID="<1@example.com>")
    for place, noise in damage:
        raw = raw[:place] + noise + raw[place + 3 :]
    letter = read(raw)
    assert letter.hold or (letter.sender and question_of(letter)[0].strip())
    assert b"\0" not in f"{letter.subject}{letter.text}{letter.attachments}".encode()
