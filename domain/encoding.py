"""Turning the bytes of a file or a mail into text."""

import chardet
from chardet.registry import lookup_encoding

# One for each script. In a short text, the code pages of one script cannot be told apart.
_USUAL = ["cp1252", "cp1251", "cp932", "iso2022_jp_2", "gb18030", "cp949"]
# Mail that is called ISO-2022-JP often has half-width katakana, which only the second of these has.
_JIS = {"iso2022_jp_2", "iso2022_jp_ext"}
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


def decode(data: bytes, declared: str | None = None) -> str:
    """`declared` is the character set that a mail or a page names for itself. In doubt, it is Western European."""
    named: set[str] = {str(lookup_encoding(declared or "") or "ascii")}.difference(_UNICODE)
    named |= _JIS if named & _JIS else set()
    choices = [*_UNICODE, *(named or _USUAL)]
    found = chardet.detect(data, include_encodings=choices, max_bytes=len(data) or 1, no_match_encoding=None)
    is_clear = named or not found["encoding"] or found["confidence"] >= chardet.MINIMUM_THRESHOLD
    return data.decode((found["encoding"] or "utf-8") if is_clear else "cp1252", "replace")
