"""A reply as a mail, in text and in HTML."""

import re
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP, SMTPUTF8
from email.utils import format_datetime
from html import escape

from email_validator import validate_email

from tierone.domain.conversation.entities import split_at_links
from tierone.domain.records.mail import Outgoing


def compose(reply: Outgoing, sender: str, company: str) -> EmailMessage:
    sender, to = on_the_wire(sender), on_the_wire(reply.to)
    # Folded at 78, a long id would be written as encoded words, which no program threads by.
    policy = (SMTP if (sender + to).isascii() else SMTPUTF8).clone(cte_type="7bit", refold_source="none")
    mail = EmailMessage(policy)
    mail["From"], mail["To"] = _address(sender, _inert(company)), _address(to, "")
    mail["Subject"], mail["Date"] = _inert(reply.subject), format_datetime(reply.written_at)
    mail.set_raw("Message-ID", reply.header_id)
    if reply.references:
        mail.set_raw("In-Reply-To", reply.references[-1])
        mail.set_raw("References", "\r\n ".join(reply.references))
    if reply.automatic:
        mail["Auto-Submitted"], mail["X-Auto-Response-Suppress"] = "auto-replied", "All"
    mail.set_content(reply.text, cte="quoted-printable")
    mail.add_alternative(as_html(reply.text), subtype="html", cte="quoted-printable")
    return mail


def on_the_wire(address: str) -> str:
    """With its domain in ASCII, which every server takes."""
    return validate_email(address, check_deliverability=False, test_environment=True).ascii_email or address


def as_html(text: str) -> str:
    """The same text, with its paragraphs, its line breaks and links that can be followed."""
    pieces = [escape(piece) for piece in split_at_links(text.strip())]
    pieces[1::2] = [f'<a href="{link}">{link}</a>' for link in pieces[1::2]]
    paragraphs = [one.replace("\n", "<br>\n") for one in re.split(r"\n\s*\n", "".join(pieces))]
    body = "\n".join(f'<p dir="auto">{one}</p>' for one in paragraphs)
    return f"<!DOCTYPE html>\n<html><body>\n{body}\n</body></html>\n"


def _address(address: str, name: str) -> Address:
    user, _, domain = address.rpartition("@")
    return Address(name, user, domain)


def _inert(text: str) -> str:
    """On one line, and with no encoded word, which the library would decode and which can hide a line break."""
    return " ".join(text.split()).replace("=?", "= ?")
