"""Taking personal details out of a staff answer, so that it can be reused."""

import re
from collections.abc import Callable, Collection

from tierone.domain.conversation.entities import EMAIL, LINK, find_entities
from tierone.domain.conversation.masking import mask_secrets

_STREET_KINDS = (
    "street|st|road|rd|avenue|ave|lane|ln|drive|dr|way|close|court|ct|place|boulevard|blvd|terrace|crescent|square|row"
)
_PERSONAL = [
    (re.compile(rf"\b\d{{1,5}}[a-z]?,? (?:[A-Z][\w'-]+ ){{1,3}}(?i:{_STREET_KINDS})\b"), "[address]"),
    (
        re.compile(r"(?i)\b\d{1,5}[a-z]?,? (?:[a-z'-]+ ){1,2}(?:street|road|avenue|lane|boulevard|terrace)\b"),
        "[address]",
    ),
    (re.compile(r"(?i)\b\w{2,30}(?:straße|strasse|straat|weg|gasse|laan) \d{1,4}[a-z]?\b"), "[address]"),
    (re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b[A-Z]{2} \d{5}\b"), "[address]"),
    (re.compile(r"\b[A-Z]{2}\d{2}(?: ?[A-Z\d]{4}){3,7}\b"), "[account number]"),
    (re.compile(r"(?<![\w-])(?!\d{4}-\d\d-\d\d)\+?\d(?:[ ()-]{0,2}\d){7,14}\b"), "[phone number]"),
    (re.compile(r"(?i)(?<=ending )(?:in |with )?\d{4}\b"), "[digits]"),
]
_SALUTATION = re.compile(
    r"\A(?i:hi|hello|hey|dear|good (?:morning|afternoon|evening))\b[^\n,!:—]{0,40}(?:[,!:—]|\n)\s*"
)
_SIGN_OFF = re.compile(
    r"(?:\n|(?<=[.!] ))\s*(?i:(?:best|kind|warm|many)? ?(?:regards|wishes|thanks)|best|cheers|sincerely|--)"
    r"[,!]?[ \t]*(?:\n[^\n]{0,60}){0,6}(?: [A-Z]\w+){0,2}\s*\Z"
)
_CAPITALISED = re.compile(
    r"(?<![\w\[/.-])(?:[OD]['’]|Ma?c(?=[A-Z])|D[aei](?=[A-Z]))?[^\W\d_a-z][^\W\d_A-Z]+(?:[-'][A-Z]\w+)?"
)


def without_personal_details(
    text: str, personal: Collection[str], is_common: Callable[[str], bool], everyday: Collection[str] = ()
) -> str:
    """Staff's answer as other customers could see it.

    `personal` holds what is known to be this customer's. Any other capitalised word that the company's own
    knowledge does not use, by `is_common`, is taken for a name, unless it only starts a sentence. Before a comma
    there, it must be an `everyday` word: "Yes," stays and "Yusuf," goes.
    """
    text = _SIGN_OFF.sub("", _SALUTATION.sub("", mask_secrets(text).strip()))
    text = LINK.sub(lambda link: "[link]" if re.search(r"[?@]|\d{4}", link[0]) else link[0], text)
    text = EMAIL.sub("[email address]", text)
    for entity in find_entities(text):
        if entity.type == "order_id":
            text = _replace_word(text, entity.value, "[order number]")
    for shape, stand_in in _PERSONAL:
        text = shape.sub(stand_in, text)
    for word in sorted(personal, key=len, reverse=True):
        if any(map(str.isdigit, word)) or not is_common(word):
            text = _replace_word(text, word, "[order number]" if any(map(str.isdigit, word)) else "[name]")
        else:
            text = re.sub(rf"\b{re.escape(word.title())}\b", "[name]", text)

    def unless_common(word: re.Match[str]) -> str:
        starts_sentence = re.search(r"(?:\A|[.!?:\n]|\d\)|[-*•])\s*\Z", text[max(word.start() - 5, 0) : word.start()])
        addressed = text[word.end() : word.end() + 1] == "," and word[0].lower() not in everyday
        return word[0] if is_common(word[0]) or (starts_sentence and not addressed) else "[name]"

    cleaned = re.sub(r"\[name\](?:\.? \[name\])+", "[name]", _CAPITALISED.sub(unless_common, text)).strip()
    return cleaned[:1].upper() + cleaned[1:]


def _replace_word(text: str, word: str, stand_in: str) -> str:
    return re.sub(rf"(?i)(?<![\w\[])#?{re.escape(word)}(?![\w\]])", stand_in, text)
