"""The whole loop, against Dovecot and aiosmtpd."""

import os
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path
from urllib.parse import parse_qs

import pytest
from pydantic import ValidationError

from tests.helpers import ANN, eventually
from tests.mail.helpers import BOB, EASY, HUMAN, OUR_SERVER, SUPPORT, mail, nested, text_of
from tests.mail.servers import PASSWORD
from tierone import Settings
from tierone.channels.mail import imap
from tierone.channels.mail.sign_in import SignIn
from tierone.channels.registry import checks
from tierone.domain.errors import Unavailable
from tierone.domain.records.mail import MAX_MAIL_BYTES
from tierone.stores.mail.mailboxes import Mailboxes

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")]


@pytest.fixture(autouse=True)
def real_time(clock):
    """Dovecot stamps mail by the real clock."""
    clock.now = datetime.now(UTC)


@pytest.fixture
def arrive(dovecot, connection):
    return lambda *mails, **how: dovecot.deliver(connection["mail_user"], *mails, **how)


def work(office):
    mailbox = imap.Mailbox(office.desk, SignIn(office.desk.settings))
    while mailbox.fetch():
        pass
    office.deliver()


def test_new_mail_is_answered_once_and_the_mailbox_is_left_as_it_was(open_office, connection, arrive, smtp, dovecot):
    arrive(mail(sender="old@example.com"))
    work(office := open_office(**connection))
    arrive(b"\x01\x02 no mail", nested(50), mail(sender=ANN), mail(sender=BOB, Auto_Submitted="auto-replied"))
    work(office)
    work(office := open_office(**connection))
    assert smtp.recipients == [ANN]
    assert {one["held"] for one in office.items("mail/held")} == {"unreadable", "refused", "automatic"}
    with dovecot.signed_in(connection["mail_user"]) as client:
        client.select_folder("INBOX")
        assert len(client.search(["UNSEEN", "UNDELETED"])) == 5


