"""Sections that share a question's words and still do not answer it. Embeddings and rerankers barely see these."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from tierone.knowledge.search.vocabulary import Vocabulary
from tierone.models.text.words import is_negative, names_in, terms, words_of

_CODE = re.compile(r"(?i)\b(?:([a-z]{1,4})-?|(error|code|status|version|model) )(\d{1,6})[a-z]?\b")
_PLAN = re.compile(r"(?i)\b(?:the|my|our|your|an?|on) ([a-z]{3,}) (?:plan|tier|edition)\b")
_ANY_PLAN = {"current", "new", "old", "same", "right", "paid", "next", "subscription", "pricing", "higher", "lower"}
_SWITCH = r"\b(?:turn|switch|toggl|opt|log|sign)\w*(?: [\w-]+){{0,3}}? (?:{})\b"
OPPOSITES = [
    (rf"{_SWITCH.format('on')}|\b(?:enabl|activat)\w+", rf"{_SWITCH.format('off')}|\b(?:disabl|deactivat)\w+|\bstop\b"),
    (_SWITCH.format("in"), _SWITCH.format("out")),
    (r"\b(?:add|adding|create|creating)\b", r"\b(?:remov|delet)(?:e|ing)\b"),
    (r"\b(?:show|showing|unhide)\b", r"\bhid(?:e|ing)\b"),
    (r"\b(?:allow|allowing)\b", r"\b(?:block|blocking)\b"),
    *(
        (rf"\b{one}", rf"\b{other}")
        for one, other in [("import", "export"), ("upgrad", "downgrad"), ("increas", "decreas")]
    ),
]
"""What does a thing and what undoes it. Pairs that differ by a prefix, such as lock and unlock, need no entry."""
_REMEMBERED = 2_048
"""A question is compared with a dozen sections, and the same sections come up again and again."""
_PREFIX = re.compile(r"(?:un|dis|de)(?=[a-z]{3})")
_ONE = re.compile(r"\b(?:one|single|specific|particular|individual) (\w{3,})")
_OUTSIDE = re.compile(r"(?i)\b(?:outside(?: of)?|other than|except|not in) (?:the )?(\w+)")


def mismatch(question: str, label: str, text: str, vocabulary: Vocabulary) -> str | None:
    """Says why a section is no answer. `label` is its title and its headings."""
    whole = f"{label}\n{text}"
    return (
        _other_code(question, whole)
        or _other_plan(question, label, whole)
        or _other_name(question, label, whole, vocabulary)
        or _opposite(question.lower(), label.lower(), whole.lower())
    )


def twins(question: str, labels: Sequence[str], vocabulary: Vocabulary) -> list[int]:
    """Counts for each section the others that differ from it only by a model or a code, none of which was named."""

    def parts(text: str) -> tuple[frozenset[str], frozenset[str]]:
        words = frozenset(words_of(text))
        names = frozenset(word for word in words if word in vocabulary.names or _CODE.fullmatch(word))
        return words - names, names

    said, split = set(words_of(question)), [parts(label) for label in labels]
    return [
        len({other for rest, other in split if rest == common and other and other != names})
        if names - said == names != frozenset()
        else 0
        for common, names in split
    ]


def _other_code(question: str, whole: str) -> str | None:
    for series, number in _codes(question):
        is_other = (series, number) not in (held := _codes(whole)) and any(series == other for other, _ in held)
        if is_other and not re.search(rf"(?<![\w-]){number}\b", whole):
            return f"It names other codes than {series.upper()} {number}."
    return None


@lru_cache(maxsize=_REMEMBERED)
def _codes(text: str) -> set[tuple[str, str]]:
    return {((letters or word).lower(), number) for letters, word, number in _CODE.findall(text)}


def _other_plan(question: str, label: str, whole: str) -> str | None:
    asked, named = ({plan.lower() for plan in _PLAN.findall(text)} - _ANY_PLAN for text in (question, f"a {label}"))
    return f"It is about another plan than {min(asked)}." if named and _lacks_all(whole, asked) else None


def _other_name(question: str, label: str, whole: str, vocabulary: Vocabulary) -> str | None:
    """The question names one product, and the section is headed by another."""
    said = set(words_of(question))
    asked = (said & vocabulary.names) | {name.lower() for name in names_in(question) if name not in vocabulary}
    others = (set(words_of(label)) & vocabulary.names) - said
    if others and _lacks_all(whole, asked):
        return f"It is about {min(others).title()}, not {min(asked).title()}."
    return None


def _lacks_all(text: str, words: Collection[str]) -> bool:
    return bool(words) and set(words_of(text)).isdisjoint(words)


def _opposite(question: str, label: str, whole: str) -> str | None:
    """The section is headed by one side of a pair, and nowhere has the side that was asked about."""
    for asked, other in _sides_asked(question):
        if re.search(other, label) and not re.search(asked, whole):
            return "It does the opposite."
    said, headed, held = map(_stems, (question, label, whole))
    lacking, unasked = said - held, headed - said
    if lacking & {_PREFIX.sub("", one, 1) for one in unasked} or unasked & {_PREFIX.sub("", one, 1) for one in lacking}:
        return "It does the opposite."
    for thing in _ONE.findall(question):
        if re.search(rf"\ball (?:\w+ )?{thing}", label) and not _ONE.search(whole):
            return f"It is about all of them, not one {thing}."
    for place in _OUTSIDE.findall(question):
        if re.search(rf"\b(?:within|inside|in) (?:the )?{place}\b", whole) and not _OUTSIDE.search(whole):
            return f"It is about {place.upper() if len(place) < 4 else place} only."
    return None


@lru_cache(maxsize=_REMEMBERED)
def _sides_asked(question: str) -> list[tuple[str, str]]:
    """The pairs of which it names just one side, with that side first."""
    sides = [] if _asks_why(question) else [side for pair in OPPOSITES for side in (pair, pair[::-1])]
    return [(asked, other) for asked, other in sides if re.search(asked, question) and not re.search(other, question)]


@lru_cache(maxsize=_REMEMBERED)
def _stems(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _asks_why(question: str) -> bool:
    """Whoever reports that a thing "is disabled" or "won't turn off" may want either side."""
    return is_negative(question) or bool(re.search(r"\b(?:why|is|was|got|been) (?:\w+ )?\w+ed\b", question))
