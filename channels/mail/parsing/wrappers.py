"""Mail whose text is packed inside an attachment: signed in S/MIME's opaque form, or in Outlook's winmail.dat."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from email.errors import MessageError
from email.message import EmailMessage, Message

from asn1crypto.cms import ContentInfo

from tierone.channels.mail.parsing import mime
from tierone.domain.encoding import decode

_TNEF = b"\x78\x9f\x3e\x22"
_BODY, _PROPERTIES, _FILE_NAME, _FILE_DATA, _CODE_PAGE = 0x800C, 0x9003, 0x8010, 0x800F, 0x9007
# A property's type and id, and then that it has one value: the text in UTF-16, the text in bytes, and the HTML.
_BODY_PROPERTY = re.compile(rb"(\x1f\x00\x00\x10|\x1e\x00\x00\x10|\x02\x01\x13\x10)\x01\x00\x00\x00(....)", re.S)
_MOST_WRAPPERS = 2


def parts_of(message: Message) -> tuple[list[Message], list[Message]]:
    """The parts with the mail's text, and the attached ones. A wrapper stays attached, and its files come last."""
    bodies, attached = mime.split(message)
    opened = 0
    for part in attached:
        if opened < _MOST_WRAPPERS and (inner := _opened(part)):
            bodies = bodies if any(mime.content_of(one).strip() for one in bodies) else inner[0]
            attached += inner[1]
            opened += 1
    return bodies, attached


def _opened(part: Message) -> tuple[list[Message], list[Message]] | None:
    """Gives nothing for one that is encrypted or damaged, or is no wrapper. A signature is not checked."""
    kind, name = part.get_content_subtype(), mime.file_name(part).lower()
    with suppress(ValueError, TypeError, KeyError, MessageError, RecursionError):
        if kind.endswith("pkcs7-mime") or name == "smime.p7m":
            signed = ContentInfo.load(mime.content_of(part))["content"]["encap_content_info"]["content"].native
            return mime.split(mime.parse(signed, len(signed))) if isinstance(signed, bytes) else None
        if kind.endswith("ms-tnef") or name == "winmail.dat":
            return _from_tnef(mime.content_of(part))
    return None


def _from_tnef(data: bytes) -> tuple[list[Message], list[Message]]:
    texts, files, name, charset = list[Message](), list[Message](), "", "cp1252"
    for attribute, value in _attributes(data):
        if attribute == _CODE_PAGE:
            charset = f"cp{int.from_bytes(value[:4], 'little')}"
        elif attribute == _BODY:
            texts.append(_text(decode(value.rstrip(b"\0"), charset), "plain"))
        elif attribute == _PROPERTIES and (found := _BODY_PROPERTY.search(value)):
            body = value[found.end() :][: int.from_bytes(found[2], "little")]
            text = body.decode("utf-16-le", "replace") if found[1][0] == 0x1F else decode(body.rstrip(b"\0"), charset)
            texts.append(_text(text, "html" if found[1][0] == 0x02 else "plain"))
        elif attribute == _FILE_NAME:
            name = " ".join(mime.clean(decode(value.rstrip(b"\0")[:200], charset)).split())
        elif attribute == _FILE_DATA:
            files.append(file := EmailMessage())
            file.set_content(value, "application", "octet-stream", filename=name or "attachment")
    return texts[:1], files


def _attributes(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each has a level, an id, a type and a length, and after its value a checksum (MS-OXTNEF)."""
    at = 6 if data.startswith(_TNEF) else len(data)
    for _ in range(10 * mime.MAX_PARTS):
        if at + 9 > len(data):
            return
        attribute, length = struct.unpack_from("<xHxxI", data, at)
        yield attribute, data[at + 9 : at + 9 + length]
        at += 11 + length


def _text(text: str, subtype: str) -> Message:
    (part := EmailMessage()).set_content(mime.clean(text.rstrip("\0")), subtype, cte="base64")
    return part
