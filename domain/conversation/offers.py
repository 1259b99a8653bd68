"""Offering sections when none is sure enough to send, and reading the customer's choice."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime

from pydantic import BaseModel

from tierone.domain.conversation.drafts import Passage
from tierone.domain.conversation.entities import words_in

MOST_OFFERED = 3
# A section under this share of `offer_floor` is not worth the customer's reading.
_LEAST = 0.15
_ORDINALS = {
    "first": 1,
    "1st": 1,
    "top": 1,
    "second": 2,
    "2nd": 2,
    "two": 2,
    "middle": 2,
    "third": 3,
    "3rd": 3,
    "three": 3,
}
_FILLER = frozenset(
    words_in(
        "the a i it is s d ll one that option number no nr please pls thanks thank you maybe probably think guess "
        "want take like try go with for mean meant ok okay yes yeah article about on show me give"
    )
)
_YES = frozenset({"yes", "yeah", "yep", "yup", "sure", "please", "that", "y"})
_NONE = frozenset({"none", "neither", "nothing"})
_NO = frozenset({"no", "nope", "nah", "not", "else", "other"})
_AROUND_NO = frozenset(
    words_in(
        "of these those them above something really quite what need needed looking am m was fit fits help helps "
        "apply applies match matches answer answers my question right are sorry but exactly relevant"
    )
)


class OfferedSection(BaseModel):
    section_id: str
    label: str
    chance: float


class Offer(BaseModel):
    question: str
    sections: list[OfferedSection]
    language: str = "en"
    shown_at: datetime | None = None
    """Only one offer is open at a time, so a second waits unseen."""


def likely(passages: Sequence[Passage], sent: Collection[str], floor: float) -> list[Passage]:
    """Gives the sections to offer, or none: three bad guesses are worse than a hand-off."""

    def worth(passage: Passage) -> float:
        return max(
            passage.chance, 2 * floor * passage.evidence.get("picked", 0) * (1 - passage.evidence.get("wrong", 0))
        )

    fresh = [one for one in passages if one.section_id not in sent and not one.mismatch]
    best = [one for one in sorted(fresh, key=worth, reverse=True)[:MOST_OFFERED] if worth(one) >= _LEAST * floor]
    return best if sum(map(worth, best)) >= floor else []


def choice_in(text: str, offer: Offer, none_of_these: str, *, just_made: bool) -> int | None:
    """Gives the number that the message picks, 0 for none of them, and nothing if it says something else.

    A bare "yes" or "no" refers to the offer only when nothing has been said since, which is `just_made`.
    """
    words, labels = words_in(text), [words_in(one.label) for one in offer.sections]
    said = set(words) - _FILLER
    for number, label in enumerate(labels, 1):
        if words == [str(number), *label]:
            return number
    if words == words_in(none_of_these) or _declines(set(words), just_made):
        return 0
    if len(said) == 1 and (named := _number(min(said), len(labels))):
        return named if named <= len(labels) else 0
    if not said:
        is_yes = just_made and len(labels) == 1 and not _YES.isdisjoint(words)
        return 1 if is_yes or words == ["one"] or words[-2:] in (["number", "one"], ["option", "one"]) else None
    stems = [{word[:5] for word in label} for label in labels]
    fitting = [number for number, own in enumerate(stems, 1) if {word[:5] for word in said} <= own]
    exact = [number for number, label in enumerate(labels, 1) if label[-len(words) :] == words]
    return (exact or fitting)[0] if len(exact or fitting) == 1 and (just_made or exact) else None


def _declines(words: set[str], just_made: bool) -> bool:
    is_no = not words.isdisjoint(_NONE) or (just_made and not words.isdisjoint(_NO))
    return is_no and words <= _NONE | _NO | _AROUND_NO | _FILLER


def _number(word: str, count: int) -> int | None:
    if re.fullmatch("[1-9]", word):
        return int(word) if int(word) <= count + 1 else None
    return count if word in ("last", "bottom") else _ORDINALS.get(word)
