"""Taking in one raw mail, whichever way it came."""

from dataclasses import replace

from tierone.channels.mail.parsing.letters import read_letter
from tierone.channels.mail.received import Mail
from tierone.desk.desk import Desk
from tierone.domain.errors import Refused
from tierone.domain.records.customers import customer_id
from tierone.domain.records.mail import Hold, MailReply


def receive(desk: Desk, raw: bytes, size: int = 0, *, by: str | None = None) -> MailReply:
    """`size` is that of the whole mail, where `raw` is only its start. One past a limit is held, and then refused.

    `by` is the member of staff who passed it in, for the audit trail.
    """
    if not raw.strip():
        raise Refused("The body is empty. Send one raw mail.")
    letter = read_letter(raw, desk.settings, size)
    if by:
        desk.staff.record(by, "receive_mail", customer_id(letter.sender) if letter.sender else "")
    reply = Mail(desk).receive(letter, raw)
    if letter.hold and letter.hold.kind == "refused":
        raise Refused(f"{letter.hold.reason} It is set aside for staff.")
    return reply


def release(desk: Desk, mail_id: str) -> MailReply:
    kept, raw = Mail(desk).original(mail_id)
    letter = read_letter(raw, desk.settings)
    if kept.held in ("refused", "unreadable"):
        letter = replace(letter, hold=Hold(kept.held, kept.reason or ""))
    elif letter.reply_to not in (None, letter.sender) and kept.held in ("automatic", "own"):
        # As from a contact form, which writes in its own name. Nobody has checked the address that it gives.
        letter = replace(letter, sender=letter.reply_to, verified=False)
    return Mail(desk).release(mail_id, letter)
