"""The part of the support check that needs no judgement: numbers, amounts, dates, links and addresses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from babel import Locale, localedata
from text_to_num import alpha2digit

from tierone.domain.entities import EMAIL, LINK, MONTHS

_SPELLED_NUMBERS = ("en", "es", "fr", "de", "it", "pt", "nl")
_DOMAIN = re.compile(r"(?<![\w.-])(?:[a-z0-9-]{1,63}\.){1,5}[a-z]{2,12}\b(?:/[^\s<>\"')]*[\w/])?")
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[$€£₹¥%]")
_LIST_NUMBER = re.compile(r"(?im)(?:^[ \t]*|(?<=[.:] ))(?:step \d{1,2}[.:)]?|\d{1,2}[.)])(?=\s)")
_ISO_DATE = re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)\b")
_LINE_END = re.compile(r"[.!?]\s|\n")
_SIGNS = {"$": "usd", "dollar": "usd", "€": "eur", "euro": "eur", "£": "gbp", "₹": "inr", "¥": "jpy", "percent": "%"}
_MEASURES = {"usd", "eur", "gbp", "inr", "jpy", "%"}
_PERIODS = {"second", "minute", "hour", "day", "week", "month", "year"}
# "One" is mostly no number, so it is a claim only before a period. Evidence may also say "a year".
_BEFORE_PERIOD = rf"[ -](?=(?:\w+ )?(?:{'|'.join(sorted(_PERIODS))})\b)"
_ONE_PERIOD = re.compile(rf"(?i)(?<!ty[ -])\bone{_BEFORE_PERIOD}")
_ANY_PERIOD = re.compile(rf"(?i)(?<!ty[ -])\b(?:one|an?){_BEFORE_PERIOD}")
_PRONOUN = re.compile(r"(?i)(?<!ty[ -])\bone\b(?! hundred| thousand| million)")
_REACH = 8
# By how much another figure's surroundings must fit better before a figure counts as taken from the wrong place.
_MARGIN = 0.75


@dataclass(frozen=True)
class _Figure:
    kind: str
    value: str
    written: str
    surroundings: dict[str, float]

    def fit(self, other: "_Figure") -> float:
        return sum(min(weight, other.surroundings.get(word, 0)) for word, weight in self.surroundings.items())


def unsupported_figures(draft: str, evidence: str, language: str = "en") -> list[str]:
    """Those that the evidence lacks, and those that it has only about something else."""
    known = list(_figures(evidence, "en"))
    faults = []
    for figure in _figures(draft, language, claims=True):
        alike = [other for other in known if other.kind == figure.kind]
        same = max((figure.fit(other) for other in alike if other.value == figure.value), default=None)
        if same is None or any(figure.fit(other) > same + _MARGIN for other in alike):
            faults.append(figure.written)
    return list(dict.fromkeys(faults))


def digits_for_words(text: str, language: str = "en", smallest: int = 0) -> str:
    return str(alpha2digit(text, language, smallest)) if language in _SPELLED_NUMBERS else text


def _figures(text: str, language: str, *, claims: bool = False) -> Iterator[_Figure]:
    text = _ISO_DATE.sub(
        lambda day: f"{day[3]} {MONTHS[int(day[2]) - 1].title()} {day[1]}", _LIST_NUMBER.sub(" ", text)
    )
    for line in _LINE_END.split(text):
        tokens = _tokens(line, language, claims)
        for place, token in enumerate(tokens):
            if meaning := _meaning(tokens, place, language):
                yield _Figure(*meaning, token, _surroundings(tokens, place))


def _tokens(line: str, language: str, claims: bool) -> list[str]:
    tokens = []
    for piece in re.split(rf"((?i:{LINK.pattern})|{EMAIL.pattern}|{_DOMAIN.pattern})", line):
        if _is_address(piece):
            tokens.append(piece)
            continue
        piece = re.sub(r"(?<=\d):00\b", "", piece)
        piece = (_ONE_PERIOD if claims else _ANY_PERIOD).sub("1 ", piece)
        piece = digits_for_words(_PRONOUN.sub("it", piece), language, 2) if claims else digits_for_words(piece)
        tokens += _TOKEN.findall(piece)
    return tokens


def _is_address(token: str) -> bool:
    return any(shape.fullmatch(token) for shape in (LINK, EMAIL, _DOMAIN))


def _meaning(tokens: list[str], place: int, language: str) -> tuple[str, str] | None:
    """The token's kind of figure and its value in one spelling, if it is a figure."""
    token = tokens[place]
    word = token.lower()
    if len(token) > 3 and _is_address(token):
        return "address", re.sub(r"^(https?://)?(www\.)?|/$", "", word)
    if token[0].isdigit():
        return "number", _number(token)
    by_number = any(other[0].isdigit() for other in tokens[max(place - 2, 0) : place + 2])
    if (name := _calendar(language).get(word)) and (by_number or word not in ("may", "march")) and token != "may":
        return name
    singular = word.removesuffix("s")
    if by_number and (measure := _SIGNS.get(singular, word)) in _MEASURES:
        return "measure", measure
    after_number = any(other[0].isdigit() for other in tokens[max(place - 2, 0) : place])
    return ("period", singular) if after_number and singular in _PERIODS else None


def _number(written: str) -> str:
    """1,000 is 1000 and 49,90 is 49.9. What is no number, such as 1.2.3, stays as it is."""
    plain = re.sub(r"(?<=\d)[.,](?=\d{3}(?:[.,]|$))", "", written).replace(",", ".")
    return f"{Decimal(plain).normalize():f}" if plain.count(".") < 2 and len(plain) < 25 else written


def _surroundings(tokens: list[str], place: int) -> dict[str, float]:
    """The words around a figure, the nearer the weightier, and which stand right before and after it."""
    words: dict[str, float] = {}
    for other in range(max(place - _REACH, 0), min(place + _REACH + 1, len(tokens))):
        word, distance = tokens[other].lower()[:5], other - place
        if distance and (len(word) > 3 or word[0].isdigit()):
            words[word] = max(words.get(word, 0), abs(distance) ** -0.5)
        if 0 < abs(distance) <= 2:
            words[f"{distance} {word}"] = 1 / abs(distance)
    return words


@cache
def _calendar(language: str) -> dict[str, tuple[str, str]]:
    locale = Locale.parse(language if localedata.exists(language) else "en")
    months = {name.lower(): ("month", str(number)) for number, name in locale.months["format"]["wide"].items()}
    if locale.language == "en":
        months |= {name[:3]: month for name, month in months.items()}
    return months | {name.lower(): ("weekday", str(number)) for number, name in locale.days["format"]["wide"].items()}
