"""The marks that a help desk fills in for each customer. None of them may reach one unfilled."""

import re

from tierone.domain.learning.personal_details import PLACEHOLDER

_MARK = (
    r"\{\{[^{}\n]{1,100}\}\}|\{%[^{}\n]{1,100}%\}|\*\|\w{2,40}\|\*|%[A-Za-z]+[._][\w.]{2,40}%"
    r"|(?i:[\[{<](?:(?:insert|your|customer|client|agent|user|first|last|full)(?:'s)?[ _.]?){0,3}name[\]}>])(?!\()"
    r"|(?i:\[(?:insert|customer|agent|order|tracking|ticket)[ _][\w ]{2,30}\])(?!\()"
)
_TEMPLATE = re.compile(_MARK)
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.S)
_GREETING = re.compile(rf"\A\s*(?:(?i:hi|hello|hey|dear|good \w+),? )?(?:(?:{_MARK}) ?)+(?:[,!:.—-]|\n)\s*")
_PARTING = r"(?i:(?:best|kind|warm|many) \w+|best|regards|thanks|thank you|cheers|sincerely)[,!]?"
_SIGNATURE = re.compile(rf"(?:(?<=[.!?])|\n)\s{{0,5}}(?:{_PARTING}\s{{0,5}})?(?:(?:{_MARK})\s{{0,5}}){{1,6}}\Z")
_ADDRESSED = re.compile(rf"(?i)(?<=\w), (?=[^\]}}\n]{{0,60}}name)(?:{_MARK.replace('(?i:', '(?:')})(?=[.!?,])")


def without_form_of_address(text: str) -> str:
    """Tierone greets and signs for itself, so a saved reply's own greeting and signature can go."""
    if not _TEMPLATE.search(text):
        return text
    bare = _ADDRESSED.sub("", _SIGNATURE.sub("", _GREETING.sub("", text).rstrip())).strip()
    return bare[:1].upper() + bare[1:] if bare and _GREETING.match(text) else bare or text


def placeholder_in(kind: str, text: str) -> str | None:
    """An article may show such marks on purpose, as in a sample of code."""
    if kind == "doc":
        return None
    found = _TEMPLATE.search(_CODE.sub("", text)) or (PLACEHOLDER.search(text) if kind == "resolution" else None)
    return found[0] if found else None
