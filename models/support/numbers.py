"""The part of the support check that needs no judgement: numbers, amounts, dates, links and addresses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from babel import Locale, localedata
from babel.units import format_unit
from text_to_num import alpha2digit

from tierone.domain.conversation.entities import EMAIL, LINK, MONTHS

_SPELLED_NUMBERS = ("en", "es", "fr", "de", "it", "pt", "nl")
_DOMAIN = r"(?<![\w.-])(?:[A-Za-z0-9-]{1,63}\.){1,5}(?:[a-z]{2,12}|COM|NET|ORG)\b(?:/[^\s<>\"')]*[\w/])?"
_ADDRESS = re.compile(rf"((?i:{LINK.pattern})|{EMAIL.pattern}|{_DOMAIN})")
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[$€£₹¥%,;]")
_LIST_NUMBER = re.compile(r"(?im)(?:^[ \t]*|(?<=[.:] ))(?:step (\d{1,2})[.:)]?|(\d{1,2})[.)])(?=\s)")
_ISO_DATE = re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)\b")
_AFTERNOON = re.compile(r"(?i)\b(1[01]|[1-9])(?::\d\d)? ?p\.?m\b")
_DASH = re.compile(r"(?<=\d) ?[-–—] ?(?=\d)")
_LINE_END = re.compile(r"[.!?]\s|\n")
_SIGNS = {"$": "usd", "dollar": "usd", "€": "eur", "euro": "eur", "£": "gbp", "₹": "inr", "¥": "jpy", "percent": "%"}
_MEASURES = {"usd", "eur", "gbp", "inr", "jpy", "cad", "aud", "chf", "%", "kb", "mb", "gb", "tb"}
_DAYS = ("tomorrow", "tonight", "yesterday")
_PERIODS = ("second", "minute", "hour", "day", "week", "month", "year")
# "One" is mostly no number, so it is a claim only before a period. So is "a", but only as in "within a week".
_BEFORE_PERIOD = rf"[ -](?=(?:\w+ )?(?:{'|'.join(_PERIODS[1:])})\b)"
_ONE_PERIOD = re.compile(rf"(?i)(?:(?<!ty[ -])\bone|(?:(?<=within )|(?<=after ))an?){_BEFORE_PERIOD}")
_ANY_PERIOD = re.compile(rf"(?i)(?<!ty[ -])\b(?:one|an?){_BEFORE_PERIOD}")
_NO_NUMBER = re.compile(
    r"(?i)(?<!ty[ -])\b(?:one\b(?! hundred| thousand| million)|(?:first|second|third|fourth|fifth)\b(?! of))"
)
_BREAKS = {",", ";", "and", "or", "but", "while"}
_SMALL_WORDS = {"the", "for", "you", "your", "are", "has", "have", "with", "that", "this", "can", "our", "its", "from"}
_REACH = 10
_PAST_A_BREAK = 0.3
# By how much another figure's surroundings must fit better before a figure counts as taken from the wrong place.
# Those with no unit, such as years and postcodes, are compared with figures of all sorts, so more is asked.
_MARGIN, _MARGIN_WITHOUT_UNIT = 0.3, 0.8


@dataclass(frozen=True)
class _Figure:
    kind: str
    value: str
    written: str
    unit: str | None
    surroundings: dict[str, float]

    @property
    def sort(self) -> str | None:
        return "period" if self.unit in _PERIODS else self.unit

    def differs_in_unit(self, other: "_Figure") -> bool:
        """As $30 and 30 days do."""
        return self.value == other.value and None not in (self.unit, other.unit) and self.unit != other.unit


def unsupported_figures(draft: str, evidence: str, language: str = "en") -> list[str]:
    """Those that the evidence lacks, and those that it has only about something else."""
    claimed = list(_figures(draft, language, claims=True))
    known = list(_figures(evidence, "en")) if claimed else []
    implied = _implied(evidence, known, language)
    faults = []
    for figure in claimed:
        alike = [one for one in known if one.kind == figure.kind and not figure.differs_in_unit(one)]
        if not any(one.value == figure.value for one in alike):
            faults += [figure.written] * ((figure.kind, figure.value) not in implied)
        elif language == "en" and _is_misplaced(figure, alike):
            faults.append(figure.written)
    return list(dict.fromkeys(faults))


def _is_misplaced(figure: _Figure, alike: list[_Figure]) -> bool:
    """Whether the words around it belong to another figure, as they do if a screen is given a battery's price."""
    rivals = [one for one in alike if one.value == figure.value or one.sort == figure.sort]
    fits = [0.0] * len(rivals)
    for word, weight in figure.surroundings.items():
        nearness = [one.surroundings.get(word, 0) for one in rivals]
        if nearest := max(nearness):
            # A word belongs most to the figure that it is nearest, and says little if it is as near to many.
            shares = [(near / nearest) ** 2 for near in nearness]
            owners = len({one.value for one, share in zip(rivals, shares, strict=True) if share > 0.5})
            fits = [fit + weight * share / owners**0.5 for fit, share in zip(fits, shares, strict=True)]
    own = max(fit for fit, one in zip(fits, rivals, strict=True) if one.value == figure.value)
    return max(fits) > own + (_MARGIN if figure.unit else _MARGIN_WITHOUT_UNIT)


