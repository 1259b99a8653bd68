import uuid
from email.message import EmailMessage
from email.policy import SMTP

from tests.helpers import ANN
from tests.mail.servers import PASSWORD

SUPPORT, OUR_SERVER = "support@quillfeather.example", "mx.quillfeather.example"
BOB = "bob@example.org"
EASY, HUMAN = "How do I reset my password?", "I want to talk to a person, please."


def mail(text=EASY, sender=ANN, subject="", *, verified=True, answering=None, attach=None, **headers):
    """A raw mail. A header's name is given with underscores; `answering` is the id of an earlier mail."""
    message = EmailMessage(SMTP.clone(max_line_length=200))
    if verified:
        domain = sender.rpartition("@")[2].rstrip(">")
        message["Authentication-Results"] = f"{OUR_SERVER}; dmarc=pass header.from={domain}"
    usual = {"From": sender, "To": SUPPORT, "Subject": subject, "Message_ID": f"<{uuid.uuid4()}@example.com>"}
    for name, value in (usual | {"In_Reply_To": answering, "References": answering} | headers).items():
        if value:
            message[name.replace("_", "-")] = value
    message.set_content(text)
    for name, content in (attach or {}).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message.as_bytes()


def bounce(original, recipient=ANN, action="failed"):
    return f"""From: MAILER-DAEMON@{OUR_SERVER}
Subject: Undelivered Mail
Message-ID: <{uuid.uuid4()}@{OUR_SERVER}>
Content-Type: multipart/report; report-type=delivery-status; boundary=report

--report

Your message could not be delivered.
--report
Content-Type: message/delivery-status

Reporting-MTA: dns; {OUR_SERVER}

Final-Recipient: rfc822; {recipient}
Action: {action}
Status: 5.2.2
Diagnostic-Code: smtp; 552 Mailbox is full

--report
Content-Type: message/rfc822

{original}
--report--
""".encode()


def nested(depth):
    opening = "".join(f"Content-Type: multipart/mixed; boundary=b{n}x\n\n--b{n}x\n" for n in range(depth))
    return f"From: {ANN}\nSubject: Deep\n{opening}\n{EASY}\n".encode()


def sending_through(smtp, authority):
    return {
        "mail_address": SUPPORT,
        "mail_auth_server": OUR_SERVER,
        "mail_password": PASSWORD,
        "mail_ca_file": authority.file,
        "smtp_url": f"smtp://127.0.0.1:{smtp.port}",
    }


def text_of(sent):
    return sent.get_body(["plain"]).get_content().replace("\r\n", "\n").strip()
