"""The mailbox as a channel: what sends, what polls, and what `tierone doctor` checks."""

from functools import partial

from tierone.channels.connector import Connector
from tierone.channels.mail import imap, smtp
from tierone.channels.mail.compose import on_the_wire
from tierone.channels.mail.parsing.authentication import is_named, server_in
from tierone.channels.mail.parsing.mime import header_values, parse_head
from tierone.channels.mail.sign_in import SignIn
from tierone.desk.desk import Desk
from tierone.desk.runtime.deliveries import Sender
from tierone.desk.runtime.jobs import Job
from tierone.domain.errors import Unavailable
from tierone.domain.records.checks import Check, checked
from tierone.domain.settings.settings import Settings

_SAMPLED = 20


def senders(desk: Desk) -> list[Sender]:
    return [smtp.MailSender(desk, SignIn(desk.settings))] if desk.settings.smtp_url else []


def jobs(desk: Desk) -> list[Job]:
    return [Job("mailbox", 1, imap.Mailbox(desk, SignIn(desk.settings)).work)] if desk.settings.imap_url else []


def checks(settings: Settings) -> list[Check]:
    """They read no mail's body, and send nothing."""
    if not (settings.imap_url or settings.smtp_url):
        return [Check(name="mailbox", ok=True, detail="None. Set TIERONE_IMAP_URL and TIERONE_SMTP_URL to work one.")]
    sign_in, found = SignIn(settings), []
    proof = "the TIERONE_MAIL_OAUTH_ settings" if sign_in.uses_oauth else "TIERONE_MAIL_PASSWORD"
    if settings.imap_url:
        remedy = f"Check TIERONE_IMAP_URL, TIERONE_MAIL_USER and {proof}. Mail waits in the mailbox meanwhile."
        found.append(checked("mailbox", partial(_mailbox, settings, sign_in), remedy))
    remedy = f"Check TIERONE_SMTP_URL, TIERONE_MAIL_USER and {proof}." if settings.smtp_url else "Set TIERONE_SMTP_URL."
    return [*found, checked("sending", partial(_sending, settings, sign_in), remedy)]


def _mailbox(settings: Settings, sign_in: SignIn) -> str:
    with imap.opened(settings, sign_in) as (client, folder):
        count, client.use_uid = folder[b"EXISTS"], False
        latest = list(range(max(count - _SAMPLED, 0) + 1, count + 1))
        heads = client.fetch(latest, ["BODY.PEEK[HEADER]"]).values()
    topmost = [dict(reversed([*header_values(parse_head(one.get(b"BODY[HEADER]") or b""))])) for one in heads]
    servers = [server_in(one.get("authentication-results", "")) for one in topmost]
    return f"{imap.mailbox_name(settings)}, holds {count} mails. {_verifying(settings, [*filter(None, servers)])}"


def _verifying(settings: Settings, servers: list[str]) -> str:
    """`servers` wrote the topmost Authentication-Results of the latest mails."""
    named, usual = settings.mail_auth_server, max(servers, key=servers.count, default=None)
    if settings.mail_trust_senders:
        return "Every sender is trusted."
    if any(is_named(server, settings) for server in servers):
        return f"{named} verifies its senders."
    seen = f" Its latest mails were checked by {usual!r}: name that only if it is your own server." if usual else ""
    if named:
        return f"None of the latest was checked by {named}, so their senders are unverified.{seen}"
    return f"Senders are unverified until TIERONE_MAIL_AUTH_SERVER is set.{seen}"


def _sending(settings: Settings, sign_in: SignIn) -> str:
    if not settings.smtp_url:
        raise Unavailable("Mail is read, but no reply is sent")
    with smtp.connected(settings, sign_in) as client:
        code, _ = client.mail(on_the_wire(settings.mail_address or ""))
        if code != 250:
            raise Unavailable(f"The server takes no mail from {settings.mail_address} ({code})")
        client.rset()
    return f"The server takes mail from {settings.mail_address}."


CONNECTOR = Connector(senders, jobs, checks)