def digits_for_words(text: str, language: str = "en", smallest: int = 0) -> str:
    return str(alpha2digit(text, language, smallest)) if language in _SPELLED_NUMBERS else text


def _implied(evidence: str, known: list[_Figure], language: str) -> set[tuple[str, str]]:
    """A link vouches for its site, and most languages write 6 pm as 18."""
    sites = {("address", figure.value.partition("/")[0]) for figure in known if figure.kind == "address"}
    return sites | {("number", str(int(hour) + 12)) for hour in _AFTERNOON.findall(evidence) if language != "en"}


def _figures(text: str, language: str, *, claims: bool = False) -> Iterator[_Figure]:
    text = _ISO_DATE.sub(
        lambda day: f"{day[3]} {_month_names(language)[int(day[2])].title()} {day[1]}", _without_list_numbers(text)
    )
    for line in _LINE_END.split(re.sub(r"(?i)\b([ap])\.m\.", r"\1m", text)):
        tokens = _tokens(line, language, claims)
        meanings = [_meaning(tokens, place, language) for place in range(len(tokens))]
        for place, meaning in enumerate(meanings):
            if meaning:
                yield _Figure(*meaning, tokens[place], _unit(tokens, meanings, place), _surroundings(tokens, place))


def _unit(tokens: list[str], meanings: list[tuple[str, str] | None], place: int) -> str | None:
    """Of a number: the currency before it, or what follows it or its range, as in "3 to 5 business days"."""
    if not tokens[place][0].isdigit():
        return None
    if place and tokens[place - 1] in "$€£₹¥":
        return _SIGNS[tokens[place - 1]]
    after = place + 1
    if "".join(tokens[after : after + 1]) in ("to", "or", "and") and "".join(tokens[after + 1 : after + 2]).isdigit():
        after += 2
    for token, meaning in zip(tokens[after : after + 2], meanings[after : after + 2], strict=True):
        if token in _BREAKS or token in ("a", "per", "each", "every"):
            break
        if meaning and meaning[0] in ("measure", "period"):
            return meaning[1]
    return None


def _without_list_numbers(text: str) -> str:
    """Within a line only a number that counts on is a step's, or "Minimum age: 18. Also" would claim nothing."""
    last = 0

    def drop(found: re.Match[str]) -> str:
        nonlocal last
        number = int(found[1] or found[2])
        if number not in (1, last + 1) and text[found.start() - 1 : found.start()] == " ":
            return found[0]
        last = number
        return " "

    return _LIST_NUMBER.sub(drop, text)


