"""Holding a sales pitch where staff can see it."""

from email.message import EmailMessage

from sqlalchemy import select

from tierone.domain.conversation.turn import Incoming
from tierone.domain.records.customers import new_id
from tierone.domain.records.mail import Hold, Letter
from tierone.stores.mail import mails
from tierone.stores.mail.mail_tables import MailRow
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import CustomerRow

_WHY = Hold("pitch", "It reads as a sales pitch.")


def hold(session: Transaction, message: Incoming) -> None:
    """One that came through the API as text is given a mail of its own, so that it can be released like any other."""
    if not (row := session.scalar(select(MailRow).where(MailRow.message_id == message.id))):
        sender, subject = (
            session.get_one(CustomerRow, message.customer_id).email,
            " ".join((message.subject or "").split()),
        )
        mail = EmailMessage()
        mail["From"], mail["Subject"] = sender, subject.replace("=?", "= ?")
        mail.set_content(message.text)
        letter = Letter(new_id(), sender, message.verified, subject=subject, text=message.text, words=message.text)
        row = mails.add(session, letter, mail.as_bytes())
        row.message_id = message.id
    mails.hold(session, row, _WHY, [])
