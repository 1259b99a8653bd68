"""Masking secrets before a text leaves the machine. In doubt it masks, since ids and amounts are read locally."""

import re
from bisect import bisect_left

from tierone.domain.conversation.entities import EMAIL

_DIGITS = re.compile(r"(?<!\d)\d(?:[\s.–-]{0,3}\d){12,}")
_CARD_LENGTHS = range(13, 20)

_PASSWORD_WORD = (
    r"(?:pass[ -]?(?:word|code|phrase)s?|passw(?:d|ort)|pwd?|pass(?= ?[:=])|credentials|contraseña|clave"
    r"|mot de passe|senha|wachtwoord|kennwort)"
)
_ANNOUNCED = re.compile(
    rf"(?i)\b(?P<name>{_PASSWORD_WORD}(?: (?:for|on|of) [^\s:]+(?: [^\s:]+)?(?= is\b|:))?)"
    r"(?P<link>(?:(?:['’]s|\s+(?:is|was|es|est|ist|è|é))(?: now| still)?)?(?:\s?[:=]\s{0,3}|\s+)(?:to |[-–] )?)"
    rf"(?!\[?{_PASSWORD_WORD}\b)(?P<value>\"[^\"\n]{{1,100}}\"|'[^'\n]{{1,100}}'|“[^”\n]{{1,100}}”|\S{{3,100}})"
)
_PASSPHRASE = re.compile(r"(?i)(\bpass ?phrase(?: is|:)\s+)(?!not\b)[^\n.,]{1,100}")
# What people say of a password, as opposed to what it is.
_STATE = re.compile(
    r"(?:[a-z]+(?:ed|ing|ly)|not|wrong|(?:in)?correct|(?:in)?valid|right|too|the|fine|lost|weak|strong|"
    r"stolen|forgotten|reset|long|short|never|always|also|very|what|gone|old|new)\W*"
)
_NEAR_PASSWORD = re.compile(rf"(?i)\b{_PASSWORD_WORD}\b")
_LIKE_PASSWORD = re.compile(r"(?=.*[^\W\d_])(?=.*[\d@#$%^&*_+=]).{5,}|\d{4,}")

_OTHER_CODES = "".join(f"(?<!{kind} )" for kind in ("error", "zip", "postal", "status", "promo", "discount", "coupon"))
_NEAR_CODE = re.compile(rf"(?i)\b(?:{_OTHER_CODES}codes?|otp|pin|cv[vc]2?|2fa|mfa|token|verification|código|codice)\b")
_LIKE_CODE = re.compile(r"\d{3,10}|\d{3,4}[ -]\d{3,4}|(?:\d[ -]){3,7}\d|(?=.*\d)(?!\d+-[a-z]+$)[A-Za-z\d-]{6,}")
_ONLY_A_CODE = re.compile(r"\s*\d{3} ?\d{3}\W*")

_WORD = re.compile(r"\b(?:\d{3,4}[ -]\d{3,4}|(?:\d ){3,7}\d)\b(?![\w-])|[^\s,;:()\"“”]*[^\s,;:()\"“”.?]")
# How far from the word that announces it a secret is looked for, in characters.
_BEFORE, _AFTER = 40, 70


def mask_secrets(text: str) -> str:
    """Card numbers, passwords and one-time codes. A password with no word to announce it cannot be found."""
    if _ONLY_A_CODE.fullmatch(text):
        return "[code]"
    text = _DIGITS.sub(_mask_card, text)
    text = _ANNOUNCED.sub(_mask_announced, _PASSPHRASE.sub(r"\1[password]", text))
    text = _mask_near(text, _NEAR_PASSWORD, _LIKE_PASSWORD, "[password]")
    return _mask_near(text, _NEAR_CODE, _LIKE_CODE, "[code]")


def _mask_card(match: re.Match[str]) -> str:
    """The run may hold an order number or an expiry date too. Four groups of four count even if one is mistyped."""
    groups = re.findall(r"\d+", match[0])
    runs = ("".join(groups[start : start + _CARD_LENGTHS[-1]]) for start in range(len(groups)))
    is_card = any(_passes_luhn(run[:length]) for run in runs for length in _CARD_LENGTHS if length <= len(run))
    return "[card number]" if is_card or re.search(r"(?:\d{4}\D+){3}\d{4}|\d{15}", match[0]) else match[0]


def _passes_luhn(digits: str) -> bool:
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(number, 10)) for number in doubled) % 10 == 0


def _mask_announced(match: re.Match[str]) -> str:
    link, value = match["link"].strip(), match["value"]
    looks_secret = re.search(r"[a-z][A-Z]|^[\"'“]", value)
    announced = link.endswith((":", "=")) or (link not in ("", "to", "-", "–") and not _STATE.fullmatch(value))
    return f"{match['name']}{match['link']}[password]" if looks_secret or announced else match[0]


def _mask_near(text: str, announcer: re.Pattern[str], shape: re.Pattern[str], mask: str) -> str:
    places = [found.start() for found in announcer.finditer(text)]

    def masked(word: re.Match[str]) -> str:
        is_near = bisect_left(places, word.start() - _AFTER) < bisect_left(places, word.end() + _BEFORE)
        is_secret = is_near and shape.fullmatch(word[0][:200]) and not announcer.fullmatch(word[0])
        return mask if is_secret and not EMAIL.fullmatch(word[0]) else word[0]

    return _WORD.sub(masked, text) if places else text
