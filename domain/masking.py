"""Masking secrets before a text leaves the machine."""

import re

_DIGITS = re.compile(r"(?<!\d)\d(?:[ .-]?\d){12,24}(?!\d)")
_PASSWORD_WORD = r"pass(?:word|code|phrase|wd|wort)?|pwd?|contraseña|clave|mot de passe|senha|wachtwoord|kennwort"
_PASSWORD = re.compile(
    rf"(?i)\b(?P<name>(?:{_PASSWORD_WORD})(?: (?:for|on|of) [^\s:]+(?: [^\s:]+)?(?= is\b|:))?)"
    r"(?P<link>(?: (?:is|was|to|es|est|ist|è|é)(?: now| still)?)?\s?[:=]\s{0,3}"
    r"| (?:is|was|es|est|ist|è|é)(?: now| still)? | to |\s)"
    r"(?P<value>\"[^\"\n]{1,100}\"|'[^'\n]{1,100}'|“[^”\n]{1,100}”|\S{3,100})"
)
# What people say of a password, as opposed to what it is.
_STATE = re.compile(
    r"(?i)(?:\w+(?:ed|ing|ly)|not|wrong|(?:in)?correct|(?:in)?valid|right|too|the|fine|lost|weak|strong|"
    r"stolen|forgotten|reset|long|short|never|always|being|also|very|what|gone|old|new)\W*"
)
_CODE_WORD = r"(?<!error )(?<!zip )(?<!postal )(?<!status )code|otp|pin|cv[vc]2?|2fa|token|código|codice"
_CODE = re.compile(rf"(?i)(\b(?:{_CODE_WORD})\b[^\d\n.]{{0,40}}?)\b\d(?:[ -]?\d){{2,7}}\b(?! (?:times|minutes))")
_CODE_FIRST = re.compile(rf"(?i)\b\d{{3,4}}[ -]?\d{{1,4}}(?= (?:is|was|as)\b[^\d\n.]{{0,30}}\b(?:{_CODE_WORD})\b)")


def mask_secrets(text: str) -> str:
    """Card numbers, passwords and one-time codes. A password with no word to announce it cannot be found."""
    text = _DIGITS.sub(_mask_card, text)
    text = _PASSWORD.sub(_mask_password, text)
    return _CODE_FIRST.sub("[code]", _CODE.sub(r"\1[code]", text))


def _mask_card(match: re.Match[str]) -> str:
    """The run may go on into an expiry date. Four groups of four are masked even with a digit mistyped."""
    digits = [int(character) for character in match[0] if character.isdigit()]
    is_card = any(_passes_luhn(digits[:length]) for length in range(13, min(len(digits), 19) + 1))
    return "[card number]" if is_card or re.match(r"(?:\d{4}[ .-]){3}\d{4}", match[0]) else match[0]


def _passes_luhn(digits: list[int]) -> bool:
    return sum(sum(divmod(digit * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits))) % 10 == 0


def _mask_password(match: re.Match[str]) -> str:
    link, value = match["link"].strip(), match["value"]
    looks_secret = re.search(r"[\d@#$%^&*_+=]|[a-z][A-Z]|^[\"'“]", value)
    announced = link.endswith((":", "=")) or (link not in ("", "to") and not _STATE.fullmatch(value))
    return f"{match['name']}{match['link']}[password]" if looks_secret or announced else match[0]
