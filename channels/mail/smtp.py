"""Sending replies over SMTP."""

import smtplib
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress

from tierone.channels.mail.compose import compose, on_the_wire
from tierone.channels.mail.outgoing import MailOut
from tierone.channels.mail.parsing.mime import clean
from tierone.channels.mail.sign_in import TIMEOUT, SignIn, cause_of
from tierone.desk.desk import Desk
from tierone.desk.runtime.deliveries import Delivery
from tierone.domain.errors import Outage, Refused, Unavailable
from tierone.domain.records.mail import MAIL
from tierone.domain.settings.mail_settings import MailServer
from tierone.domain.settings.settings import Settings, revealed

_SIGN_IN_NEEDED, _CLOSING = 530, 421
# Gmail gives this with a 550, though it passes.
_DAILY_LIMIT = "5.4.5"


@contextmanager
def connected(settings: Settings, sign_in: SignIn) -> Iterator[smtplib.SMTP]:
    server = MailServer.at(settings.smtp_url or "")
    name = on_the_wire(settings.mail_address or "").rpartition("@")[2]
    try:
        with closing(
            smtplib.SMTP_SSL(server.host, server.port, name, timeout=TIMEOUT, context=sign_in.tls)
            if server.security == "tls"
            else smtplib.SMTP(server.host, server.port, name, timeout=TIMEOUT)
        ) as client:
            if server.security == "starttls":
                client.starttls(context=sign_in.tls)
            client.ehlo_or_helo_if_needed()
            if server.security != "none":
                _sign_in(client, settings, sign_in)
            yield client
            # The server has the mail by now. A failure to part must not send it again.
            with suppress(OSError):
                client.quit()
    except smtplib.SMTPAuthenticationError as error:
        sign_in.forget()
        raise Outage(f"{server.host} refused the sign-in ({error.smtp_code}).") from error
    except (OSError, UnicodeError) as error:
        raise Outage(f"Mail cannot be sent through {server.host} ({cause_of(error)}).") from error


def _sign_in(client: smtplib.SMTP, settings: Settings, sign_in: SignIn) -> None:
    user, own_password = settings.smtp_user or sign_in.user, revealed(settings.smtp_password)
    if sign_in.uses_oauth and not own_password:
        proof = f"user={user}\1auth=Bearer {sign_in.token()}\1\1"
        # A challenge is the server's refusal, which waits for an empty line.
        client.auth("XOAUTH2", lambda challenge=None: proof if challenge is None else "")
    elif password := own_password or sign_in.password:
        client.login(user, password)


class MailSender:
    name, in_order = MAIL, False
    events: Collection[str] = ("reply.sent",)

    def __init__(self, desk: Desk, sign_in: SignIn) -> None:
        self._desk, self._sign_in = desk, sign_in

    def send(self, delivery: Delivery) -> None:
        settings, sender = self._desk.settings, self._desk.settings.mail_address or ""
        if not (reply := MailOut(self._desk).prepare(delivery.subject_id)):
            return
        mail = compose(reply, sender, self._desk.engine.policy.voice.company)
        with connected(settings, self._sign_in) as client:
            try:
                client.send_message(mail, on_the_wire(sender), [on_the_wire(reply.to)])
            except smtplib.SMTPRecipientsRefused as error:
                raise self._failure(delivery, *next(iter(error.recipients.values()))) from error
            except smtplib.SMTPDataError as error:
                raise self._failure(delivery, error.smtp_code, error.smtp_error) from error
            except smtplib.SMTPNotSupportedError as error:
                raise self._failure(delivery, 553, "The server takes only addresses in ASCII.") from error

    def _failure(self, delivery: Delivery, code: int, words: bytes | str) -> Refused | Unavailable:
        said = clean(words.decode(errors="replace") if isinstance(words, bytes) else words)
        if said.startswith(_DAILY_LIMIT):
            return Outage(f"The mailbox is at its daily sending limit ({code} {_DAILY_LIMIT}).")
        if code in (_SIGN_IN_NEEDED, _CLOSING):
            return Outage(f"The mail server put the mail off ({code}).")
        if code < 500:
            return Unavailable(f"The mail server put the mail off ({code}).")
        MailOut(self._desk).refused(delivery.subject_id, f"The mail server refused it: {code} {said[:300]}")
        return Refused(f"The mail server refused it ({code}).")
