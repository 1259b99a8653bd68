"""Reading a raw mail. Whatever the bytes are, the result is a letter, which may say that they cannot be read."""

import hashlib
import logging
import mimetypes
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from email.errors import MessageError
from email.message import Message
from email.utils import getaddresses, parseaddr, parsedate_to_datetime

from tierone.channels.mail.parsing import mime
from tierone.channels.mail.parsing.authentication import is_verified
from tierone.channels.mail.parsing.auto_replies import only_copied, robot_in
from tierone.channels.mail.parsing.quotes import new_words
from tierone.channels.mail.parsing.wrappers import parts_of
from tierone.domain.encoding import decode
from tierone.domain.errors import NotFound, Refused
from tierone.domain.fields import in_utc, normal_email
from tierone.domain.records.customers import new_id
from tierone.domain.records.mail import Attachment, Hold, Letter, bare_subject, own_messages_in
from tierone.domain.settings.mail_settings import ChannelSettings

MAX_TEXT_BYTES = 1024**2

_MOST_REFERENCES, _MOST_MENTIONS, _LONGEST_LIST = 50, 2_000, 4_000
_HEADER_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_ADDRESS = re.compile(r"(?<![\w.+-])\w[\w.+'-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_REPORT_FIELD = re.compile(r"^(Action|Status|Diagnostic-Code): *(?:smtp; *)?(.+(?:\n[ \t].+){0,5})", re.I | re.M)

log = logging.getLogger(__name__)


def read_letter(raw: bytes, settings: ChannelSettings, size: int = 0) -> Letter:
    """`size` is that of the whole mail, where `raw` is only its start."""
    try:
        message = mime.parse(raw, size or len(raw))
        letter = _with_body(_from_headers(message, settings), message)
        return with_mentions(letter, raw) if letter.hold else letter
    except Refused as error:
        hold = Hold("refused", str(error))
    except Exception as error:
        # The standard library documents no bounds to what it raises on broken mail.
        log.info("unreadable mail", extra={"cause": type(error).__name__})
        hold = Hold("unreadable", "The mail's structure is broken.")
    letter = Letter(digest=new_id(), sender=None)
    with suppress(Exception):
        letter = _from_headers(mime.parse_head(raw), settings)
    digest = _hash([letter.digest, hashlib.sha256(raw[-1024:]).hexdigest()])
    return with_mentions(replace(letter, digest=digest, hold=letter.hold or hold), raw)


def with_mentions(letter: Letter, raw: bytes) -> Letter:
    """For one that is held: whom it names, which of our replies it is about and, for a bounce, what went wrong."""
    texts = [raw[:MAX_TEXT_BYTES].decode(errors="replace")]
    with suppress(Exception):
        parts = (one for one in mime.parse(raw, len(raw)).walk() if one.get_content_maintype() == "text")
        texts += [decode(mime.content_of(one)[:MAX_TEXT_BYTES], mime.charset_of(one)) for one in parts]
    text, hold = "\n".join(texts), letter.hold
    found = (address.casefold() for line in text.split("\n") if "@" in line for address in _ADDRESS.findall(line))
    if hold and hold.kind == "bounce":
        hold = _explained(hold, texts[0])
    answers = own_messages_in(" ".join(reversed(letter.references))) or own_messages_in(text)[::-1]
    mentions = list(dict.fromkeys(found))[:_MOST_MENTIONS]
    return replace(letter, hold=hold, mentions=mentions, answers=answers[:_MOST_REFERENCES])


def attachments(raw: bytes) -> list[tuple[str, bytes]]:
    """The name and the bytes of each."""
    with suppress(Refused, MessageError):
        return [(_name_of(part), mime.content_of(part)) for part in parts_of(mime.parse(raw, len(raw)))[1]]
    return []


def attachment(raw: bytes, number: int) -> tuple[str, bytes]:
    """The first has number 0."""
    with suppress(IndexError):
        return attachments(raw)[number]
    raise NotFound(f"This mail has no attachment {number}.")


def _from_headers(message: Message, settings: ChannelSettings) -> Letter:
    pairs = list(mime.header_values(message))
    headers = dict(reversed(pairs))
    senders = _addresses([headers.get("from", "")])
    sender, subject = senders[-1] if senders else None, mime.one_line(headers.get("subject", ""))
    reply_to = next(iter(_addresses([headers.get("reply-to", "")])), None)
    to, cc = (_addresses(value for name, value in pairs if name == field) for field in ("to", "cc"))
    hold = robot_in(headers, sender, reply_to, subject, own := settings.own_addresses) or only_copied(to, cc, own)
    references = _HEADER_ID.findall(f"{headers.get('references', '')} {headers.get('in-reply-to', '')}")
    references = list(dict.fromkeys(reversed(references)))[::-1]
    # The server may have checked another of several addresses than the one that is answered.
    is_single = len(senders) == 1 and sum(name == "from" for name, _ in pairs) == 1
    return Letter(
        digest=_hash([sender or "", subject, _identity(headers)]),
        sender=sender,
        verified=is_single and is_verified(senders[0], headers.get("authentication-results"), settings),
        sender_name=mime.one_line(parseaddr(headers.get("from", ""))[0])[:100] or None,
        reply_to=reply_to,
        recipients=list(dict.fromkeys([*to, *cc])),
        subject=subject,
        header_id=next(iter(_HEADER_ID.findall(headers.get("message-id", ""))), None),
        references=references[:1] + references[1:][-_MOST_REFERENCES:],
        dated=date_in(headers.get("date", "")),
        hold=hold or (None if sender else Hold("unreadable", "It has no sender's address.")),
    )


def _with_body(letter: Letter, message: Message) -> Letter:
    bodies, attached = parts_of(message)
    texts, is_cut, room = [], False, MAX_TEXT_BYTES
    for part in bodies:
        text, was_cut = mime.text_of(part, room)
        texts.append(text)
        is_cut, room = is_cut or was_cut, max(room - len(text), 0)
    text, subject = "\n\n".join(texts).strip(), letter.subject
    contents = [mime.content_of(part) for part in attached]
    is_reply = bool(letter.references) or bare_subject(subject) != subject
    is_empty = not (text or bare_subject(subject) or attached)
    return replace(
        letter,
        digest=_hash([letter.digest, text, *(hashlib.sha256(b"".join(one.split())).hexdigest() for one in contents)]),
        text=text,
        words=new_words(text, is_reply=is_reply),
        is_cut=is_cut,
        attachments=[
            Attachment(name=_name_of(part), type=mime.one_line(part.get_content_type()), size=len(content))
            for part, content in zip(attached, contents, strict=True)
        ],
        hold=letter.hold or (Hold("unreadable", "The mail is empty.") if is_empty else None),
    )


def _identity(headers: Mapping[str, str]) -> str:
    """With no id and no time, two like mails may as well be two questions."""
    return headers.get("message-id") or headers.get("date") or headers.get("received") or new_id()


def _hash(values: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(values).encode()).hexdigest()


def _addresses(values: Iterable[str]) -> list[str]:
    found = []
    with suppress(RecursionError):
        for _, address in getaddresses([value[:_LONGEST_LIST] for value in values if value]):
            with suppress(ValueError):
                found.append(normal_email(address))
    return list(dict.fromkeys(found))


def date_in(value: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        return in_utc(parsedate_to_datetime(value))
    return None


def _name_of(part: Message) -> str:
    name = mime.file_name(part).replace("\\", "/").rpartition("/")[2]
    return name[-200:] or f"attachment{mimetypes.guess_extension(part.get_content_type()) or ''}"


def _explained(bounce: Hold, report: str) -> Hold:
    """From the fields of a delivery status notification (RFC 3464), where it has them."""
    fields = {name.lower(): " ".join(value.split()) for name, value in reversed(_REPORT_FIELD.findall(report))}
    cause = mime.clean(fields.get("diagnostic-code") or fields.get("status", ""))[:300]
    if fields.get("action", "").lower() in ("delayed", "delivered", "relayed", "expanded"):
        return Hold("automatic", f"A mail server reports that a mail was {fields['action'].lower()}. {cause}".strip())
    return Hold("bounce", f"A mail could not be delivered: {cause}") if cause else bounce