def _tokens(line: str, language: str, claims: bool) -> list[str]:
    tokens = []
    for place, piece in enumerate(_ADDRESS.split(line)):
        if place % 2:
            tokens.append(piece)
            continue
        piece = (_ONE_PERIOD if claims else _ANY_PERIOD).sub(
            "1 ", _DASH.sub(" to ", re.sub(r"(?<=\d):00\b", "", piece))
        )
        piece = digits_for_words(_NO_NUMBER.sub("it", piece), language, 2) if claims else digits_for_words(piece)
        tokens += _TOKEN.findall(piece)
    return tokens


def _meaning(tokens: list[str], place: int, language: str) -> tuple[str, str] | None:
    """The token's kind of figure and its value in one spelling, if it is a figure."""
    token = tokens[place]
    word = token.lower()
    if "." in token and _ADDRESS.fullmatch(token):
        site, slash, path = re.sub(r"(?i)^(https?://)?(www\.)?|/$", "", token).partition("/")
        return "address", site.lower() + slash + path
    if token[0].isdecimal():
        return "number", _number(token)
    if word not in _vocabulary(language):
        return None
    after_number = any(other[0].isdigit() for other in tokens[max(place - 2, 0) : place])
    by_number = after_number or any(other[0].isdigit() for other in tokens[place + 1 : place + 2])
    if (name := _calendar(language).get(word)) and (by_number or word not in ("may", "march")) and token != "may":
        return name
    if language == "en" and word in ("am", "pm") and place and tokens[place - 1][0].isdigit():
        return "period", word
    if word in _DAYS:
        return "day", word
    if by_number and (measure := _SIGNS.get(word.removesuffix("s"), word)) in _MEASURES:
        return "measure", measure
    return ("period", period) if after_number and (period := _periods(language).get(word)) else None


def _number(written: str) -> str:
    """1,000 is 1000 and 49,90 is 49.9. What is no number, such as 1.2.3, stays as it is."""
    plain = written if re.match(r"0[.,]", written) else re.sub(r"[.,](?=\d{3}(?:[.,]|$))", "", written)
    plain = plain.replace(",", ".")
    return f"{Decimal(plain).normalize():f}" if plain.count(".") < 2 and len(plain) < 25 else written


def _surroundings(tokens: list[str], place: int) -> dict[str, float]:
    """The words around a figure, the nearer the weightier, and which stand right before and after it."""
    words: dict[str, float] = {}
    for side, neighbours in (("before", tokens[:place][::-1]), ("after", tokens[place + 1 :])):
        weight = 1.0
        for distance, token in enumerate(neighbours[:_REACH], 1):
            word = token.lower().removesuffix("s")[:5]
            if token.lower() in _BREAKS:
                weight *= _PAST_A_BREAK
                continue
            if (len(token) > 2 and token.lower() not in _SMALL_WORDS) or token[0].isdigit():
                words[word] = max(words.get(word, 0), weight * distance**-0.25)
            if distance <= 2:
                words[f"{distance} {side} {word}"] = weight / distance**2
    return words


def _locale(language: str) -> Locale:
    return Locale.parse(language if localedata.exists(language) and language != "und" else "en")


@cache
def _vocabulary(language: str) -> set[str]:
    """Every word that can be a figure."""
    units = {*_SIGNS, *_MEASURES}
    return {*_calendar(language), *_periods(language), *units, *(f"{unit}s" for unit in units), *_DAYS, "am", "pm"}


@cache
def _month_names(language: str) -> dict[int, str]:
    return dict(_locale(language).months["format"]["wide"])


@cache
def _calendar(language: str) -> dict[str, tuple[str, str]]:
    months = {name.lower(): ("month", str(number)) for number, name in _month_names(language).items()}
    if language == "en":
        months |= {name[:3]: months[name] for name in MONTHS} | {"sept": months["september"]}
    days = _locale(language).days["format"]["wide"]
    return months | {name.lower(): ("weekday", str(number)) for number, name in days.items()}


@cache
def _periods(language: str) -> dict[str, str]:
    """Each period by its names, for one and for several."""
    return {
        format_unit(count, f"duration-{period}", locale=_locale(language)).split()[-1].lower(): period
        for period in _PERIODS
        for count in (1, 2, 5)
    }
