"""Real servers on loopback: Dovecot, aiosmtpd, and one that records HTTP requests."""

import base64
import email.policy
import grp
import json
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from imapclient import IMAPClient

from tests.helpers import eventually, free_port

PASSWORD = "correct-horse"
DOVECOT = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")

_CONFIG = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl = required
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
default_internal_user = {internal}
default_internal_group = {group}
default_login_user = {login}
first_valid_uid = 1
mail_location = maildir:{folder}/mail/%u
mail_fsync = never
passdb {{
  driver = static
  args = password={password} nodelay=y
}}
userdb {{
  driver = static
  args = uid={owner.pw_uid} gid={owner.pw_gid} home={folder}/mail/%u
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""


class Authority:
    def __init__(self, folder):
        authority = trustme.CA()
        self.file, self.certificate = folder / "authority.pem", authority.issue_cert("127.0.0.1")
        authority.cert_pem.write_to_path(self.file)
        self.client = ssl.create_default_context(cafile=self.file)
        self.server = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.certificate.configure_cert(self.server)


class Dovecot:
    """Any name signs in with `PASSWORD`, also as an OAuth2 token, and has a mailbox of its own."""

    def __init__(self, authority):
        self._authority, self.port, self.starttls_port = authority, free_port(), free_port()

    def __enter__(self):
        # Not under pytest's folder, which Dovecot's own users cannot enter.
        self._folder = folder = Path(tempfile.mkdtemp(prefix="dovecot"))
        folder.chmod(0o755)
        is_root = os.getuid() == 0
        owner = pwd.getpwnam("nobody") if is_root else pwd.getpwuid(os.getuid())
        (folder / "mail").mkdir()
        os.chown(folder / "mail", owner.pw_uid, owner.pw_gid)
        self._authority.certificate.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
        own = [owner.pw_name, grp.getgrgid(owner.pw_gid).gr_name, owner.pw_name]
        users = dict(
            zip(["internal", "group", "login"], ["dovecot", "dovecot", "dovenull"] if is_root else own, strict=True)
        )
        ports = {"port": self.port, "starttls_port": self.starttls_port}
        (folder / "config").write_text(_CONFIG.format(folder=folder, owner=owner, password=PASSWORD, **users, **ports))
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder, ignore_errors=True)

    def start(self):
        self._process = subprocess.Popen([DOVECOT, "-F", "-c", self._folder / "config"])
        eventually(self._listens)

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def _listens(self):
        assert self._process.poll() is None, "Dovecot did not start"
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False

    @contextmanager
    def signed_in(self, user):
        with IMAPClient("127.0.0.1", self.port, ssl_context=self._authority.client) as client:
            client.login(user, PASSWORD)
            yield client

    def deliver(self, user, *mails, folder="INBOX", at=None):
        with self.signed_in(user) as client:
            for mail in mails:
                client.append(folder, mail, msg_time=at)


class Smtp:
    """With STARTTLS and a sign-in. `refusals` gives the answer to an address."""

    def __init__(self, authority):
        self._authority, self._controller = authority, None
        self.port, self.refusals = free_port(), {}
        self.offered, self.recipients, self.mails = [], [], []

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self._controller = Controller(
            self,
            hostname="127.0.0.1",
            port=self.port,
            server_hostname="mail.test",
            ready_timeout=30,
            tls_context=self._authority.server,
            require_starttls=True,
            auth_required=True,
            authenticator=lambda *given: AuthResult(success=given[-1].password.decode() == PASSWORD, handled=False),
        )
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
        self._controller = None

    async def auth_XOAUTH2(self, server, arguments):
        proof = base64.b64decode(arguments[1]).decode()
        return AuthResult(success=proof.endswith(f"\1auth=Bearer {PASSWORD}\1\1"), handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        self.offered.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.recipients += envelope.rcpt_tos
        self.mails.append(message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@contextmanager
def http_server():
    """It keeps `requests`, and answers each with its `status` and `answer`."""
    state = SimpleNamespace(requests=[], status=200, answer={})

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            state.requests.append(SimpleNamespace(path=self.path, headers=dict(self.headers), body=body))
            self.send_response(state.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(json.dumps(state.answer).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        state.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield state
        finally:
            server.shutdown()
