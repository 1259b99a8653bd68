"""Taking personal details out of a staff answer, so that it can be reused."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from tierone.domain.conversation.entities import EMAIL, LINK, find_entities
from tierone.domain.conversation.masking import mask_secrets
from tierone.domain.conversation.questions import asks
from tierone.domain.learning.teaching import Removal

_LONGEST_TITLE = 100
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

_NAME_COMES = re.compile(
    r"(?i)\b(?:mrs?|ms|dr|colleague|manager|wife|husband|partner|daughter|son|friend|told|tell|ask(?:ed)?(?: for)?"
    r"|(?:spoke|speak|talk|talked|spoken) (?:to|with))\.?,? \Z"
)
_THING_COMES = re.compile(r"(?i)\b(?:the|an?|our|your|my|any|every|each|new) (?:[A-Z]\w+ )?\Z")
_VOCATIVE = re.compile(r"\A\[name\], |, \[name\](?=[,.!?])")
_SENTENCE = re.compile(r"(?:\d{1,2}[.)] )?.+?(?:[.!?]+(?= |$)|$) ?")

PLACEHOLDER = re.compile(r"\[(?:name|(?:email )?address|\w+ number|digits|link|password|code)\](?!\()")


@dataclass(frozen=True)
class Known:
    """What is known of the words in a reply."""

    personal: Collection[str]
    """The names of the customer and of staff, and the customer's order numbers."""
    is_common: Callable[[str], bool]
    """Whether the company's own knowledge has this word, link or number."""
    is_name: Callable[[str], bool]
    """Whether a word looks like a person's name by itself."""
    everyday: Collection[str] = ()


def without_frame(text: str, signature: str = "") -> tuple[str, list[Removal]]:
    """Takes off the greeting, the parting words and the signature."""
    removed, text = [], text.strip()
    if signature.strip() and (at := text.rfind(signature.strip())) > 0 and text[at - 1] == "\n":
        text, removed = text[:at], [Removal(words=text[at:], why="signature")]
    for shape, why in ((_SALUTATION, "greeting"), (_SIGN_OFF, "signature")):
        if found := shape.search(text):
            text = text[: found.start()] + text[found.end() :]
            removed.append(Removal(words=found[0].strip(), why=why))
    return text.strip(), removed


def sentences_of(line: str) -> list[str]:
    """Joined, they give the line back."""
    return _SENTENCE.findall(line)


def without_placeholders(text: str) -> str:
    """Leaves out each sentence that has one."""
    lines = ["".join(one for one in sentences_of(line) if not PLACEHOLDER.search(one)) for line in text.split("\n")]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.rstrip, lines))).strip() if PLACEHOLDER.search(text) else text


def impersonal(sentence: str, known: Known) -> str | None:
    """Gives it without the name that it addresses or its order's number, or nothing if it has other details."""
    text = _with_placeholders(sentence, known)
    text = re.sub(r"(?i)\b(order|invoice)(?: number| no\.)? \[order number\]", r"\1", _VOCATIVE.sub("", text))
    return None if PLACEHOLDER.search(text) else text if text == sentence else text[:1].upper() + text[1:]


def _with_placeholders(text: str, known: Known) -> str:
    def unless_common(stand_in: str) -> Callable[[re.Match[str]], str]:
        return lambda found: found[0] if known.is_common(found[0]) else stand_in

    text = LINK.sub(
        lambda link: unless_common("[link]")(link) if re.search(r"[?@]|\d{4}", link[0]) else link[0], mask_secrets(text)
    )
    text = EMAIL.sub(unless_common("[email address]"), text)
    for entity in find_entities(text):
        if entity.type == "order_id" and not known.is_common(entity.value):
            text = _replace_word(text, entity.value, "[order number]")
    for shape, stand_in in _PERSONAL:
        text = shape.sub(unless_common(stand_in), text)
    for word in sorted(known.personal, key=len, reverse=True):
        if any(map(str.isdigit, word)):
            text = _replace_word(text, word, "[order number]")
        else:
            # Ann Price's name goes, and the price stays.
            text = re.sub(
                rf"(?<![\w\[])(?:{re.escape(word.title())}|{re.escape(word[:1].upper() + word[1:])})(?![\w\]])",
                "[name]",
                text,
            )
            text = (
                text if known.is_common(word) or word.lower() in known.everyday else _replace_word(text, word, "[name]")
            )
    return re.sub(
        r"\[name\](?:\.? \[name\])+", "[name]", _CAPITALISED.sub(lambda word: _unless_name(word, known), text)
    )


def _unless_name(word: re.Match[str], known: Known) -> str:
    """A word that the knowledge lacks is a product's name, unless its place or its look makes it a person's."""
    before = word.string[max(word.start() - 30, 0) : word.start()]
    if known.is_common(word[0]) or word[0].lower() in known.everyday or _THING_COMES.search(before):
        return word[0]
    return "[name]" if _NAME_COMES.search(before) or before.endswith("[name] ") or known.is_name(word[0]) else word[0]


def _replace_word(text: str, word: str, stand_in: str) -> str:
    return re.sub(rf"(?i)(?<![\w\[])#?{re.escape(word)}(?![\w\]])", stand_in, text)


def title_for(questions: Sequence[str]) -> str:
    """The first short question among these that has no personal details in it, for staff to start from."""
    asked = (one.strip() for text in questions for line in text.splitlines() for one in sentences_of(line))
    plain = (one for one in asked if asks(one) and len(one) <= _LONGEST_TITLE and not re.search(r"\d{4}|@", one))
    known = Known((), lambda _: False, lambda _: False)
    return next((one[:1].upper() + one[1:] for one in plain if impersonal(one, known) == one), "")
