"""Things in a text that have a shape: addresses, links, amounts, dates, order ids, products and features."""

import re

from tierone.domain.conversation.intent import Entity, EntityType

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
MONTH = rf"(?:{'|'.join(MONTHS)}|{'|'.join(month[:3] for month in MONTHS)}|sept)\b"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_NUMBER = r"\d(?:[\d.,]{0,18}\d)?"
_CURRENCY = r"(?:usd|eur|gbp|inr|cad|aud|chf|dollars?|euros?|pounds?|rupees?)\b"

EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
LINK = re.compile(r"(?:https?://|www\.)[^\s<>\"'\])]*[^\s<>\"'\]).,;:!?]", re.I)
AMOUNT = re.compile(rf"[$€£₹¥]\s?{_NUMBER}|\b{_NUMBER}\s?(?:[$€£₹¥]|{_CURRENCY})|\b{_CURRENCY}\s?{_NUMBER}", re.I)
DATE = re.compile(
    rf"\b(?:\d{{4}}-\d\d-\d\d|\d{{1,2}}([/.-])\d{{1,2}}\1\d{{2,4}}"
    rf"|{_DAY} (?:of )?{MONTH}(?:,? \d{{4}})?|{MONTH}\.? {_DAY}(?:,? \d{{4}})?)\b",
    re.I,
)
_NAMED_ORDER = re.compile(
    r"(?:\b(?:order|invoice|booking|receipt|ref(?:erence)?)(?:\s(?:number|no|nr|id))?(?:\sis)?[\s.,:#]{1,3}|#)"
    r"(?P<value>(?=[\w-]{0,12}\d)[a-z0-9][\w-]{2,30})\b(?!\s(?:days?|weeks?|months?|items?|units?)\b)",
    re.I,
)
_CODE = re.compile(r"\b[A-Z]{1,5}-?\d{4,}(?:-\d+)?\b")
# Most capitalised words are places and people, so a product is one that the writer owns, or is spelled like a model.
_NAME = r"[a-z]{0,2}(?:[A-Z][a-z]{1,20}){1,2}"
_MODEL = r"[A-Z]{0,2}\d{1,3}[A-Za-z]?\b(?![.,:]\d)"
_PRODUCT = re.compile(
    rf"\b(?:(?i:my(?: new)?|(?:bought|ordered) (?:an?|the)) "
    rf"|(?i:an?|the|our|your) (?=[A-Z]?[a-z]+[A-Z]|{_NAME} {_MODEL}))"
    rf"(?P<value>{_NAME}(?: (?:{_NAME}|{_MODEL})){{0,3}})(?![\w-])"
)
_CALENDAR = re.compile(rf"{MONTH}|(?:mon|tues|wednes|thurs|fri|satur|sun)day", re.I)
# What the writer calls a part of the product: "the export button", "the dark mode setting".
_DETERMINER = r"(?:the|your|my|an?|this|that)"
_FEATURE = re.compile(
    rf"\b{_DETERMINER} (?P<value>(?:(?!{_DETERMINER} )[\w-]{{2,20}} ){{1,2}}"
    r"(?:feature|function|button|tab|setting|mode|menu|tool|widget|integration))s?\b",
    re.I,
)

# In order: a later shape cannot claim what an earlier one matched. A confidence says how telling the shape is.
_SHAPES: list[tuple[EntityType, re.Pattern[str], float]] = [
    ("email", EMAIL, 1.0),
    ("amount", AMOUNT, 0.95),
    ("date", DATE, 0.9),
    ("order_id", _NAMED_ORDER, 0.9),
    ("order_id", _CODE, 0.6),
    ("feature", _FEATURE, 0.6),
    ("product", _PRODUCT, 0.5),
]
_MOST = 20


def find_entities(text: str) -> list[Entity]:
    found: dict[str, Entity] = {}
    text = LINK.sub(" ", text)
    for kind, shape, confidence in _SHAPES:
        for match in shape.finditer(text):
            value = match.groupdict().get("value") or match[0]
            if not (kind == "product" and _CALENDAR.match(value)):
                found.setdefault(value, Entity(type=kind, value=value, confidence=confidence))
        text = shape.sub("\n", text)
    return list(found.values())[:_MOST]


def same_order(one: str, other: str) -> bool:
    """Customers drop the prefix and the punctuation: `1042` is `ORD-1042`, but `INV-1042` is not."""
    short, long = sorted((re.sub(r"[\W_]", "", value).casefold() for value in (one, other)), key=len)
    return short in (long, re.sub(r"^\D+", "", long))


def split_at_links(text: str) -> list[str]:
    """Every second piece is a link that is safe to make clickable."""
    return re.split(r"""(https?://[^\s<>"]*[^\s<>".,;:!?)\]'])""", text)


def words_in(text: str) -> list[str]:
    """Gives the words in small letters, without links and punctuation."""
    return re.findall(r"[^\W_]+", LINK.sub("", text).lower())