def test_mail_that_is_too_large_or_moved_in_from_before_is_held(open_office, connection, arrive, smtp, clock):
    work(office := open_office(**connection))
    arrive(mail(subject="Video") + (b"x" * 998 + b"\r\n") * (MAX_MAIL_BYTES // 1000 + 1))
    arrive(mail(subject="Last year"), at=clock.now - timedelta(days=365))
    work(office)
    assert {one["subject"]: one["held"] for one in office.items("mail/held")} == {
        "Video": "refused",
        "Last year": "old",
    }
    assert smtp.mails == []


def test_a_renumbered_mailbox_brings_back_no_old_or_erased_mail(open_office, connection, arrive, smtp, dovecot, clock):
    old = mail(sender="old@example.com", Date=format_datetime(clock.now - timedelta(days=9)))
    answered, erased, new = mail(sender=BOB), mail(sender=ANN), mail(sender="new@example.com")
    with dovecot.signed_in(connection["mail_user"]) as client:
        client.create_folder("Help")
        arrive(old, folder="Help")
        work(office := open_office(**connection | {"imap_url": f"{connection['imap_url']}/Help"}))
        arrive(answered, erased, folder="Help")
        work(office)
        office.desk.erasure.erase(ANN)
        client.delete_folder("Help")
        client.create_folder("Help")
    arrive(new, old, answered, erased, folder="Help")
    work(office)
    assert smtp.recipients == [BOB, ANN, "new@example.com"]
    assert office.client.get(f"/v1/customers/{ANN}").status_code == 404


def test_mail_waits_while_the_mailbox_is_down(open_office, connection, arrive, smtp, dovecot):
    work(office := open_office(**connection))
    arrive(mail())
    dovecot.stop()
    try:
        with pytest.raises(Unavailable):
            work(office)
    finally:
        dovecot.start()
    name = imap.mailbox_name(office.desk.settings)
    assert "cannot be read" in Mailboxes(office.desk.engine.db).state(name).problem
    work(office)
    assert (smtp.recipients, Mailboxes(office.desk.engine.db).state(name).problem) == ([ANN], None)


def test_oauth_signs_in_to_both_servers_and_keeps_the_newest_refresh_token(
    open_office, connection, arrive, smtp, receiver
):
    receiver.answer = {"access_token": PASSWORD, "expires_in": 1, "refresh_token": "second"}
    oauth = {"mail_oauth_url": receiver.url, "mail_oauth_client_id": "desk", "mail_oauth_refresh_token": "first"}
    work(office := open_office(**connection | oauth | {"mail_password": None}))
    arrive(mail())
    work(office)
    assert smtp.recipients == [ANN]
    used = [parse_qs(one.body.decode())["refresh_token"] for one in receiver.requests]
    assert used == [["first"], ["second"], ["second"]]
    receiver.status, receiver.answer = 400, {"error": "invalid_grant"}
    assert all("invalid_grant" in check.detail for check in checks(office.desk.settings))


def test_doctor_checks_both_servers_and_names_the_one_that_verifies(connection, arrive, dovecot, smtp):
    arrive(mail())
    by_starttls = {"imap_url": f"imap://127.0.0.1:{dovecot.starttls_port}", "mail_auth_server": None}
    mailbox, sending = checks(Settings(**connection | by_starttls))
    assert (mailbox.ok, sending.ok, OUR_SERVER in mailbox.detail, smtp.mails) == (True, True, True, [])


@pytest.mark.parametrize(
    ("change", "cause"), [({"mail_ca_file": None}, "certificate is not trusted"), ({"mail_password": "x"}, "sign-in")]
)
def test_doctor_names_an_untrusted_certificate_and_a_wrong_password(connection, change, cause):
    assert [(check.ok, cause in check.detail) for check in checks(Settings(**connection | change))] == [
        (False, True)
    ] * 2


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"imap_url": "imap.example.com"}, "imaps://HOST"),
        ({"smtp_url": "smtps://ann:secret@example.com"}, "TIERONE_MAIL_PASSWORD"),
        ({"smtp_url": "smtps://example.com:port"}, "Port"),
        ({"smtp_url": "smtps://example.com"}, "TIERONE_MAIL_ADDRESS"),
        ({"imap_url": "imaps://example.com", "mail_address": SUPPORT}, "TIERONE_MAIL_PASSWORD"),
    ],
)
def test_incomplete_settings_are_named(settings, cause):
    with pytest.raises(ValidationError, match=cause):
        Settings(**settings)


@contextmanager
def served(settings):
    variables = {f"TIERONE_{name.upper()}": str(value) for name, value in settings.items()}
    command = [Path(sys.executable).with_name("tierone"), "serve", "--port", "0"]
    with subprocess.Popen(command, env=os.environ | variables, cwd=settings["home"].parent) as process:
        try:
            yield
        finally:
            process.kill()


def test_a_kill_between_fetching_and_sending_loses_and_repeats_nothing(open_office, connection, arrive, smtp, storage):
    office = open_office(**connection)
    work(office)
    office.desk.close()
    senders = [f"writer{number}@example.com" for number in range(12)]
    arrive(*(mail(HUMAN if number % 2 else EASY, sender) for number, sender in enumerate(senders)))
    smtp.refusals = dict.fromkeys(senders, "451 Not now")
    with served(connection | storage):
        eventually(lambda: smtp.offered, 120)
    assert smtp.mails == []
    smtp.refusals = {}
    arrive(mail(sender=ANN))
    with served(connection | storage):
        eventually(lambda: len(smtp.mails) > len(senders), 120)
    assert sorted(smtp.recipients) == sorted([*senders, ANN])
    assert all(text_of(one) for one in smtp.mails)
    office = open_office(**connection)
    assert [len(office.get(f"customers/{sender}")["messages"]) for sender in senders] == [2] * len(senders)
