"""Mail that no person is waiting on an answer to (RFC 3834, and custom)."""

import re
from collections.abc import Collection, Mapping

from tierone.domain.records.mail import Hold

_DAEMON = re.compile(r"(?<![\w.-])(?:mail(?:er)?[-_. ]?daemon|post[-_]?master)(?:@|>|$| <>)", re.I)
_NO_REPLY = re.compile(r"(?:^|[-_.+])(?:no|do[-_.]?not)[-_.]?reply(?:[-_.+][^@]*)?@|^bounces?[-+@]")
_ROBOT_HEADERS = ("x-autoreply", "x-autorespond", "x-autoresponder", "x-auto-reply", "x-autoreply-from")
# What mail programs put before the subject of an absence notice.
_NOTICE = re.compile(
    r"(?:auto(?:matic|mated)?[- ]?(?:reply|response)|out of (?:the )?office(?: autoreply)?|automatische antwort"
    r"|réponse automatique|respuesta automática|risposta automatica|resposta automática|automatisch antwoord) ?:",
    re.I,
)


def robot_in(
    headers: Mapping[str, str], sender: str | None, reply_to: str | None, subject: str, own: Collection[str]
) -> Hold | None:
    """`headers` has the first of each, by its name in lower case."""
    value = {name: text.strip().casefold() for name, text in headers.items()}
    found = _report(value) or _spam(value, subject) or _automatic(value, sender, subject) or _list(value)
    return found or _from_us(sender, reply_to, own)


def only_copied(to: Collection[str], cc: Collection[str], own: Collection[str]) -> Hold | None:
    """A mail that names the team nowhere has come by an alias, and is for the team."""
    if to and set(own).isdisjoint(to) and not set(own).isdisjoint(cc):
        return Hold("copied", "It is written to someone else, with support in copy.")
    return None


def _spam(value: Mapping[str, str], subject: str) -> Hold | None:
    """The marks of SpamAssassin, Rspamd, Exchange and Gmail."""
    level = value.get("x-ms-exchange-organization-scl", "")
    is_marked = (
        any(value.get(name, "").startswith(("yes", "true")) for name in ("x-spam-flag", "x-spam-status", "x-spam"))
        or level in ("5", "6", "7", "8", "9")
        or re.search(r"\bsfv:(?:spm|sks|skb|blk)\b", value.get("x-forefront-antispam-report", ""))
        or value.get("x-gm-spam") == "1"
        or re.match(r"(?i)(?:\*+ ?|\[)spam(?: ?\*|\])", subject)
    )
    return Hold("spam", "Your mail filter marked it as spam.") if is_marked else None


def _from_us(sender: str | None, reply_to: str | None, own: Collection[str]) -> Hold | None:
    """A contact form writes for everyone from one address, which must not become one customer."""
    if sender in own:
        return Hold("own", "It is from the support address itself.")
    ours = tuple(f"@{address.rpartition('@')[2]}" for address in own)
    if sender and reply_to and sender.endswith(ours) and not reply_to.endswith(ours):
        return Hold("own", f"It is from your own domain on behalf of {reply_to}, as from a contact form.")
    return None


def _report(value: Mapping[str, str]) -> Hold | None:
    content = value.get("content-type", "")
    is_report = content.startswith("multipart/report")
    if is_report and ("disposition-notification" in content or "feedback-report" in content):
        return Hold("automatic", "It is a read receipt or an abuse report.")
    if is_report or "x-failed-recipients" in value or _DAEMON.search(value.get("from", "")):
        return Hold("bounce", "It is a mail server's report.")
    return None


def _automatic(value: Mapping[str, str], sender: str | None, subject: str) -> Hold | None:
    path = value.get("return-path")
    suppressed = set(re.findall(r"\w+", value.get("x-auto-response-suppress", "")))
    signs = {
        "Its Auto-Submitted header says so": not re.match(r"no\b|$", value.get("auto-submitted", "")),
        "It has no return path": path is not None and (not path.strip("<> ") or bool(_DAEMON.search(path))),
        "It asks for no automatic answer": bool(suppressed & {"all", "oof", "autoreply"}),
        "A header marks it as an automatic reply": value.get("precedence") == "auto_reply"
        or value.get("x-apple-action") == "vacation"
        or any(value.get(name, "no") not in ("no", "false") for name in _ROBOT_HEADERS),
        "Its subject is that of an automatic reply": bool(_NOTICE.match(subject)),
        "Its sender takes no replies": bool(_NO_REPLY.search(sender or "")),
    }
    return next((Hold("automatic", f"{sign}.") for sign, shows in signs.items() if shows), None)


def _list(value: Mapping[str, str]) -> Hold | None:
    if any(name.startswith("list-") for name in value) or value.get("precedence") in ("bulk", "list", "junk"):
        return Hold("list", "It is from a mailing list, or was sent in bulk.")
    return None
