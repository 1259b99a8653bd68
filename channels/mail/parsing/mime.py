"""The parts of a raw mail, and their text."""

import re
from collections.abc import Iterator
from email.errors import BoundaryError
from email.message import Message
from email.parser import BytesParser
from email.policy import default
from typing import Any, cast

from tierone.channels.mail.parsing.body_text import from_flowed, from_html
from tierone.domain.encoding import decode
from tierone.domain.errors import Refused
from tierone.domain.fields import storable
from tierone.domain.records.mail import HEAD_BYTES, MAX_MAIL_BYTES

MAX_DEPTH, MAX_PARTS, MAX_LINES = 20, 500, 1_000_000

_LONGEST_HEADER, _LONGEST_TYPE, _LONGEST_LINE = 32_000, 2_000, 1_000
# Mail programs give these names to the larger character sets that grew out of them.
_SUPERSETS = {
    "iso-8859-1": "cp1252",
    "gb2312": "gb18030",
    "ks_c_5601-1987": "cp949",
    "shift_jis": "cp932",
    "iso-2022-jp": "iso2022_jp_ext",
    "windows-874": "cp874",
    "iso-8859-8-i": "iso-8859-8",
}


class Part(Message):
    """Stops the parser at the first part that is past a limit."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.depth, self.all_parts = 0, [self]

    def attach(self, payload: Any) -> None:
        payload.depth, payload.all_parts = self.depth + 1, self.all_parts
        self.all_parts.append(payload)
        if payload.depth > MAX_DEPTH:
            raise Refused(f"The mail's parts are nested more than {MAX_DEPTH} deep.")
        if len(self.all_parts) > MAX_PARTS:
            raise Refused(f"The mail has more than {MAX_PARTS} parts.")
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        """The library's time to read a header grows with the square of its length."""
        super().set_raw(name, value[: _LONGEST_TYPE if name.lower().startswith("content-") else _LONGEST_HEADER])


def parse(raw: bytes, size: int) -> Part:
    """`size` is that of the whole mail, of which `raw` may be only the start."""
    if size > MAX_MAIL_BYTES:
        raise Refused(f"The mail is over the limit of {MAX_MAIL_BYTES // 1024**2} MB.")
    if max(raw.count(b"\n"), raw.count(b"\r")) > MAX_LINES:
        raise Refused(f"The mail has more than {MAX_LINES:,} lines.")
    return BytesParser(Part).parsebytes(_from_first_header(raw))


def parse_head(raw: bytes) -> Part:
    return BytesParser(Part).parsebytes(_from_first_header(raw[:HEAD_BYTES]), headersonly=True)


def _from_first_header(raw: bytes) -> bytes:
    """An editor may have saved the mail with a byte order mark, or with blank lines before it."""
    return raw.removeprefix(b"\xef\xbb\xbf").lstrip(b"\r\n")


def header_values(part: Message) -> Iterator[tuple[str, str]]:
    """Each name in lower case, with its value on one line and its encoded words still encoded."""
    for name, value in part.raw_items():
        text = value if value.isascii() else decode(value.encode("utf-8", "surrogateescape"))
        yield name.lower(), " ".join(text.split())


def file_name(part: Message) -> str:
    """Also one that is written in plain UTF-8, which the library would spoil."""
    readable = Message()
    for name, value in header_values(part):
        readable.set_raw(name, value)
    return one_line(readable.get_filename() or "")


def one_line(value: str) -> str:
    """A subject or a file's name as its writer saw it."""
    value = re.sub(r"(?i)=\?([\w-]+)\?", lambda word: f"=?{_SUPERSETS.get(word[1].lower(), word[1])}?", value)
    text = str(default.header_factory("subject", value[: 4 * _LONGEST_LINE]))
    return " ".join(clean(text).split())[:_LONGEST_LINE]


def clean(text: str) -> str:
    return str(storable(text))


def charset_of(part: Message) -> str:
    named = part.get_content_charset("")
    return _SUPERSETS.get(named, named)


def content_of(part: Message) -> bytes:
    if part.is_multipart():
        return b"".join(map(_as_bytes, _children(part)))
    return cast(bytes, part.get_payload(decode=True) or b"")


def _as_bytes(attached: Message) -> bytes:
    try:
        return attached.as_bytes()
    except UnicodeError:  # The library cannot write back a broken part that is not ASCII.
        return attached.as_string().encode(errors="replace")


def text_of(part: Message, limit: int) -> tuple[str, bool]:
    """Up to `limit` bytes of it, and whether there were more."""
    data, is_html = content_of(part), part.get_content_type() == "text/html"
    if is_html:
        data = re.sub(rb"data:image/[\w.+-]{1,20};base64,[\w+/=]*", b"", data)
    text = clean(re.sub(r"\r\n?", "\n", decode(data[:limit], charset_of(part))))
    if is_html:
        text = from_html(text)
    elif str(part.get_param("format", "")).lower() == "flowed":
        text = from_flowed(text, delete_space=str(part.get_param("delsp", "")).lower() == "yes")
    return clean(text).replace("\xa0", " ").replace("\ufeff", ""), len(data) > limit


def split(part: Message) -> tuple[list[Message], list[Message]]:
    """The parts that make up the mail's text, and those that are attached."""
    if part.get_content_maintype() != "multipart":
        is_text = part.get_content_type() in ("text/plain", "text/html")
        is_body = is_text and part.get_content_disposition() != "attachment" and not part.get_filename()
        return ([part], []) if is_body else ([], [part])
    if not part.is_multipart():
        raise BoundaryError
    inner = [split(child) for child in _children(part)]
    bodies, attached = [texts for texts, _ in inner], [one for _, files in inner for one in files]
    if part.get_content_subtype() == "alternative":
        bodies = sorted(bodies, key=_preference)[:1]
    return [one for texts in bodies for one in texts], attached


def _preference(texts: list[Message]) -> tuple[bool, bool]:
    """The plain version, unless it is blank."""
    is_blank = not any(content_of(one).strip() for one in texts)
    return is_blank, any(one.get_content_subtype() == "html" for one in texts)


def _children(part: Message) -> list[Message]:
    return cast(list[Message], part.get_payload())
